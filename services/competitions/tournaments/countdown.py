"""When the clocks of new games start: never before the games can be read.

Games become readable when their transaction commits, which is after their events are timed. So
their clocks wait for a lead, in which to store them, and then for the tournament's `countdown`.
"""

from wyps._services.competitions.tournaments.state import Tournament
from wyps._services.core.backend import Transaction

LONGEST_LEAD_MS = 600_000

_LEAD_MS = 250
_LEAD_FOR_A_GAME_MS = 8


def begin(transaction: Transaction, tournament: Tournament, games: int) -> int:
    """How long the clocks must wait in this many games, which are about to be stored."""
    if tournament.terms.all_at_once:
        # The later rounds are stored in the same transaction.
        games *= 1 + (tournament.planned_rounds or 0) - len(tournament.rounds)
    lead = (_LEAD_MS + _LEAD_FOR_A_GAME_MS * games) * 3**transaction.overruns
    delay = min(lead, LONGEST_LEAD_MS) + tournament.terms.countdown
    transaction.refresh_time()
    transaction.commit_by(transaction.now + delay)
    return delay
