"""How many web processes and bot workers suit this machine."""

import math
import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

# Each has up to 16 connections to Postgres. Ours allows 300, and someone else's usually 100.
_MOST, _MOST_WITH_OTHER_POSTGRES = 8, 4
_MEMORY_FOR_EACH = 768 * 2**20
# A bot worker has up to 4 connections.
_MOST_BOTS, _MOST_BOTS_WITH_OTHER_POSTGRES = 32, 4
_MEMORY_FOR_A_BOT = 256 * 2**20
_CGROUP = Path("/sys/fs/cgroup")


class Pool(NamedTuple):
    """The bounds on a number of bot workers that follows the work."""

    least: int
    most: int


def bot_pool() -> Pool:
    most = _MOST_BOTS_WITH_OTHER_POSTGRES if os.environ.get("WYPS_DATABASE_URL") else _MOST_BOTS
    return Pool(1, max(1, min(usable_cores(), _usable_memory() // _MEMORY_FOR_A_BOT, most)))


def web_processes() -> int:
    most = _MOST_WITH_OTHER_POSTGRES if os.environ.get("WYPS_DATABASE_URL") else _MOST
    return fitting(usable_cores(), _usable_memory(), most)


def fitting(cores: int, memory: int, most: int) -> int:
    return max(1, min(cores, memory // _MEMORY_FOR_EACH, most))


def usable_cores(cgroup: Path = _CGROUP) -> int:
    """A container may be allowed fewer than it can see."""
    affinity = getattr(os, "sched_getaffinity", None)
    cores = len(affinity(0)) if affinity else os.cpu_count() or 1
    with suppress(OSError, ValueError):
        quota, period = map(int, (cgroup / "cpu.max").read_text().split())
        return min(cores, math.ceil(quota / period))
    return cores


def _usable_memory() -> int:
    memory: int = psutil.virtual_memory().total
    with suppress(OSError, ValueError):
        return min(memory, int((_CGROUP / "memory.max").read_text()))
    return memory
