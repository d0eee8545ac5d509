"""Sections, playoffs and championships as the API reads and writes them."""

from typing import Any, get_args

from marshmallow import Schema, fields, post_dump, post_load, validate

from wyps._services.competitions.tournaments.stages.events import Qualifier
from wyps._services.competitions.tournaments.stages.rules import (
    LARGEST_ENTRY_LIST,
    MOST_SECTIONS,
    MOST_SOURCES,
)
from wyps._services.competitions.tournaments.stages.views import Role
from wyps._services.competitions.tournaments.state import Status
from wyps._services.core.ids import ID_PATTERN
from wyps._services.web.http.fields import Flag, Time, Tuple, about, one_of, text, whole_number
from wyps._services.web.schemas.competitions import PlayerActSchema, duration


def tournament_id(**options: Any) -> fields.String:
    is_an_id = validate.Regexp(f"^{ID_PATTERN}$", error="this is not the id of a tournament")
    return fields.String(validate=[validate.Length(max=12), is_an_id], **options)


class QualifierSchema(Schema):
    tournament = tournament_id(required=True, metadata=about("One that you direct."))
    top = whole_number(1, LARGEST_ENTRY_LIST, required=True)
    section = whole_number(
        1, MOST_SECTIONS, allow_none=True, metadata=about("Of an entry list. Default: each one.")
    )

    @post_load
    def as_term(self, given: dict[str, Any], **_: Any) -> Qualifier:
        return Qualifier(**given)

    @post_dump
    def as_it_was_given(self, shown: dict[str, Any], **_: Any) -> dict[str, Any]:
        return {name: value for name, value in shown.items() if value is not None}


class SectionTermSchema(Schema):
    name = text(40, required=True)
    min_rating = whole_number(
        0, 4000, allow_none=True, metadata=about("For all but the last. With none, equal parts.")
    )


class PlayoffTermsSchema(Schema):
    third_place = Flag(metadata=about("In a knockout, the losing semi-finalists play for it."))
    start_by_hand = Flag(metadata=about("A playoff waits until a director starts it."))


class StageTermsSchema(PlayoffTermsSchema):
    qualifiers = Tuple(
        fields.Nested(QualifierSchema),
        validate=validate.Length(max=MOST_SOURCES),
        metadata=about("It takes its field and seeding from these, and starts when they end."),
    )
    sections = Tuple(
        fields.Nested(SectionTermSchema),
        validate=validate.Length(max=MOST_SECTIONS),
        metadata=about("It is an entry list, which splits into these. The strongest first."),
    )


class NewPlayoffSchema(PlayoffTermsSchema):
    top = whole_number(1, LARGEST_ENTRY_LIST, required=True, metadata=about("Of each section."))
    together = Flag(metadata=about("One playoff for all the sections, and not one for each."))
    best_of = whole_number(1, 15)
    rest = duration(0, metadata=about("After its source, and between its own rounds."))
    starts_at = Time(allow_none=True)


class StageSummarySchema(Schema):
    championship = fields.String(allow_none=True, metadata=about("The id of the one it is in."))
    championship_name = fields.String(allow_none=True)
    entry_list = fields.String(allow_none=True, metadata=about("If it is a section."))
    playoffs = fields.List(fields.String(), metadata=about("Those that take players from it."))


class SectionMoveSchema(PlayerActSchema):
    section = whole_number(
        1, MOST_SECTIONS, required=True, allow_none=True, metadata=about("Null: by rating again.")
    )


class StageSchema(Schema):
    tournament = fields.String(required=True)
    name = fields.String(required=True)
    role = one_of(get_args(Role), required=True)
    format = fields.String(required=True)
    status = one_of(get_args(Status), required=True)
    players = fields.Integer(required=True)
    playoffs = fields.List(fields.String())
    is_extra = fields.Boolean(
        metadata=about("An older playoff is from the same tables, so this gives no trophies.")
    )


class ChampionshipPlaceSchema(Schema):
    rank = fields.Integer(required=True)
    player = fields.String(required=True)
    tournament = fields.String(required=True, metadata=about("The last stage that they reached."))
    games = fields.Integer(metadata=about("Played, in all stages."))
    removed = fields.Boolean(metadata=about("From that stage, by a director or a moderator."))
    has_trophy = fields.Boolean()


class TitleSchema(Schema):
    tournament = fields.String(required=True, metadata=about("The stage that decides it."))
    name = fields.String(required=True)
    status = one_of(get_args(Status), required=True)
    podium = fields.List(fields.String(), required=True)
    ranking = fields.List(fields.Nested(ChampionshipPlaceSchema), required=True)


class ChampionshipSchema(Schema):
    id = fields.String(required=True, metadata=about("That of its first tournament."))
    name = fields.String(required=True)
    status = one_of(get_args(Status), required=True)
    players = fields.Integer(required=True)
    stages = fields.List(fields.Nested(StageSchema), required=True)
    titles = fields.List(
        fields.Nested(TitleSchema),
        required=True,
        metadata=about("One, unless several sections or playoffs each have their own winner."),
    )


class QualifyingSourceSchema(Schema):
    tournament = fields.String(required=True)
    name = fields.String(required=True)
    status = one_of(get_args(Status), required=True)
    top = fields.Integer(required=True)


class QualifiedSchema(Schema):
    seed = fields.Integer(required=True)
    player = fields.String(required=True)
    tournament = fields.String(required=True, metadata=about("Where they qualify."))
    rank = fields.Integer(required=True, metadata=about("In that tournament."))


class PassedOverSchema(Schema):
    player = fields.String(required=True)
    cause = fields.String(required=True, metadata=about("How they left, or `unavailable`."))


class PlayoffFieldSchema(Schema):
    settled = fields.Boolean(required=True, metadata=about("False while it is a forecast."))
    ready = fields.Boolean(required=True, metadata=about("All its sources have ended."))
    starts_at = Time(allow_none=True, metadata=about("If it is ready, and waits for a time."))
    corrected_since = fields.Boolean(metadata=about("Today's tables would give other players."))
    sources = fields.List(fields.Nested(QualifyingSourceSchema), required=True)
    field = fields.List(fields.Nested(QualifiedSchema), required=True)
    passed_over = fields.List(fields.Nested(PassedOverSchema), metadata=about("Above the cut."))
    declined = fields.List(fields.Nested(PassedOverSchema), metadata=about("Wherever they are."))


class SectionPlayerSchema(Schema):
    name = fields.String(required=True)
    rating = fields.Integer(required=True)
    moved = fields.Boolean(metadata=about("A director chose their section."))


class SectionSchema(SectionTermSchema):
    number = fields.Integer(required=True)
    tournament = fields.String(allow_none=True, metadata=about("Null until it is formed."))
    merged_into = fields.Integer(allow_none=True, metadata=about("If it has too few players."))
    players = fields.List(fields.Nested(SectionPlayerSchema), required=True)


class SplitSchema(Schema):
    settled = fields.Boolean(required=True, metadata=about("False while it is a preview."))
    sections = fields.List(fields.Nested(SectionSchema), required=True)
