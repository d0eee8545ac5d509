"""A moderator's ruling on a game outside a tournament. The event names its author and reason."""

from dataclasses import replace
from typing import TypedDict

from wyps._engine.board import Colour
from wyps._events import store
from wyps._events.connection import Connection
from wyps._services.core import texts
from wyps._services.core.backend import Transaction
from wyps._services.games import decide
from wyps._services.games.changes import change
from wyps._services.games.decide import Moment
from wyps._services.games.events import GameEnded, GameFact, GameRuled, ModeratorsAct
from wyps._services.games.state import GAMES, Game
from wyps._services.players import queries as players


class Ruling(TypedDict):
    by: str
    reason: str
    time: int


def after_ruling(
    game: Game, act: ModeratorsAct, winner: Colour | None, reason: str, moment: Moment
) -> list[GameFact]:
    facts = decide.rule(game, winner, reason, moment)
    return [replace(fact, act=act) for fact in facts if isinstance(fact, GameEnded | GameRuled)]


def rule(
    transaction: Transaction, id: str, act: ModeratorsAct, winner: Colour | None, reason: str
) -> None:
    change(transaction, id, lambda game, now: after_ruling(game, act, winner, reason, now))


def standing(connection: Connection, id: str) -> Ruling | None:
    """The moderator's ruling that gave the game its result, if one did."""
    (last,) = store.latest(connection, GAMES.stream(id), None, 1)
    fact = GAMES.fact(last)
    if not (isinstance(fact, GameEnded | GameRuled) and fact.act):
        return None
    reason = texts.read(connection, [fact.act.reason]).get(fact.act.reason, "")
    return Ruling(by=players.name_of(connection, fact.act.by), reason=reason, time=last.time)
