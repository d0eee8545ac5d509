"""Turning what a player asks for into a game's terms."""

import secrets
from typing import Literal, NotRequired, TypedDict

from wyps._engine.board import COLOURS, Colour
from wyps._services.core.backend import Transaction
from wyps._services.core.refusals import Invalid
from wyps._services.core.streams import Replayed
from wyps._services.games import commands, consent, decide
from wyps._services.games.events import TimeControl
from wyps._services.games.state import GAMES, Game
from wyps._services.lexicons import queries as lexicons
from wyps._services.players import queries as players


class Challenge(TypedDict):
    # A name, or None if anyone may accept.
    opponent: str | None
    colour: Colour | Literal["random"]
    variant: str
    size: int
    rated: bool
    clock: TimeControl | None
    vacation: bool
    exchange: bool
    lexicon: NotRequired[str]


def issue(transaction: Transaction, id: str, creator: str, asked: Challenge) -> Replayed[Game]:
    connection, variant, size = transaction.begin(), asked["variant"], asked["size"]
    opponent = players.named_in(connection, asked["opponent"])
    if opponent and players.is_erased(connection, opponent):
        raise Invalid("opponent: that account has been erased")
    # A request that is sent again must not be held to a limit that it has just reached itself.
    if existing := GAMES.find(connection, id):
        return existing
    consent.require_may_challenge(transaction, creator, opponent, rated=asked["rated"])
    colour = secrets.choice(COLOURS) if asked["colour"] == "random" else asked["colour"]
    black, white = (creator, opponent) if colour == "black" else (opponent, creator)
    terms = decide.create(
        variant,
        size,
        black,
        white,
        rated=asked["rated"],
        clock=asked["clock"],
        creator=creator,
        vacation=asked["vacation"],
        exchange=asked["exchange"],
        lexicon=lexicons.chosen(connection, variant, size, asked.get("lexicon")).digest,
    )
    return commands.create(transaction, id, terms)
