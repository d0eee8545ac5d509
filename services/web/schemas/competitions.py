"""The parts of the API that tournaments and leagues share."""

from typing import Any, get_args

from marshmallow import Schema, fields, validate

from wyps._engine.variants import VARIANTS
from wyps._services.competitions.tournaments.events import (
    DeadlineRule,
    TieBreak,
)
from wyps._services.web.http.fields import (
    Flag,
    PageQuery,
    Seconds,
    Time,
    Tuple,
    about,
    one_of,
    text,
)
from wyps._services.web.schemas.entry import EntryTermsSchema
from wyps._services.web.schemas.games import LONGEST_CLOCK
from wyps._services.web.schemas.players import player_name


def duration(least: int, **options: Any) -> Seconds:
    return Seconds(validate=validate.Range(least, LONGEST_CLOCK), **options)


class ActSchema(Schema):
    reason = text(1000, metadata=about("Shown in the public log."))


class ChangeOfTermsSchema(ActSchema):
    """A term that is null goes back to its default."""

    def on_bind_field(self, field_name: str, field_obj: fields.Field[Any]) -> None:
        if field_name not in ("name", "reason") and not isinstance(field_obj, Flag):
            field_obj.allow_none = True


class RulingSchema(Schema):
    reason = text(1000, required=True, metadata=about("Shown in the public log."))


class PlayTermsSchema(EntryTermsSchema):
    """What a league shares with a tournament, and can change."""

    name = text(100)
    starts_at = Time(allow_none=True, metadata=about("Null: when the director says."))
    first_move_within = duration(1, metadata=about("Or the game is forfeited."))
    tiebreaks = Tuple(one_of(get_args(TieBreak)), metadata=about("In order."))
    allow_bots = Flag(metadata=about("Whether accounts that are marked as bots can join."))


class HostSchema(Schema):
    club = text(
        64,
        allow_none=True,
        metadata=about("Its id. It is for that club's members, and the officers direct it."),
    )


class HouseBotsSchema(Schema):
    players = fields.List(
        player_name(), validate=validate.Length(max=20), metadata=about("House bots to enter.")
    )


class PlayerActSchema(ActSchema):
    player = player_name(required=True)


class RemovalSchema(RulingSchema):
    player = player_name(required=True)


class DirectorsSchema(ActSchema):
    players = fields.List(player_name(), required=True, validate=validate.Length(max=20))


class InvitationsSchema(ActSchema):
    players = fields.List(player_name(), required=True, validate=validate.Length(1, 100))


class StandingSchema(Schema):
    rank = fields.Integer(required=True)
    player = fields.String(required=True)
    points = fields.Integer(required=True)
    games = fields.Integer(metadata=about("Played, so without byes and forfeits."))
    ruled = fields.Integer(metadata=about("How many of their results were ruled."))
    tiebreaks = fields.Dict(fields.String(), fields.Float())
    decided_by = fields.String(allow_none=True, metadata=about("Null if the rank is shared."))


class CompetitionSummarySchema(Schema):
    """What a league's summary shares with a tournament's."""

    id = fields.String(required=True)
    reason = fields.String(allow_none=True, metadata=about("Why it was cancelled or ended early."))
    director = fields.String(required=True)
    co_directors = fields.List(fields.String())
    club_name = fields.String(allow_none=True)
    officers = fields.List(
        fields.String(),
        metadata=about("Of its club. They direct it in place of `director`, who created it."),
    )
    created_at = Time()
    deadline_rule = one_of(get_args(DeadlineRule))


class ChangeSchema(Schema):
    field = fields.String(required=True, metadata=about("A term, or `result`, `pairings`, etc."))
    label = fields.String(required=True, metadata=about("What the site calls that."))
    old = fields.String(required=True, metadata=about("In words."))
    new = fields.String(required=True)


class LogEntrySchema(Schema):
    version = fields.Integer(required=True)
    time = Time(required=True)
    type = fields.String(required=True)
    by = fields.String(required=True)
    what = fields.String(required=True)
    changes = fields.List(fields.Nested(ChangeSchema))
    reason = fields.String(required=True, allow_none=True)
    game = fields.String(allow_none=True)
    tournament = fields.String(metadata=about("In a series' log, the one that the act is about."))
    tournament_name = fields.String()
    as_moderator = fields.Boolean(metadata=about("Its author overruled the directors."))
    own_game = fields.Boolean(required=True, metadata=about("It touches a director's own game."))


class LogQuery(PageQuery):
    order = one_of(("oldest", "newest"), metadata=about("Which come first. Default: the oldest."))
    game = text(64, metadata=about("Only the acts on this game."))
    version = fields.Integer(metadata=about("Only the act with this version."))


class CompetitionsQuery(PageQuery):
    variant = one_of(VARIANTS)
    director = player_name()
    club = text(64, metadata=about("An id. Its members also get the unlisted ones."))
    player = player_name()
