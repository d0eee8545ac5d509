"""Who is on vacation, as their opponents see it."""

from wyps._services.core.projection import Projection
from wyps._services.games.vacations.state import VACATIONS

PROJECTION = Projection(
    VACATIONS, "vacations", lambda state: {"away_since": state.away_since}, lambda _: {}
)
