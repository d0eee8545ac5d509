"""A game is played under the version of the rules that it was created with."""

from dataclasses import replace

import pytest

from tests.support.client import ok, refused
from wyps._services.core.backend import Backend
from wyps._services.core.ids import new_id
from wyps._services.core.refusals import Invalid
from wyps._services.core.settings import Settings
from wyps._services.core.streams import UnknownEvent
from wyps._services.games import commands, decide
from wyps._services.games.state import GAMES

SEED = bytes(32)


def created(black="ada", white="bob", **changed):
    terms = decide.create("modern", 7, black, white, rated=False, clock=None, creator=black)
    return replace(terms, **changed)


def after(terms, *moves):
    game = GAMES.begin("id", terms, 0)
    game = GAMES.evolve(game, *decide.start(game, "ada", "bob", SEED), 0)
    for move in moves:
        facts = decide.move(game, game.player_to_move, move, game.ply, decide.Moment(0, SEED))
        game = GAMES.evolve(game, *facts, 0)
    return game


def test_a_new_game_pins_the_newest_version_of_its_own_variant():
    assert created().rules == 2
    assert decide.create("standard", 7, "ada", "bob", rated=False, clock=None).rules == 1


def test_a_pass_answers_a_pass_only_in_version_1():
    ended = after(created(rules=1), "keep", "pass", "pass")
    assert (ended.winner, ended.reason) == ("white", "passing")
    with pytest.raises(Invalid, match="a pass cannot answer a pass"):
        after(created(), "keep", "pass", "pass")


@pytest.mark.parametrize("changed", [{"rules": 3}, {"variant": "standard", "rules": 2}])
def test_rules_from_a_later_release_are_not_guessed_at(changed):
    with pytest.raises(UnknownEvent, match="does not have"):
        GAMES.begin("id", created(**changed), 0)


def test_all_that_takes_a_position_from_a_version_1_game_keeps_its_rules(stack, ada, bob, tmp_path):
    black, white = (stack.sql("SELECT id FROM players WHERE name = %s", p.name) for p in (ada, bob))
    terms, id = created(black[0][0], white[0][0], rules=1), new_id()
    with Backend(Settings(stack.database_url, stack.redis_url, tmp_path)) as backend:
        backend.transact(lambda transaction: commands.create(transaction, id, terms))
    game = ok(bob.post(f"/games/{id}/accept"))
    for mover, move in [(bob, "keep"), (ada, "pass")]:
        game = ok(mover.send(game, move), 201)
    position = game["position"]
    assert position["rules"] == 1
    assert "pass" in bob.read(f"/games/{id}/legal-moves", max_length=1)["moves"]
    assert ok(bob.post("/analysis", position=position))["moves"][0] == {"move": "pass", "chance": 0}
    tried = ok(bob.post("/positions", position=position, move="pass"))
    assert (tried["winner"], tried["position"]["rules"]) == ("white", 1)
    refused(bob.post("/positions", position=position | {"rules": 2}, move="pass"), 422)
    assert ok(bob.send(game, "pass"), 201)["winner"] == "white"
