"""Run only workers, against WYPS_DATABASE_URL and WYPS_REDIS_URL."""

from argparse import ArgumentParser, Namespace

from wyps._services.cli.options import add_data, settings_for_one_part
from wyps._services.core.job_kinds import QUEUES


def add_arguments(parser: ArgumentParser) -> None:
    add_data(parser)
    parser.add_argument(
        "--queue",
        action="append",
        choices=QUEUES,
        help="start a process for this queue; may be repeated (default: one for each queue)",
    )


def run(options: Namespace) -> int:
    from wyps._services.stack import parts
    from wyps._services.stack.supervisor import Supervisor

    settings = settings_for_one_part(options)
    queues = options.queue or parts.queues_to_serve(settings)
    workers = [parts.worker(settings, queue) for queue in queues]
    if len(workers) == 1:
        parts.become(workers[0])
    with Supervisor() as supervisor:
        supervisor.start(*workers)
        supervisor.run_until_stopped()
    return 0
