"""A pool of processes for bots that play with no server."""

import multiprocessing
import os
import signal
from collections.abc import Iterator
from multiprocessing.pool import IMapIterator, Pool
from typing import TypeVar

from wyps._services.core.refusals import CannotRun

Result = TypeVar("Result")


def cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def every_core(processes: int | None = None) -> Pool:
    # One process is one core's work. Ctrl-C is for the parent, which then ends them all.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    context = multiprocessing.get_context("spawn")
    return context.Pool(processes or cores(), signal.signal, (signal.SIGINT, signal.SIG_IGN))


def watched(results: "IMapIterator[Result]") -> Iterator[Result]:
    """A pool replaces a process that was killed, and would wait for its result for ever."""
    processes = multiprocessing.active_children()
    while all(process.is_alive() for process in processes):
        try:
            yield results.next(timeout=1)
        except multiprocessing.TimeoutError:
            continue
        except StopIteration:
            return
    raise CannotRun("one of the processes that share the work was killed, perhaps for its memory")
