"""`make faults`: tournaments are played while parts are killed and frozen, and then checked."""

import shutil
import sys
import tempfile
from argparse import ArgumentParser
from pathlib import Path
from statistics import median

from tests.faults import run, saboteur


def show_progress(outcome):
    print(
        f"{outcome.faults.total()} faults, {outcome.figures['acknowledged moves']} moves; "
        f"work resumed in {outcome.recoveries[-1]:.1f} s",
        flush=True,
    )


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--without", choices=saboteur.SAFEGUARDS, help="to see the run fail")
    options = parser.parse_args()
    folder = Path(tempfile.mkdtemp(prefix="wyps-faults-"))
    faults = saboteur.schedule(options.seed, options.faults, run.CLOCK)
    with run.stack_in(folder) as stack:
        if options.without:
            saboteur.switch_off(stack, options.without)
        outcome = run.play(stack, faults, options.seed, on_progress=show_progress)
    for counts in (dict(sorted(outcome.faults.items())), outcome.figures):
        print(", ".join(f"{name}: {number}" for name, number in counts.items()))
    times = outcome.recoveries
    print(f"Work resumed in a median of {median(times):.1f} s, and at most {max(times):.1f} s.")
    if outcome.problems:
        print(*outcome.problems, f"FAILED. The data and the log are in {folder}.", sep="\n")
        return 1
    shutil.rmtree(folder)
    print("Every check passed.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
