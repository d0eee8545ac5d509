"""The event benchmark is worth something only while its players ask for what the pages do."""

import asyncio
import re
from collections import Counter
from urllib.parse import unquote, urlsplit

import pytest

from tests.benchmarks.crowd import browsers, entering
from tests.benchmarks.crowd.habits import Habits, Tally
from tests.benchmarks.crowd.scripted import ScriptedPlayer
from tests.support.client import ok
from tests.support.stack import eventually

# Each has Black once, resigns that game after two moves each, and then goes back to the standings.
HABITS = Habits(pace=1, plies=(4, 4), flagging=0, going_back=1, lingering=(2.5, 2.5))


def recorder(requests):
    def record(kind, method, path):
        # Whether the ratings are still pending when they are first read is a matter of timing.
        path = re.sub(r"&follow=rated/[^&]*|:\w*", "", unquote(path))
        requests[kind, method, re.sub(r"\b(games?|tournaments?)/\w+", r"\1/ID", path)] += 1

    return record


async def play_two_rounds(stack, director, tally, real, scripted):
    terms = {"format": "round-robin", "cycles": 2, "review_pairings": True}
    id, (first, second) = entering.tournament_of(director, 2, clock={"initial": 600}, **terms)
    path, port = f"/tournaments/{id}", urlsplit(stack.url).port
    async with browsers.launched() as browser:
        players = [
            browsers.BrowserPlayer(browser, stack.url, first, HABITS, tally, recorder(real)),
            ScriptedPlayer(port, second, HABITS, tally, recorder(scripted)),
        ]

        def direct():
            ok(director.post(f"{path}/start"))
            for round in (1, 2):
                eventually(lambda: director.read(path)["proposal"])
                # Both have been told of the proposal, and have fetched the standings again.
                eventually(
                    lambda: all(r["refresh", "GET", "/tournaments/ID"] for r in (real, scripted))
                )
                ok(director.post(f"{path}/pairings/approve", round=round))
                eventually(
                    lambda round=round: all(streams(r) == 1 + round for r in (real, scripted)), 120
                )

        def streams(requests):
            return requests["stream", "GET", "/live?follow=tournament/ID"]

        for player in players:
            await player.visit(path)
        await asyncio.to_thread(direct)
        for player in players:
            await player.leave()


async def play_two_games_of_an_arena(stack, director, tally, real, scripted):
    """The rest is long enough to go back to the table, and the second game outlasts the arena."""
    terms = {"format": "arena", "duration": 600, "rest": 6}
    id, (first, second) = entering.tournament_of(director, 2, clock={"initial": 600}, **terms)
    path, port = f"/tournaments/{id}", urlsplit(stack.url).port
    async with browsers.launched() as browser:
        players = [
            browsers.BrowserPlayer(browser, stack.url, first, HABITS, tally, recorder(real)),
            ScriptedPlayer(port, second, HABITS, tally, recorder(scripted)),
        ]

        def direct():
            ok(director.post(f"{path}/announcements", text="Welcome"), 201)
            eventually(
                lambda: all(r["refresh", "GET", "/tournaments/ID"] for r in (real, scripted))
            )
            ok(director.post(f"{path}/start"))
            eventually(lambda: len(tally.boards) == 4, 120)
            ok(director.patch(path, duration=1))
            table = "page", "GET", "/tournaments/ID"
            eventually(lambda: real[table] == scripted[table] == 3, 120)

        for player in players:
            await player.visit(path)
        await asyncio.to_thread(direct)
        for player in players:
            await player.leave()


@pytest.mark.parametrize("play", [play_two_rounds, play_two_games_of_an_arena])
@pytest.mark.slow
def test_a_scripted_player_asks_for_what_a_browser_asks_for(stack, ada, play):
    tally, real, scripted = Tally(), Counter(), Counter()
    asyncio.run(play(stack, ada, tally, real, scripted))
    assert (tally.faults, tally.refused, len(tally.boards)) == ([], {}, 4)
    assert real.keys() == scripted.keys()
    assert real["move", "POST", "/api/v1/games/ID/moves"] == 4
    for request, count in real.items():
        kind, _, path = request
        if kind in ("refresh", "stream") or path.endswith("/ratings"):
            # How many changes one of these serves is a matter of timing, too.
            assert abs(count - scripted[request]) <= 2, request
        elif kind != "asset":
            assert count == scripted[request], request
