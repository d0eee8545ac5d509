"""Series as the API reads and writes them."""

import re
from typing import Any, get_args

from marshmallow import Schema, fields, validate

from wyps._services.competitions.series.decide import HEAVIEST
from wyps._services.competitions.series.events import Sharing
from wyps._services.competitions.series.state import Status
from wyps._services.core.ids import ID_PATTERN
from wyps._services.web.http.fields import (
    Flag,
    PageQuery,
    Time,
    Tuple,
    about,
    one_of,
    text,
    whole_number,
)
from wyps._services.web.schemas.competitions import ActSchema, ChangeOfTermsSchema
from wyps._services.web.schemas.entry import LONGEST_DESCRIPTION
from wyps._services.web.schemas.players import player_name

MOST_POINTS = 10_000


class TournamentId(fields.String):
    """An id, or the address of that tournament's page, which is what an organiser has at hand."""

    def __init__(self, **options: Any) -> None:
        super().__init__(validate=validate.Length(1, 300), **options)

    def _deserialize(self, value: Any, attr: str | None, data: Any, **options: Any) -> str:
        given: str = super()._deserialize(value, attr, data, **options)
        address = re.search(f"/tournaments/({ID_PATTERN})", given)
        return address[1] if address else given.strip()


class SeriesTermsSchema(Schema):
    name = text(100)
    description = text(LONGEST_DESCRIPTION, allow_none=True, metadata=about("Plain text."))
    unlisted = Flag(metadata=about("Left out of lists, profiles and its tournaments' pages."))
    points = Tuple(
        whole_number(0, MOST_POINTS),
        validate=validate.Length(1, 256),
        metadata=about("For the first place, the second and so on. Default: 25, 18, 15 … 1."),
    )
    further_points = whole_number(0, MOST_POINTS, metadata=about("For each place after those."))
    best = whole_number(
        1, 1000, allow_none=True, metadata=about("How many of a player's results count. Null: all.")
    )
    shared_places = one_of(
        get_args(Sharing),
        metadata=about("`split` the points of the places covered, or give each the `full` points."),
    )
    count_house_bots = Flag(metadata=about("By default house bots take no place."))
    until = Time(
        allow_none=True,
        metadata=about("No later edition joins. It finishes then, once its tournaments have."),
    )


class NewSeriesSchema(SeriesTermsSchema):
    name = text(100, required=True)
    club = text(64, allow_none=True, metadata=about("Its id. The officers direct the series."))
    tournaments = fields.List(
        TournamentId(), validate=validate.Length(max=20), metadata=about("Its first ones, by id.")
    )
    follow = TournamentId(metadata=about("A recurring tournament: this edition and later ones."))


class SeriesChangeSchema(ChangeOfTermsSchema, SeriesTermsSchema):
    pass


class SeriesTournamentActSchema(ActSchema):
    tournament = TournamentId(required=True)


class SeriesAdditionSchema(SeriesTournamentActSchema):
    weight = whole_number(1, HEAVIEST, metadata=about("Its points are multiplied by this."))
    follow = Flag(metadata=about("Add its later editions too, now and as they come."))


class EndorsementSchema(SeriesTournamentActSchema):
    endorsed = Flag(load_default=True)


class SeriesSummarySchema(SeriesTermsSchema):
    id = fields.String(required=True)
    status = one_of(get_args(Status), required=True)
    reason = fields.String(allow_none=True, metadata=about("What a director said in ending it."))
    director = fields.String(required=True)
    co_directors = fields.List(fields.String())
    club = fields.String(allow_none=True)
    club_name = fields.String(allow_none=True)
    officers = fields.List(fields.String(), metadata=about("They direct in place of `director`."))
    created_at = Time()
    finished_at = Time(allow_none=True)
    players = fields.Integer()
    tournament_count = fields.Integer()
    finished_count = fields.Integer()
    endorsed = fields.Boolean(
        metadata=about("By every tournament that has counted. Only then does it give trophies.")
    )


class SeriesTournamentSchema(Schema):
    id = fields.String(required=True)
    name = fields.String(required=True)
    status = fields.String(required=True, metadata=about("Only a `finished` one gives points."))
    date = Time(metadata=about("Its `starts_at`, or else when it was created."))
    director = fields.String()
    players = fields.Integer(metadata=about("How many took a place."))
    weight = fields.Integer()
    endorsed = fields.Boolean(metadata=about("By one of its directors, so its page links here."))
    imported = fields.Boolean()


class FollowedSchema(Schema):
    id = fields.String(required=True, metadata=about("The latest edition that has been taken in."))
    name = fields.String(required=True)


class SeriesResultSchema(Schema):
    tournament = fields.String(required=True)
    place = fields.Integer(required=True, metadata=about("Among those whom the series counts."))
    points = fields.Float(required=True)
    counts = fields.Boolean(required=True, metadata=about("False if it is dropped."))


class SeriesStandingSchema(Schema):
    rank = fields.Integer(required=True)
    player = fields.String(required=True)
    points = fields.Float(required=True)
    results = fields.List(fields.Nested(SeriesResultSchema), required=True)


class _AsItIs(fields.List[Any]):
    """Its items are plain JSON already, and there may be tens of thousands."""

    def _serialize(self, value: Any, attr: str | None, obj: Any, **_: Any) -> Any:
        return value


class SeriesSchema(SeriesSummarySchema):
    version = fields.Integer(required=True)
    tournaments = fields.List(fields.Nested(SeriesTournamentSchema), metadata=about("By date."))
    following = fields.List(fields.Nested(FollowedSchema))
    left_out = fields.List(fields.String(), metadata=about("Players who take no place."))
    standings = _AsItIs(fields.Nested(SeriesStandingSchema), required=True)
    podium = fields.List(fields.String(), metadata=about("Empty until it has finished."))


class SeriesTrophySchema(Schema):
    series = fields.String(required=True)
    name = fields.String(required=True)
    rank = fields.Integer(required=True)
    players = fields.Integer(required=True, metadata=about("How many are in its table."))
    created_at = Time(required=True, metadata=about("Of the series."))
    imported_by = fields.String(allow_none=True, metadata=about("If it counts imported results."))


class SeriesQuery(PageQuery):
    status = one_of(get_args(Status))
    director = player_name()
    club = text(64)
    tournament = TournamentId(metadata=about("Those that this one is in, and has endorsed."))
