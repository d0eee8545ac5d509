"""A pool of processes for bots that play with no server."""

import multiprocessing
import os
import signal
from multiprocessing.pool import Pool


def cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def every_core(processes: int | None = None) -> Pool:
    # One process is one core's work. Ctrl-C is for the parent, which then ends them all.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    context = multiprocessing.get_context("spawn")
    return context.Pool(processes or cores(), signal.signal, (signal.SIGINT, signal.SIG_IGN))
