"""`make benchmark`, or `make benchmark ARGS=listing` for one. Run it on a quiet machine."""

import sys

from tests.benchmarks import listing, reply, swiss

BENCHMARKS = {"listing": listing, "reply": reply, "swiss": swiss}

for name in sys.argv[1:] or BENCHMARKS:
    print(f"\n{name}: {BENCHMARKS[name].__doc__}")
    BENCHMARKS[name].main()
