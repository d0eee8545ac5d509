"""Show the queues and the jobs that fail, or have those tried again now."""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from wyps._services.cli.options import add_data, database
from wyps._services.core.job_kinds import QUEUES
from wyps._services.core.refusals import CannotRun


def add_arguments(parser: ArgumentParser) -> None:
    add_data(parser)
    parser.add_argument(
        "--retry",
        nargs="?",
        const="",
        metavar="STREAM",
        help="try every failing job again now, or only those of this stream",
    )
    parser.add_argument("--json", action="store_true", help="for scripts")


def run(options: Namespace) -> int:
    from wyps._events import jobs
    from wyps._services.core import presence

    with database(options) as connection:
        failures = jobs.failing(connection)
        if options.retry is not None:
            chosen = [failure for failure in failures if options.retry in ("", failure.stream)]
            if options.retry and not chosen:
                raise CannotRun(f"no job of {options.retry} is failing")
            for failure in chosen:
                jobs.retry(connection, failure)
            count = len(chosen)
            print(json.dumps({"retried": count}) if options.json else f"Jobs retried: {count}.")
            return 0
        depths, workers = jobs.depths(connection), presence.workers(connection)
    queues = {
        queue: {"workers": workers.get(queue, 0), **asdict(depths.get(queue, jobs.Depth()))}
        for queue in QUEUES
    }
    if options.json:
        print(json.dumps({"queues": queues, "failing": list(map(asdict, failures))}))
        return 0
    print(f"{'queue':<12}{'workers':>10}{'due':>10}{'oldest ms':>10}{'failing':>10}")
    for queue, figures in queues.items():
        print(f"{queue:<12}" + "".join(f"{figure:>10}" for figure in figures.values()))
    for failure in failures:
        print(f"{failure.kind}, on try {failure.attempts}: {' '.join(failure.error.split())}")
    return 0
