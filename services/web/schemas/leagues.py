"""Leagues as the API reads and writes them."""

from typing import get_args

from marshmallow import Schema, fields, validate

from wyps._services.competitions.leagues.decide import MOST_MEMBERS
from wyps._services.competitions.leagues.events import LeavingCause
from wyps._services.competitions.leagues.state import Status
from wyps._services.competitions.tournaments.events import DeadlineRule
from wyps._services.web.http.fields import Flag, Time, about, one_of, text, whole_number
from wyps._services.web.schemas.competitions import (
    ActSchema,
    ChangeOfTermsSchema,
    CompetitionsQuery,
    CompetitionSummarySchema,
    HostSchema,
    HouseBotsSchema,
    PlayTermsSchema,
    StandingSchema,
    duration,
)
from wyps._services.web.schemas.games import BoardChoiceSchema, TimeControlSchema
from wyps._services.web.schemas.players import player_name

MOST_SEASONS = 9999


class ChangeableLeagueTermsSchema(PlayTermsSchema):
    group_size = whole_number(3, 40, metadata=about("Players in a division."))
    up = whole_number(0, 20, metadata=about("Promoted from each division."))
    down = whole_number(0, 20, metadata=about("Relegated from each division."))
    branching = whole_number(1, 4, metadata=about("Divisions below each division."))
    cycles = whole_number(1, 10)
    all_at_once = Flag()
    season_length = duration(1, metadata=about("From a season's start to its deadline."))
    season_break = duration(0, metadata=about("From a season's end to the next one's start."))
    deadline_rule = one_of(get_args(DeadlineRule))


class LeagueChangeSchema(ChangeableLeagueTermsSchema, ChangeOfTermsSchema):
    seasons = whole_number(1, MOST_SEASONS, allow_none=True, metadata=about("Null: no end."))


class LeagueTermsSchema(HostSchema, BoardChoiceSchema, ChangeableLeagueTermsSchema):
    name = text(100, required=True)
    clock = fields.Nested(TimeControlSchema, allow_none=True)
    over_the_board = Flag(metadata=about("At real boards: nothing is timed, results are reported."))


class NewLeagueSchema(LeagueTermsSchema, HouseBotsSchema):
    seasons = whole_number(1, MOST_SEASONS, allow_none=True, metadata=about("Default: no end."))


class LeavingSchema(Schema):
    after_season = Flag(load_default=False, metadata=about("Play this season's games out."))


class SeedingSchema(ActSchema):
    players = fields.List(
        player_name(),
        required=True,
        validate=validate.Length(max=MOST_MEMBERS),
        metadata=about("Best first. Those left out follow by rating."),
    )


class SeasonStartSchema(ActSchema):
    season = whole_number(1, MOST_SEASONS, load_default=1)


class MemberSchema(Schema):
    name = fields.String(required=True)
    rating = fields.Integer(required=True)
    confirmed = fields.Boolean(required=True)


class FormerMemberSchema(Schema):
    name = fields.String(required=True)
    cause = one_of(get_args(LeavingCause), required=True)


class DivisionSchema(Schema):
    name = fields.String(required=True)
    level = fields.Integer(required=True)
    tournament = fields.String(required=True)
    players = fields.List(fields.String(), required=True)
    standings = fields.List(fields.Nested(StandingSchema), metadata=about("For the latest season."))


class SeasonSchema(Schema):
    number = fields.Integer(required=True)
    started_at = Time(required=True)
    deadline = Time(required=True)
    ended_at = Time(allow_none=True)
    divisions = fields.List(fields.Nested(DivisionSchema), required=True)


class LeagueSummarySchema(CompetitionSummarySchema, LeagueTermsSchema):
    status = one_of(get_args(Status), required=True)
    season = fields.Integer(metadata=about("How many have started."))
    planned_seasons = fields.Integer(allow_none=True)
    players = fields.Integer()


class LeagueSchema(LeagueSummarySchema):
    version = fields.Integer(required=True)
    next_season_at = Time(allow_none=True)
    members = fields.List(fields.Nested(MemberSchema), required=True)
    former_members = fields.List(fields.Nested(FormerMemberSchema), required=True)
    seeding = fields.List(fields.String())
    seasons = fields.List(fields.Nested(SeasonSchema), required=True)


class SeasonQuery(Schema):
    season = fields.Integer(
        validate=validate.Range(1, MOST_SEASONS), metadata=about("Default: the latest.")
    )


class PlacementSchema(Schema):
    season = fields.Integer(required=True)
    settled = fields.Boolean(required=True, metadata=about("False: as things stand now."))
    up = fields.List(fields.String(), required=True)
    down = fields.List(fields.String(), required=True)
    left_out = fields.List(
        fields.String(), required=True, metadata=about("Who would be dropped as idle.")
    )


class LeaguesQuery(CompetitionsQuery):
    status = one_of(get_args(Status))
