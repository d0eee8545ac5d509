import json
import sys
from dataclasses import replace
from functools import partial
from itertools import count

import pytest

from tests.support.client import PASSWORD, Client, legal_moves, ok, refused
from tests.support.stack import Service, eventually, wyps
from wyps._engine.bots import player
from wyps._engine.bots.levels import LEVELS
from wyps._events import jobs, store
from wyps._services.bots import commands
from wyps._services.bots.timing import Timer
from wyps._services.core import counters
from wyps._services.core.backend import Backend
from wyps._services.core.ids import new_id
from wyps._services.core.settings import Settings
from wyps._services.games import commands as games
from wyps._services.games import decide, past
from wyps._services.games.events import TimeControl
from wyps._services.games.queries import current
from wyps._services.players import commands as accounts
from wyps._workers.runner import Runner


def bot_account(api):
    account = ok(api.post("/players", name=f"robot-{new_id()}", password=PASSWORD, bot=True), 201)
    return Client(api.url, account["token"], account["name"])


@pytest.fixture
def robot(api):
    return bot_account(api)


def test_an_account_is_marked_as_a_bot_when_it_signs_up(api, robot, ada):
    marks = [api.read(f"/players/{name}")["bot"] for name in (robot.name, "bot-club", ada.name)]
    assert marks == [True, True, False]


@pytest.mark.parametrize("kind", ["tournaments", "leagues"])
def test_a_bot_joins_only_where_bots_are_allowed(ada, robot, kind):
    terms = {"name": "Open", "variant": "standard", "size": 7}
    terms |= {"format": "swiss"} if kind == "tournaments" else {}
    event = f"/{kind}/{ok(ada.post(f'/{kind}', **terms), 201)['id']}"
    assert "does not allow bots" in refused(robot.post(f"{event}/join"), 403)
    ok(ada.patch(event, allow_bots=True))
    assert robot.name in json.dumps(ok(robot.post(f"{event}/join")))


def account_events(client):
    response = client.request("GET", "/me/stream", stream=True)
    lines = response.iter_lines(chunk_size=None, decode_unicode=True)
    assert next(lines) == ": connected"

    def events():
        with response:
            for line in lines:
                if line.startswith("event: "):
                    yield line[7:], json.loads(next(lines)[6:])

    return events()


def test_one_stream_tells_an_account_of_challenges_turns_and_ends(robot, ada):
    waiting = robot.start_game(ada)
    events = account_events(robot)
    assert [next(events), next(events)] == [("start", waiting), ("turn", waiting)]
    invited = ada.challenge(robot.name)
    assert next(events) == ("challenge", invited)
    ada.move(ok(robot.post(f"/games/{invited['id']}/accept")))
    name, game = next(events)
    assert (name, game["id"], game["white"]) == ("start", invited["id"], robot.name)
    name, game = next(events)
    assert (name, game["id"], game["ply"]) == ("turn", invited["id"], 1)
    ok(ada.post(f"/games/{game['id']}/resign"))
    name, game = next(events)
    assert (name, game["winner"]) == ("end", "white")


def test_the_account_stream_needs_a_token(api):
    refused(api.get("/me/stream"), 401)


@pytest.mark.parametrize("variant", ["standard", "modern"])
def test_legal_moves_are_listed_whole_or_page_by_page(api, ada, bob, variant):
    game = ada.start_game(bob, variant=variant)
    game = ok(bob.send(game, "keep"), 201) if variant == "modern" else game
    path, expected = f"/games/{game['id']}/legal-moves", legal_moves(game)
    whole = api.read(path)
    assert whole == {"ply": game["ply"], "count": len(expected), "moves": expected, "next": None}
    first = api.read(path, limit=len(expected) - 1)
    assert first["moves"] + api.read(path, after=first["next"])["moves"] == expected
    assert api.read(path, after=10, limit=5)["moves"] == expected[10:15]


def test_there_are_no_legal_moves_before_play_and_no_endless_list_of_primes(api, ada, bob):
    path = f"/games/{ada.challenge(bob.name, variant='prime')['id']}/legal-moves"
    assert api.read(path)["moves"] == []
    assert "6 digits" in refused(api.get(path, max_length=7), 422)


SULKY = """
import json, pathlib, sys
from engine.bots.fallback import simple_move
from wyps import Position
lines = pathlib.Path(sys.argv[1])
for line in sys.stdin:
    with lines.open("a") as kept:
        kept.write(line)
    asked = len(lines.read_text().splitlines())
    if asked == 1:
        sys.exit(1)
    print("pass" if asked == 2 else simple_move(Position.from_json(json.loads(line))), flush=True)
"""


@pytest.mark.slow
def test_connect_outlasts_a_crash_and_an_illegal_move(stack, robot, ada, tmp_path):
    (script := tmp_path / "sulky.py").write_text(SULKY)
    lines, env = tmp_path / "lines", {"WYPS_TOKEN": robot.token, "no_proxy": "127.0.0.1"}
    command = ("connect", stack.url, "--variant", "standard", "--", sys.executable, script, lines)
    with Service(tmp_path / "log", *command, env=env) as bridge:
        unwanted = ada.challenge(robot.name, variant="prime")
        game = ada.challenge(robot.name, colour="white", clock={"initial": 600, "increment": 2})
        eventually(lambda: ada.game(game)["ply"])
        assert ada.play_out(game)["reason"] == "connection"
        assert ada.game(unwanted)["declined"]["cause"] == "variant"
    assert bridge.process.returncode == 0
    asked = json.loads(lines.read_text().splitlines()[0])
    assert (asked["game"], asked["lexicon"]) == (game["id"], game["lexicon"])
    assert (asked["clock"]["increment"], 500 < asked["clock"]["remaining"] <= 600) == (2, True)


TOGETHER = """
import json, os, pathlib, sys, time
from wyps import Position
from wyps._engine.bots.fallback import simple_move
folder = pathlib.Path(sys.argv[1])
for line in sys.stdin:
    (folder / str(os.getpid())).touch()
    while len(list(folder.iterdir())) < 2:
        time.sleep(0.05)
    print("info both are thinking", flush=True)
    print(simple_move(Position.from_json(json.loads(line))), flush=True)
"""


def test_connect_thinks_in_two_games_at_once_and_says_why_it_declines(stack, robot, ada, tmp_path):
    def answer(**terms):
        game = ada.challenge(robot.name, colour="white", **terms)
        eventually(lambda: ada.game(game)["status"] != "invited")
        return ada.game(game)

    (folder := tmp_path / "thinking").mkdir()
    # It waits for the opponent, so the bot's stream does not mention it.
    robot.move(ada.move(robot.move(robot.start_game(ada))))
    env = {"WYPS_TOKEN": robot.token, "no_proxy": "127.0.0.1"}
    options = ("--concurrency", 2, "--max-games", 3, "--size", 7)
    command = ("connect", stack.url, *options, "--", sys.executable, "-c", TOGETHER, folder)
    with Service(tmp_path / "log", *command, env=env):
        games = [answer(), answer()]
        eventually(lambda: all(ada.game(game)["ply"] for game in games))
        declined = [answer(), answer(size=10), answer(clock={"initial": 2})]
        assert [game["declined"]["cause"] for game in declined] == ["busy", "size", "too-fast"]
        ok(ada.post(f"/games/{games[0]['id']}/resign"))
        eventually(lambda: answer()["status"] == "playing")
    assert "info both are thinking" in (tmp_path / "log").read_text()
    notices = json.dumps(ada.read("/inbox"))
    assert "has declined your challenge. The clock is too fast for them." in notices


@pytest.mark.parametrize(("token", "cause"), [(None, "a person's"), ("wyps_wrong", "refused")])
def test_connect_refuses_a_persons_account_and_a_wrong_token(stack, ada, token, cause):
    done = wyps("connect", stack.url, "--token", token or ada.token, "--", "cat")
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr


@pytest.fixture
def backend(stack, database, tmp_path):
    """A database that no worker is watching, so that the test runs each turn itself."""
    with Backend(Settings(database, stack.redis_url, tmp_path, bot_seconds=0.01)) as opened:
        yield opened


def start(backend, black, white, clock=None):
    terms = decide.create("standard", 7, black, white, rated=False, clock=clock)
    return backend.transact(lambda t: games.create(t, new_id(), terms)).state


def run_one_turn(backend):
    stops = iter([False, True])
    Runner(backend, "bots", {"play-bot": commands.take_turn}, lambda: next(stops)).drain()


def state(backend, game):
    return backend.transact(lambda transaction: current(transaction.begin(), game.id))


def test_a_persons_game_is_answered_before_200_that_were_queued_first(backend, connection):
    for _ in range(200):
        start(backend, "bot-novice", "bot-casual")
    mine = start(backend, "bot-novice", accounts.register(connection, "ada"))
    run_one_turn(backend)
    assert state(backend, mine).ply == 1


def test_a_search_that_fails_is_replaced_by_a_simple_move_and_counted(
    backend, connection, monkeypatch
):
    monkeypatch.setattr(player, "think", lambda *_, **__: 1 / 0)
    counters.save(connection)
    before = {name: counters.totals(connection, name) for name in ("bot moves", "bot fallbacks")}
    game = start(backend, "bot-champion", "bot-club")
    run_one_turn(backend)
    assert state(backend, game).moves == (f"{game.position.rack[0]}:c5",)
    counters.save(connection)
    for name in ("bot moves", "bot fallbacks"):
        assert counters.totals(connection, name)["champion"] == before[name].get("champion", 0) + 1


def test_a_turn_that_has_killed_three_workers_is_not_searched_again(backend, connection):
    game = start(backend, "bot-champion", "bot-club")
    connection.execute("UPDATE jobs SET attempts = 3")
    run_one_turn(backend)
    assert state(backend, game).moves == (f"{game.position.rack[0]}:c5",)


def test_bots_think_less_as_turns_queue_up_and_as_their_clock_runs_low(backend):
    untimed = start(backend, "bot-champion", "bot-club")
    hurried = start(backend, "bot-champion", "bot-club", TimeControl(2000, 0))
    shares = [commands.seconds_under_load(1, *load) for load in ((0, 1), (9, 1), (9, 9), (1, 0))]
    assert shares == [1, 0.1, 0.5, 0.5]
    assert [commands.seconds_under_load(1, 0, 1, waited) for waited in (0.5, 1, 9)] == [1, 0.5, 0]
    assert (commands.seconds_for(untimed, 1), commands.seconds_for(hurried, 1)) == (1, 0.1)


def effort_of_one_turn(backend, connection, seconds):
    backend.settings = replace(backend.settings, bot_seconds=seconds)
    run_one_turn(backend)
    moves = store.streams(connection, "game/", "game0")
    steps = (past.steps_of(connection, stream.removeprefix("game/")) for stream in moves)
    return [move["effort"] for each in steps for move in past.moves_of(each)]


@pytest.mark.parametrize(("line", "waited_ms"), [(999, 1), (0, 60_000)])
def test_a_long_line_or_wait_leaves_the_champion_its_least_effort_and_the_move_records_it(
    backend, connection, line, waited_ms
):
    start(backend, "bot-champion", accounts.register(connection, "ada"))
    connection.execute(
        "INSERT INTO jobs (kind, queue, stream, version, priority, due)"
        " SELECT 'play-bot', 'bots', 'later/' || n, 0, 0, now_ms() FROM generate_series(1, %s) n",
        (line,),
    )
    connection.execute(
        "UPDATE jobs SET due = due - %s WHERE starts_with(stream, 'game/')", (waited_ms,)
    )
    player.warm_up()
    [effort] = effort_of_one_turn(backend, connection, 20)
    assert 0 <= effort - LEVELS["champion"].least_effort <= 16


@pytest.mark.parametrize(("clock", "is_cut"), [(None, False), (TimeControl(60_000, 0), True)])
def test_a_crowded_machine_cuts_the_least_effort_only_to_save_the_bots_clock(
    backend, connection, monkeypatch, clock, is_cut
):
    start(backend, "bot-champion", accounts.register(connection, "ada"), clock)
    player.warm_up()
    # Each look at the wall clock finds a minute gone, though the worker has hardly run.
    monkeypatch.setattr(commands, "Timer", partial(Timer, clock=count(step=60).__next__))
    [effort] = effort_of_one_turn(backend, connection, 20)
    assert (effort < LEVELS["champion"].least_effort) == is_cut


def test_a_ladder_turn_gives_way_to_other_work_and_is_taken_again(backend, connection, monkeypatch):
    ada = accounts.register(connection, "ada")
    terms = decide.create("standard", 7, "bot-champion", ada, rated=False, clock=None, ladder=True)
    backend.transact(lambda t: games.create(t, new_id(), terms))
    with monkeypatch.context() as patch:
        patch.setattr(jobs, "has_more_urgent", lambda *_: True)
        assert effort_of_one_turn(backend, connection, 20) == []
    assert len(effort_of_one_turn(backend, connection, 0.01)) == 1


def test_a_modern_game_with_every_kind_of_move_goes_through_the_api(ada, bob):
    game = ada.start_game(bob, variant="modern", clock={"initial": 600})
    assert "keep or swap" in refused(bob.send(game, "pass"), 422)
    for mover, move in [(bob, "SWAP"), (ada, "exchange"), (bob, "pass")]:
        game = ok(mover.send(game, move), 201)
    assert "a pass cannot answer a pass" in refused(ada.send(game, "pass"), 422)
    for mover, move in [(ada, "exchange"), (bob, "pass")] * 2:
        game = ok(mover.send(game, move), 201)
    assert game["moves"] == ["swap", *["exchange", "pass"] * 3]
    assert (game["winner"], game["reason"]) == ("white", "passing")
    assert eventually(lambda: ada.read("/me")["ratings"]["modern"]["games"]) == 1


def test_a_tournament_without_exchanges_has_games_without_them(ada):
    terms = {"name": "Golem", "format": "round-robin", "variant": "modern", "size": 7}
    made = ada.post("/tournaments", **terms, exchange=False, players=["bot-novice", "bot-club"])
    path = f"/tournaments/{ok(made, 201)['id']}"
    ok(ada.post(f"{path}/start"))
    eventually(lambda: ada.read(path)["status"] == "finished")
    game = ada.read(f"/games/{ada.read(path)['rounds'][0]['pairings'][0]['game']}")
    assert (game["position"]["exchange"], game["reason"]) == (False, "connection")
    before, end = ada.read(f"/games/{game['id']}", ply=game["ply"] - 1), game["position"]
    # Only on a full board does the winner move last, with no atari before it.
    if end["to_move"] == game["winner"]:
        assert before["atari"] == game["winner"]
    else:
        assert len(end["black"] | end["white"]) == 28
