"""Run only workers, against WYPS_DATABASE_URL and WYPS_REDIS_URL."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from wyps._services.cli.options import add_data, settings_for_one_part, whole_number
from wyps._services.core.job_kinds import QUEUES, JobKind
from wyps._services.core.refusals import CannotRun
from wyps._services.stack.sizing import Pool


def _pool(text: str) -> Pool:
    least, colon, most = text.partition(":")
    pool = Pool(*map(whole_number(1, 64), (least, most if colon else least)))
    if pool.least > pool.most:
        raise ArgumentTypeError(f"in {text!r} the least is more than the most")
    return pool


def add_arguments(parser: ArgumentParser) -> None:
    add_data(parser)
    parser.add_argument(
        "--queue",
        action="append",
        choices=QUEUES,
        help="start a process for this queue; may be repeated (default: one for each queue)",
    )
    parser.add_argument(
        "--processes",
        type=_pool,
        metavar="MIN:MAX",
        help="for the bots' queue, a pool that grows and shrinks with the work",
    )


def run(options: Namespace) -> int:
    from wyps._services.stack import parts
    from wyps._services.stack.supervisor import Supervisor

    if options.processes and options.queue and JobKind.PLAY_BOT.queue not in options.queue:
        raise CannotRun("--processes is for the bots' queue: add --queue bots")
    settings = settings_for_one_part(options)
    queues = options.queue or parts.queues_to_serve(settings)
    workers = [parts.worker(settings, queue, options.processes) for queue in queues]
    if len(workers) == 1:
        parts.become(workers[0])
    with Supervisor() as supervisor:
        supervisor.start(*workers)
        supervisor.run_until_stopped()
    return 0
