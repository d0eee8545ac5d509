"""Routes for sections, playoffs and championships."""

from wyps._services.competitions.acts import Act
from wyps._services.competitions.summaries import Summary
from wyps._services.competitions.tournaments import commands
from wyps._services.competitions.tournaments.events import TournamentFact
from wyps._services.competitions.tournaments.stages import queries, splitting
from wyps._services.competitions.tournaments.stages.views import (
    ChampionshipView,
    FieldView,
    SplitView,
)
from wyps._services.competitions.tournaments.state import Tournament
from wyps._services.core.backend import Transaction
from wyps._services.players import queries as players
from wyps._services.web.api.competitions import TOURNAMENTS, Body
from wyps._services.web.http.context import backend
from wyps._services.web.http.routes import Routes
from wyps._services.web.limits.declared import HEAVY_WRITES
from wyps._services.web.schemas import stages as schemas

route = Routes("championships", "Sections and playoffs, and the championship that they make.")


@route("GET /championships/<id>", schemas.ChampionshipSchema)
def get_championship(id: str) -> ChampionshipView:
    """Read a championship's stages and rankings, by the id of any of its tournaments."""
    with backend().connection() as connection:
        return queries.read(connection, id)


@route("GET /tournaments/<id>/qualifiers", schemas.PlayoffFieldSchema)
def get_qualifiers(id: str) -> FieldView:
    """Read who has qualified for a playoff, or would if its sources ended now."""
    with backend().connection() as connection:
        return queries.field_of(connection, id)


@route("GET /tournaments/<id>/sections", schemas.SplitSchema)
def get_sections(id: str) -> SplitView:
    """Read an entry list's sections, or those that it would have if it started now."""
    with backend().connection() as connection:
        return queries.split_of(connection, id)


@TOURNAMENTS.writing(route, "POST /sections/move", schemas.SectionMoveSchema)
def move_to_section(caller: str, id: str, body: Body) -> Summary:
    """Choose the section of a player who is not in one yet."""

    def decide(transaction: Transaction, entry_list: Tournament, act: Act) -> list[TournamentFact]:
        (player,) = players.ids_of(transaction.begin(), [body["player"]])
        return splitting.move(entry_list, act, player, body["section"])

    return TOURNAMENTS.directed(caller, id, body, decide)


@TOURNAMENTS.writing(route, "POST /playoff", schemas.NewPlayoffSchema, limits=[HEAVY_WRITES])
def add_playoff(caller: str, id: str, body: Body) -> Summary:
    """Add a knockout with this tournament's board and clock. Its id is in `playoffs`."""
    return TOURNAMENTS.changed(lambda t: commands.add_playoff(t, id, caller, body))
