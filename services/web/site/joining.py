"""Why a visitor cannot join a competition, found out before they press anything."""

from typing import Any, NamedTuple

from wyps._services.competitions import commands
from wyps._services.competitions.competition import CompetitionKind
from wyps._services.competitions.leagues.commands import LEAGUE
from wyps._services.competitions.tournaments.commands import TOURNAMENT
from wyps._services.core.refusals import NotAllowed, Refusal
from wyps._services.web.http.context import backend
from wyps._services.web.site import snapshots, visitor

_KINDS: dict[str, CompetitionKind[Any, Any]] = {"tournament": TOURNAMENT, "league": LEAGUE}


class Obstacle(NamedTuple):
    words: str
    # Whether it might not hold for an account that the visitor has.
    may_sign_in: bool


def obstacle(kind: str, id: str) -> Obstacle | None:
    """It makes the decision that joining would, and stores nothing."""
    snapshot, me = snapshots.current(kind, id), visitor.current()
    competition = snapshot.read(_KINDS[kind].streams.load, id).state

    def refusal_of(player: str | None) -> Obstacle | None:
        try:
            with backend().connection() as connection:
                commands.own_entry(connection, _KINDS[kind], competition, player)
        except Refusal as refusal:
            return Obstacle(str(refusal), me is None and isinstance(refusal, NotAllowed))
        return None

    return refusal_of(me.id) if me else snapshot.once("guests", lambda: refusal_of(None))
