"""Routes for games at real boards."""

from wyps._services.competitions.real_boards import commands, decide
from wyps._services.competitions.summaries import Summary
from wyps._services.web.api.competitions import TOURNAMENTS, Body
from wyps._services.web.api.directing import CorrectedTournamentSchema, warnings_about
from wyps._services.web.http.fields import Flag, about, colour, whole_number
from wyps._services.web.http.routes import Routes
from wyps._services.web.schemas.competitions import ActSchema

route = Routes("real boards", "Results of games that are played over the board.")


class ResultReportSchema(ActSchema):
    winner = colour(required=True)
    forfeit = Flag(load_default=False, metadata=about("For a director: the loser did not play."))


class RealBoardSchema(ActSchema):
    table = whole_number(1, 9999, load_default=None, metadata=about("Its number in the room."))


@TOURNAMENTS.writing(
    route, "POST /games/<game>/report", ResultReportSchema, answer=CorrectedTournamentSchema
)
def report_result(caller: str, id: str, game: str, body: Body) -> dict[str, object]:
    """Say who won at a real board.

    It stands when a director, or both players, have sent it, and is rated when both players have.
    A report that contradicts the opponent's or the director's calls the director.
    """
    warnings = warnings_about(id, game)
    reported = TOURNAMENTS.changed(lambda t: commands.report(t, id, caller, game, **body))
    return {**reported, **warnings}


@TOURNAMENTS.writing(route, "POST /games/<game>/over-the-board", RealBoardSchema)
def take_game_to_board(caller: str, id: str, game: str, body: Body) -> Summary:
    """Move a running online game to a real board, for good. Its clocks and moves end."""
    return TOURNAMENTS.directed(
        caller,
        id,
        body,
        lambda _, state, act: decide.take_to_board(state, act, game, body["table"]),
    )
