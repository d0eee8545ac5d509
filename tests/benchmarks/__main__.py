"""`make benchmark`, or `make benchmark ARGS=listing` for one. Run it on a quiet machine.

Options follow the name, as in `ARGS="event --players 64"`.
"""

import inspect
import sys
from importlib import import_module
from itertools import takewhile
from pathlib import Path

BENCHMARKS = sorted(
    path.stem for path in Path(__file__).parent.glob("[a-z]*.py") if "def main(" in path.read_text()
)

if __name__ == "__main__":
    names = list(takewhile(lambda word: not word.startswith("-"), sys.argv[1:]))
    options = sys.argv[1 + len(names) :]
    for name in names or BENCHMARKS:
        if name not in BENCHMARKS:
            sys.exit(f"There is no benchmark {name}: choose from {', '.join(BENCHMARKS)}.")
        benchmark = import_module(f"tests.benchmarks.{name}")
        if options and not inspect.signature(benchmark.main).parameters:
            sys.exit(f"The benchmark {name} takes no options.")
        print(f"\n{name}: {benchmark.__doc__}", flush=True)
        benchmark.main(*([options] if options else []))
