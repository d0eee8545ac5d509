"""Where compiled kernels and built tries are kept between runs, shared by all processes."""

import os
import tempfile
from functools import cache
from hashlib import sha256
from pathlib import Path

from platformdirs import user_cache_path


@cache
def folder() -> Path:
    """One folder for each state of the kernels' sources.

    Numba's own check misses a change in the file of a function that a kernel calls.
    """
    sources = sha256()
    for source in sorted(Path(__file__).parent.glob("*.py")):
        sources.update(source.read_bytes())
    path = Path(os.environ.get("WYPS_CACHE") or user_cache_path("wyps")) / sources.hexdigest()[:16]
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError:
        return _throwaway()
    return path if os.access(path, os.W_OK) else _throwaway()


def _throwaway() -> Path:
    """Without a folder to write to, everything is built again in each process."""
    global _kept_until_exit
    _kept_until_exit = tempfile.TemporaryDirectory(prefix="wyps-cache-")
    return Path(_kept_until_exit.name)


_kept_until_exit: tempfile.TemporaryDirectory[str] | None = None
