import gzip
from importlib.resources import files

import msgspec
import pytest

from tests.support.client import ok, refused
from wyps import Position
from wyps._engine.problems.problem import Problem
from wyps._services.core.backend import Backend
from wyps._services.core.settings import Settings
from wyps._services.study.problems import queries, stocking

PACKED = (files("wyps._services.study.problems") / "data" / "first-stock.jsonl.gz").read_bytes()
FIRST = [msgspec.json.decode(line, type=Problem) for line in gzip.decompress(PACKED).splitlines()]


def stocked(api, goal):
    known = next(p for p in FIRST if p.goal == goal and len(p.solutions) > 1)
    shown = next(p for p in api.read_all("/problems") if p["position"] == known.position)
    return f"/problems/{shown['id']}", known


def attempt(api, path, *moves):
    return ok(api.post(f"{path}/attempts", moves=moves))


def test_a_new_server_has_a_graded_series_that_gives_no_solution_away(api):
    series = api.read_all("/problems", limit=7)
    grades = [problem["grade"] for problem in series]
    assert (grades, set(grades)) == (sorted(grades), {1, 2, 3, 4, 5})
    assert api.read_all("/problems", grade=3) == [p for p in series if p["grade"] == 3]
    assert series[0].keys() == {"id", "position", "goal", "grade", "solutions", "game"}
    assert "no problem" in refused(api.get("/problems/none"), 404)


def test_any_solution_of_a_win_in_one_is_accepted_and_nothing_else(api):
    path, problem = stocked(api, "win-in-1")
    assert all(attempt(api, path, move.lower())["solved"] for move in problem.solutions)
    moves = Position.from_json(problem.position).moves()
    wrong = attempt(api, path, next(move for move in moves if move not in problem.solutions))
    assert (wrong["correct"], wrong["solved"]) == (False, False)
    assert "is not a move" in refused(api.post(f"{path}/attempts", moves=["?"]), 422)


def test_a_win_in_two_is_defended_and_any_finish_is_accepted(api):
    path, problem = stocked(api, "win-in-2")
    first = problem.solutions[-1]
    defended = attempt(api, path, first)
    assert (defended["correct"], defended["solved"]) == (True, False)
    position = Position.from_json(defended["position"])
    wins = {move: bool(position.play(move).winner) for move in position.moves()}
    for move in (max(m for m in wins if wins[m]), max(m for m in wins if not wins[m])):
        assert attempt(api, path, first, move)["solved"] == wins[move]


def test_a_wrong_first_move_is_refuted(api):
    path, problem = stocked(api, "win-in-2")
    start = Position.from_json(problem.position)
    wrong = next(move for move in start.moves(1) if move not in problem.solutions)
    verdict = attempt(api, path, wrong)
    after = Position.from_json(verdict["position"])
    assert not verdict["correct"]
    assert after.stones("white") == start.play(wrong).play(verdict["reply"]).stones("white")
    assert not any(after.play(move).winner for move in after.moves())
    refused(api.post(f"{path}/attempts", moves=[wrong, wrong]), 422)


def test_hints_lead_to_each_move_of_a_solution(api):
    path, problem = stocked(api, "win-in-2")
    first = problem.solutions[0]
    for move, query in ((first, {}), (problem.lines[first].finish, {"after": first})):
        word, _, cells = move.replace("*", "").partition(":")
        vaguest, *_, plainest = api.read(f"{path}/hints", **query)["hints"]
        assert (word in vaguest["text"].split()[1:], word in plainest["text"]) == (False, True)
        assert plainest["cells"] == cells.split("-")


@pytest.fixture
def backend(stack, database, tmp_path):
    with Backend(Settings(database, stack.redis_url, tmp_path)) as opened:
        opened.transact(stocking.begin)
        yield opened


def test_the_daily_problem_holds_for_a_day_and_then_changes(backend, connection):
    today = queries.of_the_day(connection)
    assert (queries.of_the_day(connection), today["goal"]) == (today, "win-in-2")
    connection.execute("UPDATE daily_problems SET day = day - 1")
    assert queries.of_the_day(connection)["id"] != today["id"]


def test_workers_mine_each_finished_game_once(backend, connection, monkeypatch):
    start = Position.from_json(FIRST[0].position)
    monkeypatch.setattr(stocking.games, "latest_finished", lambda *_: ["played"])
    monkeypatch.setattr(stocking.games, "positions_of", lambda *_: [start])
    connection.execute("DELETE FROM problems")
    backend.transact(lambda transaction: stocking.mine_one_game(transaction, "stock"))
    (found,) = queries.series(connection, {"limit": 9}).items
    assert (found["game"], found["position"]) == ("played", FIRST[0].position)
    assert stocking._unmined_game(connection) is None
    assert connection.execute("SELECT priority FROM jobs").fetchall() == [(9,)]
