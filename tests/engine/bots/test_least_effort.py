import numpy as np
import pytest

from wyps import Game
from wyps._engine.bots.levels import LEVELS
from wyps._engine.bots.player import think


def effort(variant, level, **limits):
    position = Game.new(variant, 10, seed=1).position
    return think(position, level, np.random.default_rng(0), **limits).effort.positions


@pytest.mark.parametrize("variant", ["standard", "full-board"])
@pytest.mark.parametrize("level", LEVELS.values(), ids=LEVELS)
def test_hurry_stops_a_search_at_the_least_effort_and_the_cap_before_it(variant, level):
    hurried = effort(variant, level, is_hurried=lambda: True)
    assert level.least_effort <= hurried <= level.least_effort + 4
    assert effort(variant, level, out_of_time=lambda: True) == 1
