"""For a set time, whoever is present and free is paired."""

from collections.abc import Sequence

from wyps._services.competitions.tournaments.arena import decide, waves
from wyps._services.competitions.tournaments.events import Pair, Pairing
from wyps._services.competitions.tournaments.formats.rules import FormatRules, OwnPace
from wyps._services.competitions.tournaments.state import Tournament
from wyps._services.core.refusals import StateConflict


def _by_hand(_: Tournament, __: Pairing, ___: Sequence[Pair]) -> Sequence[Pair]:
    raise StateConflict("an arena cannot be paired by hand")


RULES = FormatRules(
    pairer=waves.PAIRER,
    largest_field=512,
    # Buchholz would reward losing many games quickly.
    tiebreaks=("sonneborn-berger", "head-to-head", "wins"),
    own_terms=("duration", "bot_wait"),
    needed_terms=("duration",),
    unfit_terms=("review_pairings", "round_starts", "over_the_board"),
    usual_rounds=lambda terms, field: 0,
    pair=waves.pair,
    by_hand=_by_hand,
    takes_late_entries=True,
    own_pace=OwnPace(decide.next_step_at, decide.ending),
)
