"""`make calibrate`: simulate clubs, and report how the evidence of help does on those held out."""

import argparse
import tempfile
import time
from pathlib import Path

import msgspec

from tests.cheating import clubs, fitting, rates, store
from wyps._engine.fair_play.weighing import shipped_calibration

CALIBRATION = Path(__file__).parents[2] / "engine/fair_play/data/calibration.json"


def simulate(path, seed, wanted):
    done = {player.club for player in store.read(path, seed)}
    for club in sorted(set(wanted) - done):
        store.append(path, seed, clubs.numbered(seed, club))
        print(
            f"club {club + 1} of {max(wanted) + 1}, after {time.process_time():.0f} s", flush=True
        )
    return [player for player in store.read(path, seed) if player.club in wanted]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--every", type=int, default=1, help="play only one club in so many")
    parser.add_argument("--moves", type=Path, help="keep the clubs here, and resume from it")
    parser.add_argument(
        "--fit", action="store_true", help="first replace the calibration, from the other clubs"
    )
    options = parser.parse_args()
    if options.every < 1 or (options.fit and options.every > 1):
        parser.error("--every is 1 or more, and --fit takes every club")
    wanted = [club for club in range(clubs.CLUBS) if options.fit or clubs.is_held_out(club)]
    wanted = wanted[:: options.every]
    with tempfile.TemporaryDirectory() as folder:
        players = simulate(options.moves or Path(folder, "moves.gz"), options.seed, wanted)
    if options.fit:
        fitted = fitting.fit([player for player in players if not clubs.is_held_out(player.club)])
        CALIBRATION.write_bytes(msgspec.json.format(msgspec.json.encode(fitted), indent=1) + b"\n")
    held_out = [player for player in players if clubs.is_held_out(player.club)]
    print(rates.table(shipped_calibration(), held_out))
    if missed := rates.missed_targets(shipped_calibration(), held_out):
        raise SystemExit(f"The target is missed for: {', '.join(missed)}.")


if __name__ == "__main__":
    main()
