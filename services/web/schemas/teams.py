"""Teams as the API reads and writes them."""

from typing import Any, get_args

from marshmallow import Schema, fields, validate

from wyps._services.competitions.teams.events import TeamLeavingCause
from wyps._services.competitions.teams.limits import LARGEST_SQUAD, MOST_BOARDS
from wyps._services.web.http.fields import about, colour, one_of, text, whole_number
from wyps._services.web.schemas.competitions import ActSchema
from wyps._services.web.schemas.players import player_name

LONGEST_NAME = 60


def boards() -> fields.Integer:
    described = about("It is played by teams, with this many boards in a match.")
    return whole_number(1, MOST_BOARDS, allow_none=True, metadata=described)


def _squad(**options: Any) -> fields.List[str]:
    described = about("In board order, with the reserves last. They are entered with it.")
    length = validate.Length(1, LARGEST_SQUAD)
    return fields.List(player_name(), validate=length, metadata=described, **options)


class TeamChangeSchema(ActSchema):
    name = text(LONGEST_NAME)
    players = _squad()
    captain = player_name(allow_none=True, metadata=about("Default: the first player."))
    club = text(64, allow_none=True, metadata=about("The id of a club that they all belong to."))


class NewTeamSchema(TeamChangeSchema):
    name = text(LONGEST_NAME, required=True)
    players = _squad(required=True)


class DefaultLineUpSchema(ActSchema):
    players = fields.List(
        player_name(),
        required=True,
        validate=validate.Length(max=LARGEST_SQUAD),
        metadata=about("They go first in the squad, in this order."),
    )


class NewLineUpSchema(ActSchema):
    round = whole_number(
        1, 999, allow_none=True, metadata=about("Without it, this sets the default line-up.")
    )
    players = fields.List(
        player_name(allow_none=True),
        required=True,
        validate=validate.Length(max=LARGEST_SQUAD),
        metadata=about(
            "From board 1. For one round, a board that is null or left out is empty, and an empty "
            "list goes back to the default. In the default, the rest of the squad follow them."
        ),
    )


class LineUpSchema(Schema):
    round = fields.Integer(required=True)
    players = fields.List(
        fields.String(allow_none=True), metadata=about("Who would play if it began now.")
    )
    named = fields.Boolean(metadata=about("For this round. Otherwise it is the default."))


class TeamSchema(Schema):
    id = fields.String(required=True)
    name = fields.String(required=True)
    captain = fields.String(required=True)
    players = fields.List(fields.String(), metadata=about("The default line-up, then reserves."))
    club = fields.String(allow_none=True)
    status = one_of(("entered", *get_args(TeamLeavingCause)), required=True)
    rating = fields.Integer(metadata=about("The average of its default line-up."))
    line_ups = fields.List(
        fields.Nested(LineUpSchema), metadata=about("The next round's, and any named for later.")
    )


class MatchBoardSchema(Schema):
    board = fields.Integer(required=True)
    home_player = fields.String(required=True, allow_none=True)
    away_player = fields.String(required=True, allow_none=True)
    home_colour = colour(required=True)
    game = fields.String(required=True, allow_none=True)
    winner = one_of(("home", "away"), required=True, allow_none=True)
    reason = fields.String(
        allow_none=True,
        metadata=about("Null while its game is running, and `empty-board` if there is none."),
    )
    ruled = fields.Boolean()


class TeamFixtureSchema(Schema):
    round = fields.Integer(required=True)
    home = fields.String(required=True, metadata=about("It has Black on the odd boards."))
    home_id = fields.String(required=True)
    away = fields.String(required=True, allow_none=True, metadata=about("Null for a bye."))
    away_id = fields.String(required=True, allow_none=True)


class TeamMatchSchema(TeamFixtureSchema):
    home_points = fields.Integer(metadata=about("Board points so far, once it has begun."))
    away_points = fields.Integer()
    finished = fields.Boolean()
    boards = fields.List(fields.Nested(MatchBoardSchema))


class TeamStandingSchema(Schema):
    rank = fields.Integer(required=True)
    team = fields.String(required=True, metadata=about("Its name."))
    team_id = fields.String(required=True)
    match_points = fields.Integer(required=True, metadata=about("2 for a win, 1 for a draw."))
    board_points = fields.Integer(required=True)
    won = fields.Integer()
    drawn = fields.Integer()
    lost = fields.Integer()
    tiebreaks = fields.Dict(fields.String(), fields.Float())
    decided_by = fields.String(allow_none=True, metadata=about("Null if the rank is shared."))


class TeamScoreSchema(Schema):
    round = fields.Integer(required=True)
    opponent = fields.String(required=True, allow_none=True)
    opponent_line = fields.Integer(allow_none=True)
    at_home = fields.Boolean()
    bye = fields.Boolean()
    board_points = fields.Integer(required=True)
    conceded = fields.Integer(metadata=about("The opponents' board points."))
    match_points = fields.Integer(required=True)
    finished = fields.Boolean(required=True)


class TeamRowSchema(TeamStandingSchema):
    results = fields.List(fields.Nested(TeamScoreSchema), required=True)


class TeamWithMatchesSchema(TeamSchema):
    matches = fields.List(fields.Nested(TeamMatchSchema), required=True)
    fixtures = fields.List(
        fields.Nested(TeamFixtureSchema), metadata=about("To come, where known.")
    )


class BoardStandingSchema(Schema):
    rank = fields.Integer(required=True)
    player = fields.String(required=True)
    team = fields.String(required=True)
    team_id = fields.String(required=True)
    points = fields.Integer(required=True)
    rounds = fields.Integer(metadata=about("On this board, forfeits included."))
    games = fields.Integer(metadata=about("Played, so without forfeits."))


class BoardTableSchema(Schema):
    board = fields.Integer(required=True)
    standings = fields.List(fields.Nested(BoardStandingSchema), required=True)


class ResultsByBoardSchema(Schema):
    boards = fields.List(fields.Nested(BoardTableSchema), required=True)


def team_standings() -> fields.List[Any]:
    described = about("By match points, then board points. Empty without `boards`.")
    return fields.List(fields.Nested(TeamStandingSchema), metadata=described)
