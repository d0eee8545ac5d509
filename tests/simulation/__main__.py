"""A 64-player Swiss and three seasons of a 30-player league, on a real platform.

The seed fixes who turns up, who leaves and who wins. Every table is checked against a plain
recount of the games. `make simulate ARGS="--seed 7"`.
"""

import argparse
import tempfile
from pathlib import Path

from tests.simulation import league, swiss
from tests.simulation.crowd import Crowd
from tests.support.stack import Stack, wyps

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--seed", type=int, default=1)
seed = parser.parse_args().seed

with tempfile.TemporaryDirectory() as scratch, Stack(Path(scratch, "data")) as stack:
    crowd = Crowd(stack, seed)
    paths = [swiss.run(crowd, players=64, rounds=7), *league.run(crowd, players=30, seasons=3)]
    crowd.check_ratings()
    before = [crowd.director.read(path) for path in paths]
    assert wyps("rebuild", "--data", stack.data).returncode == 0
    assert [crowd.director.read(path) for path in paths] == before
    assert "Traceback" not in stack.log.read_text()
    print("Ratings count each played game once, and a rebuild changed no answer.")
