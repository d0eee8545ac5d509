import json
from functools import partial
from hashlib import sha256

import pytest

from tests.support.client import at_once, legal_moves, longest_move, ok, refused
from tests.support.stack import eventually
from wyps import Position
from wyps._engine.bots.levels import LEVELS
from wyps._engine.variants import VARIANTS
from wyps._events import fair_bag
from wyps._events.signing import is_signed


def event_types(client, game):
    return [event["type"] for event in client.read(f"/games/{game['id']}/record")["events"]]


@pytest.mark.parametrize(
    ("level", "variant"), list(zip(LEVELS, [*VARIANTS, "standard"], strict=False))
)
def test_a_person_plays_a_bot_to_the_end(ada, level, variant):
    game = ada.challenge(f"bot-{level}", variant=variant, colour="white")
    assert (game["status"], game["black"], game["seed"]) == ("playing", f"bot-{level}", None)
    game = ada.play_out(game)
    assert (game["status"], game["reason"]) == ("finished", "connection")
    assert Position.from_json(game["position"]).winner == game["winner"]
    assert len(game["moves"]) == game["ply"]


def test_a_record_can_be_checked_from_the_documented_formats(api, ada):
    game = ada.play_out(ada.challenge("bot-club"))
    record = api.read(f"/games/{game['id']}/record")
    (key,) = api.read("/keys")["keys"]
    assert is_signed("record", record, bytes.fromhex(key["public_key"]))
    assert ada.name in record["players"].values()
    assert ada.name not in json.dumps(record["events"])

    previous = None
    for event in record["events"]:
        claimed = event.pop("hash")
        text = json.dumps(event, sort_keys=True, separators=(",", ":"))
        assert (event["previous"], claimed) == (previous, sha256(text.encode()).hexdigest())
        previous = claimed

    seed, position, moves = bytes.fromhex(game["seed"]), Position.empty("standard", 7), []
    assert record["events"][1]["body"]["commitment"] == sha256(seed).hexdigest()
    for body in (event["body"] for event in record["events"][1:]):
        if "move" in body:
            position = position.play(body["move"])
            moves.append(body["move"])
        due = position.draws_due
        assert body["drawn"] == fair_bag.draw(seed, game["id"], moves, position.unseen, due)
        position = position.refill(body["drawn"])
    assert position.to_json() == game["position"]


def test_the_seed_exists_only_once_play_starts_and_shows_only_once_it_ends(stack, ada, bob):
    game = ada.challenge(bob.name)
    seeds = partial(stack.sql, "SELECT encode(seed, 'hex') FROM seeds WHERE game = %s", game["id"])
    assert (game["status"], game["commitment"], seeds()) == ("invited", None, [])
    moved = ada.move(ok(bob.post(f"/games/{game['id']}/accept")))
    ((seed,),) = seeds()
    assert seed not in json.dumps([moved, ada.game(game), ada.read(f"/games/{game['id']}/record")])
    assert ok(bob.post(f"/games/{game['id']}/resign"))["seed"] == seed


def test_fifty_identical_requests_store_one_move(ada, bob):
    game = ada.start_game(bob)
    answers = at_once(*[partial(ada.send, game, longest_move(game))] * 50)
    assert sorted(answer.status_code for answer in answers) == [200] * 49 + [201]
    assert len({json.dumps(answer.json()["receipt"]) for answer in answers}) == 1
    assert event_types(ada, game).count("move-played") == 1


def test_of_fifty_different_moves_for_one_ply_exactly_one_wins(ada, bob):
    game = ada.start_game(bob, size=10)
    moves = legal_moves(game)[:50]
    statuses = [a.status_code for a in at_once(*(partial(ada.send, game, m) for m in moves))]
    assert sorted(statuses) == [201] + [409] * 49
    assert ada.game(game)["moves"] == [moves[statuses.index(201)]]


def test_a_retry_in_any_spelling_gets_the_same_receipt_even_after_the_game(api, ada, bob):
    game = ada.start_game(bob)
    first = ada.move(game)
    bob.move(first)
    ok(ada.post(f"/games/{game['id']}/resign"))
    retry = ok(ada.send(game, first["moves"][0].lower().replace("-", " ")))
    assert (retry["receipt"], retry["ply"]) == (first["receipt"], 2)
    refused(bob.send(game, first["moves"][0]), 409)
    record = api.read(f"/games/{game['id']}/record")
    assert is_signed("receipt", first["receipt"], bytes.fromhex(record["public_key"]))
    assert record["events"][first["receipt"]["version"] - 1]["hash"] == first["receipt"]["hash"]


def test_only_the_player_to_move_can_move_and_only_legally(api, ada, bob):
    game = ada.challenge(bob.name)
    assert "not started" in refused(ada.send(game, "E:a1"), 409)
    game = ok(bob.post(f"/games/{game['id']}/accept"))
    move = longest_move(game)
    refused(api.send(game, move), 401)
    assert "not playing" in refused(api.sign_up().send(game, move), 403)
    assert "black's move" in refused(bob.send(game, move), 403)
    assert "at ply 0, not 1" in refused(ada.send(game | {"ply": 1}, move), 409)
    assert refused(ada.send(game, "AT:b3-d4"), 422) == "b3 and d4 do not touch"
    assert ada.game(game) == game
    ok(bob.post(f"/games/{game['id']}/resign"))
    assert "black won (resignation)" in refused(ada.send(game, move), 409)
    refused(ada.post(f"/games/{game['id']}/resign"), 409)


@pytest.mark.parametrize(
    ("actions", "status", "reason"),
    [
        (["accept"], "playing", None),
        (["accept", "resign"], "finished", "resignation"),
        (["decline"], "aborted", "declined"),
        (["cancel"], "aborted", "cancelled"),
    ],
)
def test_a_double_click_is_no_error_and_one_event(ada, bob, actions, status, reason):
    game = ada.challenge(bob.name)
    for action in actions:
        click = partial((ada if action == "cancel" else bob).post, f"/games/{game['id']}/{action}")
        answers = [ok(answer) for answer in at_once(*[click] * 6)]
    assert {(a["status"], a["reason"], a["version"]) for a in answers} == {
        (status, reason, 1 + len(actions))
    }


def test_an_invitation_is_answered_only_by_those_it_concerns(api, ada, bob):
    path, stranger = f"/games/{ada.challenge(bob.name)['id']}", api.sign_up()
    forbidden = {"accept": ada, "decline": ada, "cancel": bob, "resign": stranger}
    for action, player in forbidden.items():
        refused(player.post(f"{path}/{action}"), 403)
        refused(stranger.post(f"{path}/{action}"), 403)
    ok(bob.post(f"{path}/decline"))
    assert "declined" in refused(bob.post(f"{path}/accept"), 409)


def test_a_game_that_has_started_cannot_be_cancelled(ada, bob):
    assert "resign" in refused(ada.post(f"/games/{ada.start_game(bob)['id']}/cancel"), 409)


def test_one_of_many_takes_an_open_challenge(stack, api, ada):
    game = ada.challenge(None, colour="white")
    stack.settle()
    assert game in api.read_all("/games", open="true")
    takers = [api.sign_up() for _ in range(5)]
    answers = at_once(*(partial(taker.post, f"/games/{game['id']}/accept") for taker in takers))
    statuses = [answer.status_code for answer in answers]
    assert sorted(statuses) == [200, 409, 409, 409, 409]
    assert api.game(game)["black"] == takers[statuses.index(200)].name
    stack.settle()
    assert api.read_all("/games", open="true", player=ada.name) == []


def test_an_idempotency_key_makes_one_game_of_many_requests(ada):
    body = {"variant": "standard", "size": 7, "opponent": "bot-novice"}
    send = partial(ada.request, "POST", "/games", {"Idempotency-Key": "k"}, json=body)
    assert len({ok(answer, 201)["id"] for answer in at_once(*[send] * 6)}) == 1


def test_a_game_can_be_read_at_any_ply(ada, bob):
    start = ada.start_game(bob)
    first = ada.move(start)
    bob.move(first)
    del first["receipt"]
    assert [ada.read(f"/games/{start['id']}", ply=ply) for ply in (0, 1)] == [start, first]
    assert "only ply 2" in refused(ada.get(f"/games/{start['id']}", ply=3), 422)


def test_games_are_listed_newest_first_and_filtered(stack, api, ada, bob):
    games = [ada.challenge(bob.name, variant=variant) for variant in VARIANTS]
    games.append(bob.start_game(ada, size=10))
    stack.settle()

    def listed(**filters):
        return api.read_all("/games", player=ada.name, limit=2, **filters)

    assert listed() == games[::-1]
    assert listed(variant="prime") == [games[3]]
    assert listed(status="playing") == listed(size=10) == listed(to_move=bob.name) == [games[-1]]
    assert listed(to_move=ada.name) == []


def test_a_stream_brings_each_move_and_ends_with_the_game(api, ada, bob):
    game = ada.start_game(bob)
    events = api.follow(game)
    assert next(events) == (2, game)
    moved = ada.move(game)
    assert next(events)[1]["moves"] == moved["moves"]
    finished = ok(bob.post(f"/games/{game['id']}/resign"))
    assert list(events) == [(4, finished)]
    assert [(id, seen["ply"]) for id, seen in api.follow(game, last_seen=1)] == [
        (2, 0),
        (3, 1),
        (4, 1),
    ]
    after_the_end = api.request("GET", f"/games/{game['id']}/stream", {"Last-Event-ID": "4"})
    assert after_the_end.status_code == 204


def test_a_rated_game_changes_both_ratings_once(stack, api, ada, bob):
    def resigned(moves, **terms):
        game = ada.start_game(bob, **terms)
        for player in (ada, bob)[:moves]:
            game = player.move(game)
        return ok(bob.post(f"/games/{game['id']}/resign"))

    resigned(1)
    resigned(2, rated=False)
    game = resigned(2)
    stack.settle()
    stack.sql(
        "INSERT INTO jobs (kind, queue, stream, version, priority, due)"
        " VALUES ('rate-game', 'projections', %s, 0, 0, 0)",
        f"game/{game['id']}",
    )
    stack.settle()
    ratings = [api.read(f"/players/{p.name}")["ratings"]["standard"] for p in (ada, bob)]
    assert [(r["rating"], r["deviation"], r["games"]) for r in ratings] == [
        (1662.31, 290.32, 1),
        (1337.69, 290.32, 1),
    ]


def test_a_flag_falls_with_nobody_watching(stack, ada, bob):
    game = ada.start_game(bob, clock={"initial": 1, "increment": 0})
    ended = "SELECT 1 FROM events WHERE stream = %s AND type = 'game-ended'"
    eventually(lambda: stack.sql(ended, f"game/{game['id']}"))
    lost = ada.game(game)
    assert (lost["winner"], lost["reason"], lost["clock"]["black"]) == ("white", "time", 0)
    assert "white won (time)" in refused(ada.send(game, longest_move(game)), 409)
