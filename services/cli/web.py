"""Run only the web server, against WYPS_DATABASE_URL and WYPS_REDIS_URL."""

from argparse import ArgumentParser, Namespace

from wyps._services.cli.options import add_data, add_listening, settings_for_one_part


def add_arguments(parser: ArgumentParser) -> None:
    add_data(parser)
    add_listening(parser)


def run(options: Namespace) -> int:
    from wyps._services.stack import parts, ports

    settings = settings_for_one_part(options)
    listener = ports.listen(options.host, options.port)
    listener.set_inheritable(True)
    part = parts.web(settings, listener, options.web_processes)
    print(f"listening {ports.local_url(listener)}", flush=True)
    parts.become(part)
