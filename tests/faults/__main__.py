"""`make faults`: tournaments are played while parts are killed and frozen, and then checked."""

import shutil
import sys
import tempfile
from argparse import ArgumentParser
from pathlib import Path
from statistics import median

from tests.faults import run, saboteur, storage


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
    storage.take_own_mounts()
    folder = Path(tempfile.mkdtemp(prefix="wyps-faults-"))
    disk = storage.SmallDisk(folder / "data" / "postgres") if storage.can_mount() else None
    if not disk:
        print("The full disk is left out: `unshare --mount` does not work on this system.")
    long_outages = [outage for outage in saboteur.LONG_OUTAGES if disk or "disk" not in outage]
    faults = saboteur.schedule(options.seed, options.faults, run.CLOCK, long_outages)
    with run.stack_in(folder) as stack:
        if options.without:
            saboteur.switch_off(stack, options.without)
        outcome = run.play(stack, faults, options.seed, disk=disk, on_progress=show_progress)
    if disk:
        disk.keep_and_remove(folder / "postgres" if outcome.problems else None)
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
