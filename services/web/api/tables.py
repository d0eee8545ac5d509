"""Routes for a competition's games as flat tables."""

from typing import Any

from flask import Response

from wyps._events import store
from wyps._services.competitions.leagues.state import LEAGUES
from wyps._services.competitions.tournaments.state import TOURNAMENTS
from wyps._services.core.streams import StreamKind
from wyps._services.export import writing
from wyps._services.export.archive import StoreArchive
from wyps._services.web.http.context import backend
from wyps._services.web.http.downloads import a_file, download
from wyps._services.web.http.routes import Routes
from wyps._services.web.limits.declared import DOWNLOADS

route = Routes("tables", "Games, moves, results and rating changes, as `wyps export` writes them.")

_ZIP = "application/zip"


def _tables(kind: StreamKind[Any, Any], id: str) -> Response:
    with backend().connection() as connection, store.snapshot(connection):
        competition = kind.load(connection, id).state
        content = writing.zipped(StoreArchive(connection), competition.id)
    return download(content, _ZIP, f"{kind.name}-{competition.id}-tables.zip")


@route("GET /tournaments/<id>/tables.zip", None, responses=a_file(_ZIP), limits=[DOWNLOADS])
def download_tournament_tables(id: str) -> Response:
    """Download a tournament's games, moves, results and rating changes as CSV files."""
    return _tables(TOURNAMENTS, id)


@route("GET /leagues/<id>/tables.zip", None, responses=a_file(_ZIP), limits=[DOWNLOADS])
def download_league_tables(id: str) -> Response:
    """Download the games, moves, results and rating changes of all a league's seasons."""
    return _tables(LEAGUES, id)
