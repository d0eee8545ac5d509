"""A large arena changes many times a second, and its pages cannot all be drawn afresh that often.

So they may lag in its waves and pauses, as any crowd's do in results. The visitor's own part is
then read from the arena's state, which a process keeps up to date for little.
"""

from flask import g

from wyps._services.competitions.tournaments.arena import views
from wyps._services.competitions.tournaments.state import TOURNAMENTS, Tournament
from wyps._services.competitions.tournaments.views import EntrantView
from wyps._services.web.http.context import backend, hub
from wyps._services.web.live import subjects
from wyps._services.web.site import visitor


def state_if_crowded(id: str) -> Tournament | None:
    """One request gets the same answer each time."""
    states: dict[str, Tournament | None] = g.setdefault("crowded_arenas", {})
    if id not in states:
        states[id] = None
        if subjects.followers(hub(), f"arena-end/{id}") >= subjects.CROWD:
            with backend().connection() as connection:
                found = TOURNAMENTS.find(connection, id)
            states[id] = found.state if found and found.state.floor else None
    return states[id]


def up_to_date(id: str, entry: EntrantView | None) -> EntrantView | None:
    """The visitor's entry in any tournament, from a snapshot."""
    state, me = state_if_crowded(id), visitor.current()
    return {**entry, "presence": views.presence(state, me.id)} if state and entry and me else entry
