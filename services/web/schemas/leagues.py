"""Leagues as the API reads and writes them."""

from typing import get_args

from marshmallow import Schema, fields, validate

from wyps._services.competitions.leagues.decide import MOST_MEMBERS
from wyps._services.competitions.leagues.events import LeavingCause
from wyps._services.competitions.leagues.state import Status
from wyps._services.competitions.leagues.timetable import MOST_WEEKS, WEEKDAYS
from wyps._services.competitions.tournaments.events import DeadlineRule
from wyps._services.web.http.fields import (
    Flag,
    Time,
    Tuple,
    about,
    colour,
    one_of,
    text,
    whole_number,
)
from wyps._services.web.schemas import teams as team_schemas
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
# Ten cycles of a division of 41.
MOST_ROUNDS = 410


class ChangeableLeagueTermsSchema(PlayTermsSchema):
    group_size = whole_number(3, 40, metadata=about("Players, or teams, in a division."))
    up = whole_number(0, 20, metadata=about("Promoted from each division."))
    down = whole_number(0, 20, metadata=about("Relegated from each division."))
    branching = whole_number(1, 4, metadata=about("Divisions below each division."))
    cycles = whole_number(1, 10)
    all_at_once = Flag()
    season_length = duration(1, metadata=about("From a season's start to its deadline."))
    season_break = duration(0, metadata=about("From a season's end to the next one's start."))
    deadline_rule = one_of(get_args(DeadlineRule))
    approval = Flag(metadata=about("A director admits each entry."))
    round_days = Tuple(
        one_of(WEEKDAYS),
        validate=validate.Length(max=len(WEEKDAYS)),
        metadata=about("In every season, a round starts on each of these days."),
    )
    round_time = fields.String(
        validate=[
            validate.Length(max=5),
            validate.Regexp(r"^([01][0-9]|2[0-3]):[0-5][0-9]$", error="write it as in 19:00"),
        ],
        metadata=about("On `round_days`, by the clocks of `timezone`. Default: 19:00."),
    )
    round_weeks = whole_number(1, MOST_WEEKS, metadata=about("2 plays in every other week."))
    timezone = text(64, metadata=about("An IANA name. Default: UTC."))
    round_starts = Tuple(
        Time(allow_none=True),
        validate=validate.Length(max=MOST_ROUNDS),
        metadata=about("The dates of the season that is being played, or else of the next."),
    )


class LeagueChangeSchema(ChangeableLeagueTermsSchema, ChangeOfTermsSchema):
    seasons = whole_number(1, MOST_SEASONS, allow_none=True, metadata=about("Null: no end."))


class LeagueTermsSchema(HostSchema, BoardChoiceSchema, ChangeableLeagueTermsSchema):
    name = text(100, required=True)
    clock = fields.Nested(TimeControlSchema, allow_none=True)
    boards = team_schemas.boards()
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
        metadata=about("Best first. Those left out follow by rating. A team goes by any player."),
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
    teams = fields.List(fields.String(), metadata=about("Their ids."))
    team_standings = team_schemas.team_standings()


class SeasonSchema(Schema):
    number = fields.Integer(required=True)
    started_at = Time(required=True)
    deadline = Time(required=True)
    ended_at = Time(allow_none=True)
    round_starts = fields.List(Time(allow_none=True), metadata=about("Its timetable, if any."))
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
    pending = fields.List(fields.Nested(MemberSchema), metadata=about("They await approval."))
    invited = fields.List(fields.String(), metadata=about("They are invited, and are not in it."))
    former_members = fields.List(fields.Nested(FormerMemberSchema), required=True)
    seeding = fields.List(fields.String())
    teams = fields.List(fields.Nested(team_schemas.TeamSchema))
    seasons = fields.List(fields.Nested(SeasonSchema), required=True)


class SeasonQuery(Schema):
    season = fields.Integer(
        validate=validate.Range(1, MOST_SEASONS), metadata=about("Default: the latest.")
    )


class FixturesQuery(Schema):
    season = fields.Integer(
        validate=validate.Range(1, MOST_SEASONS),
        metadata=about("Default: the one that is being played, or else the next."),
    )
    division = text(16, metadata=about("Its `name`. Default: the top one."))


class FixtureSchema(Schema):
    black = fields.String(required=True)
    white = fields.String(required=True, allow_none=True, metadata=about("Null for a bye."))
    game = fields.String(required=True, allow_none=True, metadata=about("Null until it starts."))
    winner = colour(required=True, allow_none=True)
    reason = fields.String(required=True, allow_none=True, metadata=about("Null until it ends."))


class FixtureRoundSchema(Schema):
    round = fields.Integer(required=True)
    starts_at = Time(allow_none=True, metadata=about("Null: when the round before has ended."))
    started_at = Time(allow_none=True)
    pairings = fields.List(fields.Nested(FixtureSchema), required=True)
    matches = fields.List(fields.Nested(team_schemas.TeamMatchSchema), metadata=about("Of teams."))


class FixturesSchema(Schema):
    season = fields.Integer(required=True)
    division = fields.String(allow_none=True, metadata=about("Null before the season starts."))
    tournament = fields.String(allow_none=True)
    rounds = fields.List(fields.Nested(FixtureRoundSchema), required=True)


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
