import os
import signal
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from tests.support.client import ok
from tests.support.organiser import Cup
from tests.support.stack import Service, eventually, wyps
from wyps._events import store
from wyps._events.event import Head, NewEvent
from wyps._services.projections.commands import PROJECTIONS


def stand_still(stack):
    """Or a game that an earlier test left running might end between two readings."""
    stack.settle()
    stack.sql("UPDATE jobs SET due = due + 3600000 WHERE stream ~ '^(game|tournament|league)/'")
    stack.settle()


def every_answer(api):
    answers = {}
    for kind, key in (
        ("games", "id"),
        ("players", "name"),
        ("tournaments", "id"),
        ("leagues", "id"),
    ):
        answers[kind] = api.read_all(f"/{kind}", limit=200)
        for item in answers[kind][:40]:
            answers[kind, item[key]] = api.get(f"/{kind}/{item[key]}").text
    return answers


def test_a_rebuild_mends_every_projection_and_changes_no_answer(stack, api, ada, bob):
    terms = {"name": "Cup", "format": "round-robin", "variant": "prime", "size": 7}
    cup = ok(ada.post("/tournaments", **terms, players=["bot-club", "bot-casual"]), 201)
    ok(ada.post(f"/tournaments/{cup['id']}/start"))
    ladder = ok(
        ada.post(
            "/leagues", name="Ladder", variant="prime", size=7, players=["bot-club", "bot-casual"]
        ),
        201,
    )
    ok(ada.post(f"/leagues/{ladder['id']}/start"))
    ok(bob.patch("/me/vacation", away=True))
    game = ada.challenge(bob.name)
    stand_still(stack)
    before, events = every_answer(api), stack.sql("SELECT count(*) FROM events")

    stack.sql("UPDATE games SET stream = 'game/orphan' WHERE stream = %s", f"game/{game['id']}")
    for projection in PROJECTIONS.values():
        stack.sql(f"UPDATE {projection.table} SET document = '{{}}'")
    stack.sql("UPDATE games SET version = 9999, status = 'nonsense' WHERE size = 7")
    done = wyps("rebuild", env={"WYPS_DATABASE_URL": stack.database_url})

    assert done.returncode == 0, done.stderr
    assert every_answer(api) == before
    assert stack.sql("SELECT count(*) FROM events") == events


def test_games_are_played_and_listed_while_a_rebuild_runs(stack, api, ada):
    with ThreadPoolExecutor() as pool:
        rebuild = pool.submit(wyps, "rebuild", "--data", stack.data)
        games = []
        while not rebuild.done():
            games.append(ada.play_out(ada.challenge("bot-novice")))
            assert api.read("/games")["items"]
    assert rebuild.result().returncode == 0
    stack.settle()
    assert api.read_all("/games", player=ada.name) == games[::-1]


def test_a_player_sees_their_move_while_the_projection_is_behind(stack, ada, bob):
    game = ada.start_game(bob)
    stack.settle()
    projector = stack.pid("worker", "projections")
    os.kill(projector, signal.SIGSTOP)
    try:
        events = bob.follow(game, last_seen=game["version"])
        moves = ada.move(game)["moves"]
        assert stack.sql("SELECT version FROM games WHERE stream = %s", f"game/{game['id']}") == [
            (2,)
        ]
        assert bob.game(game)["moves"] == next(events)[1]["moves"] == moves
    finally:
        os.kill(projector, signal.SIGCONT)


def test_a_rebuild_with_no_worker_says_so(database):
    done = wyps("rebuild", "--patience", 1, env={"WYPS_DATABASE_URL": database})
    assert done.returncode == 1
    assert "no projections worker is running" in done.stderr


@pytest.mark.slow
def test_a_rebuild_names_a_stream_that_cannot_be_replayed(stack, database, tmp_path):
    with psycopg.connect(database) as connection:
        store.append(connection, 0, {Head("game/odd"): [NewEvent("from-the-future", 1, {})]})
    env = {"WYPS_DATABASE_URL": database, "WYPS_REDIS_URL": stack.redis_url[:-1] + "1"}
    with Service(tmp_path / "log", "worker", "--queue", "projections", env=env):
        done = wyps("rebuild", env=env)
    assert done.returncode == 1
    assert "event 1 of game/odd is a from-the-future" in done.stderr


@pytest.mark.slow
def test_a_row_in_another_shape_is_never_served_and_is_rebuilt_unasked(stack, api, ada, bob):
    cup = Cup(stack, "round-robin", 2).start()
    cup.play_out()
    ok(ada.post("/leagues", name="Ladder", variant="prime", size=7), 201)
    ok(bob.patch("/me/vacation", away=True))
    stand_still(stack)
    paths = [f"/players/{cup.players[0].name}/trophies", "/leaderboards/standard?provisional=true"]
    paths += [f"/players/{bob.name}", f"/games?player={cup.players[0].name}"]
    before = every_answer(api), [api.read(path) for path in paths]

    for table in (projection.table for projection in PROJECTIONS.values()):
        spoilt = "jsonb_set(document::jsonb, '{version}', '0') || '{\"rating\": 1}'"
        stack.sql(f"UPDATE {table} SET shape = 0, document = ({spoilt})::json")
    stack.sql("UPDATE vacations SET document = '{}'")
    for table in ("tournaments", "leagues"):
        stack.sql(f"UPDATE {table} SET summary = '{{}}'")
    assert (every_answer(api), [api.read(path) for path in paths]) == before

    os.kill(stack.pid("worker", "projections"), signal.SIGTERM)
    with stack.connect() as connection:
        eventually(
            lambda: not any(p.has_other_shapes(connection) for p in PROJECTIONS.values()), 90
        )
    assert (every_answer(api), [api.read(path) for path in paths]) == before


def test_a_rebuild_mends_the_games_that_a_vacation_stops(stack, ada, bob):
    slow, quick = ada.start_game(bob, clock={"initial": 5 * 86_400}), ada.start_game(bob)
    seats = "SELECT * FROM slow_seats ORDER BY 1, 2"
    before = stack.sql(seats)
    stack.sql("DELETE FROM slow_seats WHERE game = %s", slow["id"])
    stack.sql("INSERT INTO slow_seats VALUES ('eve', %s), ('eve', 'no-game')", quick["id"])
    assert wyps("rebuild", "--data", stack.data).returncode == 0
    assert stack.sql(seats) == before
    ok(bob.patch("/me/vacation", away=True))
    assert ada.game(slow)["clock"]["held_by"] == ["white"]
