"""Tournaments as the API reads and writes them."""

from typing import Any, get_args

from marshmallow import Schema, ValidationError, fields, validate, validates_schema

from wyps._services.competitions.tournaments.events import (
    Format,
    LeavingCause,
    Period,
)
from wyps._services.competitions.tournaments.formats.catalogue import FORMATS
from wyps._services.competitions.tournaments.state import Status
from wyps._services.competitions.tournaments.views import Presence
from wyps._services.web.http.fields import (
    Flag,
    Seconds,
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
    RulingSchema,
    StandingSchema,
    duration,
)
from wyps._services.web.schemas.games import BoardChoiceSchema, TimeControlSchema
from wyps._services.web.schemas.players import player_name
from wyps._services.web.schemas.stages import (
    NewPlayoffSchema,
    StageSummarySchema,
    StageTermsSchema,
    tournament_id,
)

MOST_ROUNDS = 99
LONGEST_COUNTDOWN = 3600
LONGEST_ARENA = 7 * 86_400

_MOST_PLAYERS = max(rules.largest_field for rules in FORMATS.values())


def presence() -> fields.String:
    return one_of(
        get_args(Presence), allow_none=True, metadata=about("Of those in an arena, until its end.")
    )


class ChangeableTermsSchema(PlayTermsSchema, StageTermsSchema):
    min_players = whole_number(2, _MOST_PLAYERS)
    max_players = whole_number(2, _MOST_PLAYERS, allow_none=True)
    approval = Flag(metadata=about("A director admits each entry."))
    check_in = Flag(metadata=about("Those who have not checked in are left out at the start."))
    review_pairings = Flag(metadata=about("A director approves each round before it starts."))
    round_starts = Tuple(
        Time(allow_none=True),
        validate=validate.Length(max=MOST_ROUNDS),
        metadata=about("The earliest start of each round, from round 1."),
    )
    rest = duration(0, metadata=about("Between the end of a round and the next."))
    countdown = Seconds(
        validate=validate.Range(0, LONGEST_COUNTDOWN),
        metadata=about("From when a round's games can be read until their clocks start."),
    )
    repeat = one_of(get_args(Period), allow_none=True)
    timezone = text(64, metadata=about("An IANA name, in which `repeat` is counted. Default: UTC."))
    first_table = whole_number(1, 9999, metadata=about("Over the board: its number."))
    round_length = duration(
        1, allow_none=True, metadata=about("Over the board: shown to the room, and not enforced.")
    )
    bot_wait = Seconds(
        validate=validate.Range(0, LONGEST_ARENA),
        metadata=about("In an arena: until one of its house bots fills in. Default: 20."),
    )
    duration = Seconds(
        validate=validate.Range(1, LONGEST_ARENA),
        allow_none=True,
        metadata=about("How long an arena runs, from its start. It can be changed until the end."),
    )


class TermsChangeSchema(ChangeableTermsSchema, ChangeOfTermsSchema):
    rounds = whole_number(1, MOST_ROUNDS)


class TermsSchema(HostSchema, BoardChoiceSchema, ChangeableTermsSchema):
    name = text(100, required=True)
    format = one_of(get_args(Format), required=True)
    clock = fields.Nested(TimeControlSchema, allow_none=True)
    cycles = whole_number(1, 10)
    boards = team_schemas.boards()
    all_at_once = Flag(metadata=about("Start every round of a round robin together."))
    best_of = whole_number(1, 15, metadata=about("Games in a knockout match."))
    over_the_board = Flag(metadata=about("At real boards: nothing is timed, results are reported."))


class NewTournamentSchema(TermsSchema, HouseBotsSchema):
    rounds = whole_number(1, MOST_ROUNDS, allow_none=True)
    playoff = fields.Nested(NewPlayoffSchema, metadata=about("Creates one to follow it, too."))


class OnBehalfSchema(ActSchema):
    player = player_name(metadata=about("A director can do this for another player."))


class SkipSchema(OnBehalfSchema):
    round = whole_number(1, MOST_ROUNDS, required=True)
    skipped = Flag(load_default=True, metadata=about("False takes it back."))


class ForbidSchema(ActSchema):
    players = fields.List(player_name(), required=True, validate=validate.Length(equal=2))
    forbidden = Flag(load_default=True, metadata=about("False takes it back."))


class SeatsSchema(Schema):
    black = player_name(required=True)
    white = player_name(load_default=None, metadata=about("Null for a bye."))


class NewPairingsSchema(ActSchema):
    pairings = fields.List(
        fields.Nested(SeatsSchema, unknown="exclude"),
        required=True,
        validate=validate.Length(1, _MOST_PLAYERS),
    )


class ApprovalSchema(ActSchema):
    round = whole_number(1, 9999, load_default=None)
    proposal = text(64, load_default=None, metadata=about("Its `id`: 409 if it is another by now."))
    pairings = fields.List(
        fields.Nested(SeatsSchema, unknown="exclude"),
        validate=validate.Length(max=_MOST_PLAYERS),
        metadata=about("Change the proposal to these, and approve that."),
    )

    @validates_schema
    def names_what_it_approves(self, given: dict[str, Any], **_: Any) -> None:
        if given["round"] is None and given["proposal"] is None:
            raise ValidationError("name the round, or the proposal by its id", "round")


class ClocksSchema(ActSchema):
    round = whole_number(1, 9999, load_default=None, metadata=about("Default: all that run."))


class ExtraTimeSchema(RulingSchema):
    seconds = duration(1, required=True)
    colour = colour(load_default=None, metadata=about("Default: both players."))


class ResultRulingSchema(RulingSchema):
    winner = colour(required=True, allow_none=True, metadata=about("Null: neither scores."))
    forfeit = Flag(load_default=False, metadata=about("Count the game as not played."))


class AnnulmentSchema(RulingSchema):
    replay = Flag(load_default=False)


class EntrantSchema(Schema):
    name = fields.String(required=True)
    rating = fields.Integer(required=True, metadata=about("The one used for seeding."))
    status = one_of(("pending", "entered", *get_args(LeavingCause)), required=True)
    checked_in = fields.Boolean()
    skips = fields.List(fields.Integer())
    presence = presence()


class PairingSchema(Schema):
    black = fields.String(required=True)
    white = fields.String(required=True, allow_none=True, metadata=about("Null for a bye."))
    game = fields.String(required=True, allow_none=True)
    winner = colour(required=True, allow_none=True)
    reason = fields.String(allow_none=True, metadata=about("Null while the game is running."))
    match = fields.Integer(allow_none=True, metadata=about("Its match's place in the round."))
    replaces = fields.String(allow_none=True, metadata=about("The annulled game that it replays."))
    ruled = fields.Boolean(metadata=about("A ruling gave, changed or replaced its result."))
    over_the_board = fields.Boolean()
    table = fields.Integer(allow_none=True, metadata=about("The number of its real board."))
    counts = fields.Boolean(metadata=about("False if an arena's time was up before its end."))


class RoundSchema(Schema):
    pairings = fields.List(fields.Nested(PairingSchema), required=True)
    clocks_stopped = fields.Boolean()
    sitting_out = fields.List(fields.String(), metadata=about("In it then, and with no seat."))
    paired_at = Time(allow_none=True)
    matches = fields.List(
        fields.Nested(team_schemas.TeamMatchSchema),
        metadata=about("Of teams, with empty boards too."),
    )


class ProposalSchema(Schema):
    id = fields.String(required=True, metadata=about("It changes whenever the proposal does."))
    by_hand = fields.Boolean(metadata=about("A director has changed it."))
    hand_pairings = fields.String(
        allow_none=True,
        metadata=about("`amended` or `discarded`, if that befell a director's saved pairings."),
    )
    sitting_out = fields.List(fields.String(), metadata=about("They skip this round."))
    unseated = fields.List(fields.String(), metadata=about("They could play, and have no seat."))
    round = fields.Integer(required=True)
    approved = fields.Boolean(required=True)
    pairings = fields.List(fields.Nested(PairingSchema), required=True)


class TournamentSummarySchema(CompetitionSummarySchema, TermsSchema, StageSummarySchema):
    status = one_of(get_args(Status), required=True)
    planned_rounds = fields.Integer(allow_none=True)
    players = fields.Integer(metadata=about("How many are in it now."))
    league = fields.String(allow_none=True)
    deadline = Time(allow_none=True)
    ends_at = Time(allow_none=True, metadata=about("An arena's end, once that is known."))
    edition = fields.Integer()
    previous = fields.String(allow_none=True, metadata=about("The edition before this one."))
    imported_at = Time(allow_none=True, metadata=about("Null if it was played here."))
    imported_by = fields.Function(
        lambda shown: shown["director"] if shown["imported_at"] else None,
        allow_none=True,
        metadata={"type": "string"},
    )
    last_day = Time(allow_none=True, metadata=about("If imported. `starts_at` is its first."))


class RulingsSchema(Schema):
    ruled_games = fields.Integer(metadata=about("How many results were ruled."))
    tiebreaks_at_start = fields.List(
        fields.String(), allow_none=True, metadata=about("Null unless they were changed later.")
    )
    podium_changed = fields.Boolean(
        metadata=about("It has finished, and `as_played` gives another.")
    )


class TournamentSchema(TournamentSummarySchema, RulingsSchema):
    final_at = Time(allow_none=True, metadata=about("When its results were declared final."))
    version = fields.Integer(required=True)
    paused = fields.Boolean()
    interrupted_at = Time(
        allow_none=True, metadata=about("When most players dropped, while that holds up play.")
    )
    next_round_at = Time(allow_none=True)
    entrants = fields.List(fields.Nested(EntrantSchema), required=True)
    pending = fields.List(fields.Nested(EntrantSchema))
    invited = fields.List(fields.String(), metadata=about("They are invited, and are not in it."))
    left_out = fields.List(
        fields.Nested(EntrantSchema), metadata=about("Who would be, if it started now, and why.")
    )
    podium = fields.List(fields.String(), metadata=about("Those who have a trophy from it."))
    forbidden = fields.List(fields.List(fields.String()))
    proposal = fields.Nested(ProposalSchema, allow_none=True)
    rounds = fields.List(fields.Nested(RoundSchema), required=True)
    teams = fields.List(fields.Nested(team_schemas.TeamSchema))
    team_standings = team_schemas.team_standings()
    next_matches = fields.List(
        fields.Nested(team_schemas.TeamFixtureSchema),
        metadata=about("Of teams, once they are known."),
    )
    standings = fields.List(fields.Nested(StandingSchema), required=True)


class RoundQuery(Schema):
    round = fields.Integer(validate=validate.Range(0, 9999), metadata=about("Default: the latest."))


class AsPlayedQuery(Schema):
    as_played = fields.Boolean(
        metadata=about("Without rulings, and by the tie-breaks of the start.")
    )


class TableQuery(RoundQuery, AsPlayedQuery):
    pass


class TableSchema(RulingsSchema):
    round = fields.Integer(required=True)
    complete = fields.Boolean(required=True, metadata=about("Every game so far has its result."))
    team_standings = team_schemas.team_standings()
    standings = fields.List(fields.Nested(StandingSchema), required=True)


class ScoreSchema(Schema):
    round = fields.Integer(required=True)
    opponent = fields.String(required=True, allow_none=True)
    opponent_line = fields.Integer(allow_none=True)
    colour = colour(allow_none=True)
    game = fields.String(allow_none=True)
    points = fields.Integer(required=True)
    played = fields.Boolean(required=True)
    finished = fields.Boolean(required=True)
    ruled = fields.Boolean()


class CrossTableRowSchema(StandingSchema):
    line = fields.Integer(required=True)
    rating = fields.Integer(required=True)
    results = fields.List(fields.Nested(ScoreSchema), required=True)


class CrossTableSchema(RulingsSchema):
    rows = fields.List(fields.Nested(CrossTableRowSchema), required=True)
    team_rows = fields.List(fields.Nested(team_schemas.TeamRowSchema))


class TournamentsQuery(CompetitionsQuery):
    status = one_of(get_args(Status))
    format = one_of(get_args(Format))
    championship = tournament_id(metadata=about("Lists its stages. Otherwise one stands for all."))
    league = fields.String()
