"""Pairing a Swiss of 64 teams on 8 boards, with random results, in seconds of one core."""

import time
from statistics import median
from unittest.mock import patch

from tests.support.teams import random_event
from wyps._services.competitions.teams import fide, fide_speed
from wyps._services.competitions.teams.limits import MOST_TEAMS


def main():
    for rounds, events in ((9, 10), (30, 1)):
        seconds, given_up = _measured(rounds, events)
        print(
            f"{events} of {rounds} rounds: median {median(seconds):.2f} s a round, "
            f"slowest {max(seconds):.2f} s; the search gave up in {given_up} of {len(seconds)}"
        )


def _measured(rounds, events):
    seconds, draw, closest = [], fide.draw, vars(fide_speed.Pairer)["_closest"]

    def timed(*arguments):
        began = time.process_time()
        try:
            return draw(*arguments)
        finally:
            seconds.append(time.process_time() - began)

    with (
        patch.object(fide, "draw", timed),
        patch.object(fide_speed.Pairer, "_closest", autospec=True, side_effect=closest) as given_up,
    ):
        for seed in range(events):
            list(random_event(seed, "swiss", MOST_TEAMS, rounds, mishaps=0.02, boards=8))
    return seconds, given_up.call_count
