from copy import deepcopy
from csv import DictReader
from io import BytesIO
from zipfile import ZipFile

import pytest

from tests.support.client import ok, refused
from tests.support.forgery import fault_in, first, signed_afresh
from tests.support.organiser import Cup, pairings
from wyps._services.audit.verify import verify


class Arena(Cup):
    def __init__(self, stack, field, **terms):
        super().__init__(stack, "arena", field, **{"duration": 600} | terms)

    def now(self):
        self.stack.settle()
        return self.anyone.read(self.path)

    def after(self, seconds):
        self.stack.skip(hours=seconds / 3600)
        return self.now()

    def presences(self):
        return [entrant["presence"] for entrant in self.now()["entrants"]]

    def meetings(self):
        return [{pairing["black"], pairing["white"]} for pairing in self.running()]


@pytest.fixture(scope="module")
def evening(slow_stack):
    """Four come, one of them pauses for a while, and a game outlasts the time."""
    arena = Arena(slow_stack, 3, clock={"initial": 3600}, first_move_within=3600).start()
    a, b, c = arena.players
    assert arena.presences() == ["playing", "playing", "waiting"]
    d = arena.enter()
    arena.after(1)
    assert arena.meetings() == [{a.name, b.name}, {c.name, d.name}]
    assert ok(a.post(f"{arena.path}/sit-out"))["presence"] == "paused"
    ok(arena.direct("pause"))
    arena.finish_round()
    arena.after(3)
    ok(arena.direct("resume"))
    assert arena.meetings() == [{b.name, d.name}]
    ok(a.post(f"{arena.path}/join"))
    arena.after(1)
    assert arena.meetings() == [{b.name, d.name}, {a.name, c.name}]
    ok(d.post(f"{arena.path}/withdraw"))
    arena.final = arena.after(600)
    (arena.late,) = arena.running()
    arena.finish(arena.late, winner=c)
    slow_stack.settle()
    arena.record = arena.anyone.read(f"{arena.path}/record")
    return arena


def test_a_game_that_outlasts_the_time_is_played_out_and_changes_nothing(evening):
    now, late = evening.now(), evening.game(evening.late)
    assert (evening.final["status"], now["status"]) == ("finished", "finished")
    assert (late["status"], late["reason"]) == ("finished", "resignation")
    assert [pairing["counts"] for pairing in pairings(now)] == [True, True, True, False]
    assert evening.points() == [1, 1, 1, 0]
    assert (now["standings"], now["podium"]) == (
        evening.final["standings"],
        evening.final["podium"],
    )
    assert len(evening.anyone.read_all("/games", tournament=evening.id)) == 4
    assert "finished" in refused(evening.players[3].post(f"{evening.path}/join"), 409)


def test_the_inbox_tells_only_of_the_start_and_the_last_game(evening):
    kinds = [notice["kind"] for notice in evening.players[0].read_all("/inbox")]
    assert kinds == ["game-lost", "arena-started"]


def test_its_cross_table_has_a_column_for_each_game_that_counts(evening):
    heading, *rows = evening.anyone.get(f"{evening.path}/export.csv").text.splitlines()
    assert heading.endswith('"wins","game 1","game 2"')
    assert {row.count(",") for row in rows} == {heading.count(",")}
    assert "csv or xlsx" in refused(evening.anyone.get(f"{evening.path}/export.trf"), 409)


def test_the_exported_games_say_which_count(evening):
    with ZipFile(BytesIO(evening.anyone.get(f"{evening.path}/tables.zip").content)) as tables:
        games = list(DictReader(tables.read("games.csv").decode("utf-8-sig").splitlines()))
    assert [game["game"] for game in games if game["counts"] != "true"] == [evening.late["game"]]


@pytest.mark.parametrize("tab", ["", "/pairings", "/boards", "/crosstable", "/log"])
def test_its_pages_speak_of_no_rounds(evening, tab):
    page = evening.stack.page(evening.path + tab)
    assert (page.status_code, page.text.count("Round")) == (200, 0)


def _last(record, type):
    return first({"events": record["events"][::-1]}, type)


def _count_the_late_game(record):
    _last(record, "result-recorded")["body"]["late"] = False


def _discount_a_game(record):
    first(record, "result-recorded")["body"]["late"] = True


def _swap_colours(record):
    (pair,) = _last(record, "round-paired")["body"]["pairing"]["pairs"]
    pair["black"], pair["white"] = pair["white"], pair["black"]


def _name_another_pairer(record):
    first(record, "round-paired")["body"]["pairing"]["pairer"] = "arena 0"


def _pair_someone_who_paused(record):
    record["events"].remove(_last(record, "player-paused"))


def _end_early(record):
    first(record, "tournament-ended")["time"] -= 300_000


@pytest.mark.parametrize(
    ("forge", "words"),
    [
        (_count_the_late_game, "ended after the time was up"),
        (_discount_a_game, "ended before the time was up"),
        (_swap_colours, "pairs round 4 otherwise"),
        (_name_another_pairer, "pairer is unknown"),
        (_pair_someone_who_paused, "round 4 was not due"),
        (_end_early, "time was not up"),
    ],
)
def test_a_forged_arena_fails(evening, forge, words):
    record = deepcopy(evening.record)
    verify(signed_afresh(record))
    forge(record)
    assert words in fault_in(signed_afresh(record))


def test_a_bot_fills_in_and_a_missed_first_move_pauses(slow_stack):
    arena = Arena(slow_stack, 0, players=["bot-novice"], first_move_within=60).start()
    player = arena.enter()
    assert arena.running() == []
    arena.after(20)
    assert arena.meetings() == [{player.name, "bot-novice"}]
    arena.after(62)
    arena.after(30)
    assert (arena.running(), arena.presences()) == ([], [None, "missed-first-move"])
    assert [row["player"] for row in arena.now()["standings"]] == [player.name]
    assert '"bot-novice ' in arena.anyone.get(f"{arena.path}/export.csv").text
    ok(player.post(f"{arena.path}/sit-out", paused=False))
    arena.after(20)
    assert arena.meetings() == [{player.name, "bot-novice"}]
    ok(arena.direct("cancel", reason="The hall closes"))
