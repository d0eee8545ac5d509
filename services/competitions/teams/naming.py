"""Filling in the names in any of the views of teams."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from wyps._events.connection import Connection
from wyps._events.search import fields_in
from wyps._services.competitions.teams.state import Teams
from wyps._services.competitions.teams.views import TeamsView
from wyps._services.core import texts
from wyps._services.players import queries as players

View = TypeVar("View")

_OF_PLAYERS = {"captain", "players", "player", "home_player", "away_player"}
_OF_TEAMS = {"name", "team", "home", "away", "opponent"}


def with_names(connection: Connection, view: View) -> View:
    """Of a view from `views.py`, or of lists and dicts of them."""
    strings = list(fields_in(view))
    if not strings:
        return view
    names = players.names_of(connection, (id for key, id in strings if key in _OF_PLAYERS))
    written = texts.read(connection, (digest for key, digest in strings if key in _OF_TEAMS))

    def named(key: str, value: str) -> str:
        if key in _OF_PLAYERS:
            return names[value]
        return written.get(value, "") if key in _OF_TEAMS else value

    return cast(View, _mapped(view, "", named))


def in_tournament(connection: Connection, tournament: TeamsView) -> TeamsView:
    own = {key: value for key, value in tournament.items() if key in TeamsView.__annotations__}
    return cast(TeamsView, with_names(connection, own))


def of_teams(connection: Connection, teams: Teams) -> dict[str, str]:
    """By id."""
    written = texts.read(connection, (t.name for t in teams.by_id.values())) if teams.by_id else {}
    return {id: written.get(team.name, "") for id, team in teams.by_id.items()}


def _mapped(value: Any, key: str, change: Callable[[str, str], str]) -> Any:
    if isinstance(value, dict):
        return {name: _mapped(item, name, change) for name, item in value.items()}
    if isinstance(value, list):
        return [_mapped(item, key, change) for item in value]
    return change(key, value) if isinstance(value, str) else value
