"""Games as the API reads and writes them."""

import re
from contextlib import suppress
from datetime import date
from typing import Any, get_args

import msgspec
from marshmallow import EXCLUDE, Schema, ValidationError, fields, post_load, validate

from wyps._engine.board import COLOURS
from wyps._engine.variants import VARIANTS
from wyps._services.games.events import DeclineCause, Hold, TimeControl
from wyps._services.games.queries import GameView
from wyps._services.games.state import Status
from wyps._services.web.http.fields import (
    SIZES,
    Flag,
    PageQuery,
    Seconds,
    Time,
    about,
    colour,
    one_of,
    whole_number,
)
from wyps._services.web.http.quick_schema import QuickSchema
from wyps._services.web.schemas.players import player_name

LONGEST_CLOCK = 366 * 24 * 3600
LARGEST_PLY = 100_000


class TimeControlSchema(Schema):
    initial = Seconds(required=True, validate=validate.Range(1, LONGEST_CLOCK))
    increment = Seconds(load_default=0, validate=validate.Range(0, LONGEST_CLOCK))
    cap = Seconds(
        allow_none=True,
        validate=validate.Range(1, LONGEST_CLOCK),
        metadata=about("The most that a player can have."),
    )

    @post_load
    def as_time_control(self, given: dict[str, Any], **_: Any) -> TimeControl:
        control = TimeControl(**given)
        if control.cap is not None and control.cap < control.initial:
            raise ValidationError("must not be less than the initial time", "cap")
        return control


class ClockSchema(TimeControlSchema):
    black = Seconds(required=True, metadata=about("Seconds left, as of `running_since`."))
    white = Seconds(required=True)
    running_since = Time(allow_none=True, metadata=about("Null while no clock runs."))
    starts_at = Time(
        allow_none=True,
        metadata=about("The end of a tournament game's countdown. No clock runs before it."),
    )
    held_by = fields.List(
        one_of(get_args(Hold)), metadata=about("The director, or a colour that is on vacation.")
    )


class BoardChoiceSchema(Schema):
    variant = one_of(VARIANTS, required=True)
    size = fields.Integer(required=True, strict=True, validate=validate.OneOf(SIZES))
    rated = Flag(load_default=True)
    vacation = Flag(load_default=True, metadata=about("Whether vacation stops a slow clock."))
    exchange = Flag(load_default=True, metadata=about("False takes that move out of `modern`."))
    lexicon = fields.String(
        validate=validate.Length(1, 64),
        metadata=about("A word list's name or hash. Default: the server's. Shown as its hash."),
    )


class NewGameSchema(BoardChoiceSchema):
    opponent = player_name(
        load_default=None,
        metadata=about("Leave it out for an open challenge.", example="bot-novice"),
    )
    colour = one_of((*COLOURS, "random"), load_default="random", metadata=about("The caller's."))
    clock = fields.Nested(TimeControlSchema, load_default=None)


class MoveSchema(Schema):
    move = fields.String(
        required=True, validate=validate.Length(max=2000), metadata={"example": "CAT:a3-b3*-b4"}
    )
    ply = whole_number(
        0, LARGEST_PLY, required=True, metadata=about("The game's `ply` that the player saw.")
    )


class PositionSchema(Schema):
    variant = one_of(VARIANTS, required=True)
    size = fields.Integer(required=True)
    black = fields.Dict(fields.String(), fields.String(), required=True)
    white = fields.Dict(fields.String(), fields.String(), required=True)
    to_move = colour(required=True)
    rack = fields.String()
    pool = fields.String()
    racks = fields.Dict(colour(), fields.String(), metadata=about("In `modern`: one a player."))
    idle = fields.List(
        one_of(("pass", "exchange")), metadata=about("In `modern`: since the last stone was laid.")
    )
    exchange = fields.Boolean(metadata=about("False in a `modern` game without that move."))
    rules = fields.Integer(
        metadata=about("The version of the variant's rules. Left out if it is the newest.")
    )


class DeclineSchema(Schema):
    class Meta:
        # Programs that were written when this route read no body may send one.
        unknown = EXCLUDE

    cause = one_of(get_args(DeclineCause), load_default=None)


class DeclinedSchema(Schema):
    cause = one_of(get_args(DeclineCause), required=True)
    text = fields.String(required=True, metadata=about("The same, as a sentence."))


class GameSchema(QuickSchema):
    id = fields.String(required=True)
    version = fields.Integer(required=True, metadata=about("How many events the game has."))
    status = one_of(get_args(Status), required=True)
    variant = one_of(VARIANTS, required=True)
    size = fields.Integer(required=True)
    rated = fields.Boolean(required=True)
    black = fields.String(
        required=True, allow_none=True, metadata=about("Null if the seat is open.")
    )
    white = fields.String(required=True, allow_none=True)
    creator = fields.String(allow_none=True)
    tournament = fields.String(allow_none=True)
    ladder = fields.Boolean(metadata=about("Paired by the bots' ladder."))
    ply = fields.Integer(required=True, metadata=about("How many moves have been made."))
    moves = fields.List(fields.String(), required=True)
    position = fields.Nested(PositionSchema, required=True)
    atari = colour(
        allow_none=True, metadata=about("Who wins unless the next move breaks their connection.")
    )
    lexicon = fields.String(metadata=about("The hash of the word list and its stones."))
    clock = fields.Nested(ClockSchema, allow_none=True)
    first_move_within = Seconds(allow_none=True)
    vacation = fields.Boolean(metadata=about("Whether vacation stops this game's clocks."))
    winner = colour(required=True, allow_none=True)
    reason = fields.String(required=True, allow_none=True, metadata=about("Why the game ended."))
    declined = fields.Nested(
        DeclinedSchema, allow_none=True, metadata=about("Why, if the invited player said.")
    )
    commitment = fields.String(allow_none=True, metadata=about("The SHA-256 of the seed."))
    seed = fields.String(
        required=True,
        allow_none=True,
        metadata=about("The bag's, in hex, once the game has ended."),
    )
    created_at = Time()
    started_at = Time(allow_none=True)
    ended_at = Time(allow_none=True)
    over_the_board = fields.Boolean(metadata=about("Played at a real board, so it takes no moves."))
    reports = fields.Dict(
        colour(), colour(), metadata=about("At a real board: the winner, as each player has it.")
    )


_GAME_SCHEMA = GameSchema()


def as_api_shows(game: GameView) -> dict[str, Any]:
    """For a game that goes out by another way than a route's answer: in a stream, or a page."""
    return dict(_GAME_SCHEMA.dump(game))


def as_json(game: GameView) -> str:
    return msgspec.json.encode(as_api_shows(game)).decode()


class ReceiptSchema(Schema):
    stream = fields.String(required=True)
    version = fields.Integer(required=True)
    hash = fields.String(required=True)
    key_id = fields.String(required=True)
    signature = fields.String(required=True)


class GameWithReceiptSchema(GameSchema):
    receipt = fields.Nested(ReceiptSchema, required=True)


class PlayedMoveSchema(Schema):
    ply = fields.Integer(required=True, metadata=about("The game's `ply` after it."))
    colour = colour(required=True)
    move = fields.String(required=True)
    time = Time(required=True, metadata=about("When it arrived."))
    spent = Seconds(required=True, metadata=about("As charged; with no clock, as it took."))
    left = Seconds(required=True, allow_none=True, metadata=about("On the mover's clock."))
    rack = fields.String(required=True, metadata=about("Before the move."))
    placed = fields.Dict(fields.String(), fields.String(), required=True)
    turned = fields.List(fields.String(), required=True)
    drawn = fields.String(required=True, metadata=about("From the bag, after the move."))
    effort = fields.Integer(
        allow_none=True,
        metadata=about("The positions that a house bot valued; null for anyone else."),
    )


class PlayedMovesSchema(Schema):
    items = fields.List(fields.Nested(PlayedMoveSchema), required=True)


class PlyQuery(Schema):
    ply = fields.Integer(
        validate=validate.Range(0, LARGEST_PLY),
        metadata=about("Show the game after this many moves."),
    )


class DayOrTime(Time):
    """A day, in UTC, stands for its first moment or for its last."""

    def __init__(self, time_of_day: str, **options: Any) -> None:
        super().__init__(**options)
        self._time_of_day = time_of_day

    def _deserialize(self, value: Any, attr: str | None, data: Any, **_: Any) -> int:
        with suppress(ValueError):
            value = f"{date.fromisoformat(value)}T{self._time_of_day}Z"
        # An offset's plus sign, written into an address as it is, arrives as a space.
        return super()._deserialize(re.sub(r" (?=\d\d:\d\d$)", "+", value), attr, data)


class HistoryQuery(Schema):
    opponent = player_name(metadata=about("Of `player`."))
    result = one_of(("won", "lost", "none"), metadata=about("For `player`."))
    variant = one_of(VARIANTS)
    since = DayOrTime("00:00:00", metadata=about("Created then or later. A date will do."))
    until = DayOrTime("23:59:59.999", metadata=about("Created then or earlier. A date will do."))


class GamesQuery(PageQuery, HistoryQuery):
    player = player_name()
    to_move = player_name(metadata=about("Games in which it is this player's turn."))
    status = one_of(get_args(Status))
    size = fields.Integer(validate=validate.OneOf(SIZES))
    tournament = fields.String()
    open = fields.Boolean(metadata=about("Challenges that anyone may accept."))
