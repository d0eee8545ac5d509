"""The Swiss of teams on seeded random events, against the rules and against gacrux's command."""

import json
import subprocess
import sys
from collections import Counter, defaultdict
from dataclasses import replace

import pytest

from tests.support.teams import points_shown, random_event, recount
from wyps._services.competitions.teams import exports, fide, fide_speed
from wyps._services.competitions.tournaments.formats.trf import Report
from wyps._services.competitions.tournaments.projection import describe

# In a process of its own, where nothing of gacrux has been replaced.
CHECKER = """
import contextlib, io, json, runpy, sys
said = {}
for path in sys.argv[1:]:
    sys.argv = ["pairingchecker", "-i", path, "-c", "-m", "fideteam", "-dT"]
    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.suppress(SystemExit):
        runpy.run_module("gacrux.pairingchecker", run_name="__main__")
    said[path] = out.getvalue()
print(json.dumps(said))
"""


def ended(seed, format="swiss", **more):
    *_, last = random_event(seed, format, **more)
    return last


def objections(tournaments, folder):
    paths = [str(folder / f"{number}.trf") for number, _ in enumerate(tournaments)]
    for number, tournament in enumerate(tournaments):
        text = exports.as_trf(tournament, defaultdict(lambda: "N"), Report((), "T"))
        (folder / f"{number}.trf").write_text(text)
    ran = subprocess.run([sys.executable, "-c", CHECKER, *paths], capture_output=True, check=True)
    said = json.loads(ran.stdout)
    return {path: text for path, text in said.items() if "Check: True" not in text}


@pytest.mark.parametrize("seed", range(12))
def test_nobody_meets_twice_or_has_two_byes_and_the_table_is_a_plain_recount(seed):
    format = "swiss" if seed % 3 else "round-robin"
    for state in random_event(seed, format):
        shown = describe(state)
        assert points_shown(shown) == recount(shown)
        order = list(points_shown(shown).values())
        assert order == sorted(order, reverse=True)
    meetings = Counter(frozenset((m.home, m.away)) for each in state.teams.rounds for m in each)
    assert set(meetings.values()) == {1}
    for matches in state.teams.rounds:
        assert sum(match.away is None for match in matches) <= 1
        assert set(Counter(t for m in matches for t in (m.home, m.away) if t).values()) == {1}


@pytest.mark.parametrize("seed", range(3))
def test_home_and_away_stay_near_even(seed):
    balance = Counter()
    for matches in ended(seed, teams=16, rounds=5, mishaps=0).teams.rounds:
        balance.update(match.home for match in matches)
        balance.subtract(match.away for match in matches)
    assert sum(abs(each) == 1 for each in balance.values()) >= 13
    assert max(map(abs, balance.values())) <= 3


def test_a_search_that_gives_up_still_makes_a_legal_round(monkeypatch):
    monkeypatch.setattr(fide_speed, "_MOST_SETS", 0)
    monkeypatch.setattr(fide, "_pairs", vars(fide)["_pairs"].__wrapped__)
    rounds = ended(1, teams=11, rounds=5, mishaps=0).teams.rounds
    assert [len(matches) for matches in rounds] == [6] * 5
    assert len({frozenset((m.home, m.away)) for matches in rounds for m in matches}) == 30


@pytest.mark.parametrize("events", [6, pytest.param(300, marks=pytest.mark.slow)])
def test_fides_checker_finds_the_same_pairings_in_the_exported_report(events, tmp_path):
    honest = [ended(seed) for seed in range(events)]
    last = ended(0, teams=8, rounds=3, mishaps=0)
    reseeded = replace(last.teams, seeding=(*last.teams.seeding[1:], last.teams.seeding[0]))
    found = objections([*honest, replace(last, teams=reseeded)], tmp_path)
    assert list(found) == [str(tmp_path / f"{events}.trf")]
    assert "Check: False" in found.popitem()[1]
