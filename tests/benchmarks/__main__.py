"""`make benchmark`, or `make benchmark ARGS=listing` for one. Run it on a quiet machine."""

import sys
from importlib import import_module
from pathlib import Path

BENCHMARKS = sorted(
    path.stem for path in Path(__file__).parent.glob("[a-z]*.py") if "def main(" in path.read_text()
)

if __name__ == "__main__":
    for name in sys.argv[1:] or BENCHMARKS:
        if name not in BENCHMARKS:
            sys.exit(f"There is no benchmark {name}: choose from {', '.join(BENCHMARKS)}.")
        benchmark = import_module(f"tests.benchmarks.{name}")
        print(f"\n{name}: {benchmark.__doc__}", flush=True)
        benchmark.main()
