"""Games as their rows hold them."""

from typing import Any, TypedDict

from wyps._engine.board import COLOURS, Colour
from wyps._services.core.projection import Projection
from wyps._services.games import declining, slow_seats
from wyps._services.games.clock import Clock
from wyps._services.games.events import DeclineCause, Hold
from wyps._services.games.state import GAMES, Game, Status


class ClockFields(TypedDict):
    initial: int
    increment: int
    cap: int | None
    black: int
    white: int
    running_since: int | None
    starts_at: int | None
    held_by: list[Hold]


class Declined(TypedDict):
    cause: DeclineCause
    text: str


class GameFields(TypedDict):
    """Times and durations are in milliseconds."""

    id: str
    status: Status
    variant: str
    size: int
    rated: bool
    black: str | None
    white: str | None
    creator: str | None
    tournament: str | None
    ladder: bool
    ply: int
    moves: list[str]
    # As `Position.to_json` writes it.
    position: dict[str, Any]
    atari: Colour | None
    lexicon: str
    clock: ClockFields | None
    first_move_within: int | None
    vacation: bool
    winner: Colour | None
    reason: str | None
    declined: Declined | None
    commitment: str | None
    seed: str | None
    created_at: int
    started_at: int | None
    ended_at: int | None
    over_the_board: bool
    reports: dict[Colour, Colour]


def describe(game: Game) -> GameFields:
    return {
        "id": game.id,
        "status": game.status,
        "variant": game.terms.variant,
        "size": game.terms.size,
        "rated": game.terms.rated,
        "black": game.black,
        "white": game.white,
        "creator": game.terms.creator,
        "tournament": game.terms.tournament,
        "ladder": game.terms.ladder,
        "ply": game.ply,
        "moves": list(game.moves),
        "position": game.position.to_json(),
        "atari": game.position.atari if game.status == "playing" else None,
        "lexicon": game.terms.lexicon,
        "clock": _clock_fields(game.clock) if game.clock else None,
        "first_move_within": game.terms.first_move_within,
        "vacation": game.allows_vacation,
        "winner": game.winner,
        "reason": game.reason,
        "declined": _declined(game.decline_cause) if game.decline_cause else None,
        "commitment": game.commitment,
        "seed": game.seed,
        "created_at": game.created_at,
        "started_at": game.started_at,
        "ended_at": game.ended_at,
        "over_the_board": game.over_the_board,
        "reports": {colour: said for colour in COLOURS if (said := game.report_of(colour))},
    }


def _declined(cause: DeclineCause) -> Declined:
    return {"cause": cause, "text": declining.SENTENCES[cause]}


def _clock_fields(clock: Clock) -> ClockFields:
    return {
        "initial": clock.control.initial,
        "increment": clock.control.increment,
        "cap": clock.control.cap,
        "black": clock.black,
        "white": clock.white,
        "running_since": clock.running_since,
        "starts_at": clock.starts_at or None,
        "held_by": sorted(clock.holds),
    }


def _columns(game: Game) -> dict[str, object]:
    return {
        "created": game.created_at,
        "status": game.status,
        "variant": game.terms.variant,
        "size": game.terms.size,
        "black": game.black,
        "white": game.white,
        "to_move": game.player_to_move,
        "is_open": game.is_open,
        "tournament": game.terms.tournament,
        "winner": game.winner,
    }


PROJECTION = Projection(
    GAMES,
    "games",
    lambda game: dict(describe(game)),
    _columns,
    shape=2,
    side_tables=[slow_seats.TABLE],
)
