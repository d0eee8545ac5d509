"""Everyone meets everyone, once in each cycle."""

from collections.abc import Sequence

from wyps._services.competitions.tournaments.events import Pair, Pairing
from wyps._services.competitions.tournaments.formats import berger
from wyps._services.competitions.tournaments.formats.rules import FormatRules
from wyps._services.competitions.tournaments.state import Tournament
from wyps._services.core.refusals import Invalid


def pair(tournament: Tournament, round: int) -> Pairing:
    pairs = tuple(Pair(black, white) for black, white in berger.pair(tournament.seeding, round))
    return Pairing(round, pairs, berger.PAIRER, tournament.seeding, ())


def _by_hand(_: Tournament, proposal: Pairing, pairs: Sequence[Pair]) -> Sequence[Pair]:
    if _meetings(pairs) != _meetings(proposal.pairs):
        raise Invalid("pairings: in a round robin, only colours and the order can change")
    return pairs


def _meetings(pairs: Sequence[Pair]) -> set[frozenset[str | None]]:
    return {frozenset((pair.black, pair.white)) for pair in pairs}


RULES = FormatRules(
    pairer=berger.PAIRER,
    largest_field=64,
    # FIDE rules Buchholz out here, where it only mirrors the player's own score.
    tiebreaks=("head-to-head", "sonneborn-berger", "wins"),
    own_terms=("rounds", "cycles", "all_at_once", "boards"),
    usual_rounds=lambda terms, field: berger.rounds_in_cycle(field) * terms.cycles,
    pair=pair,
    by_hand=_by_hand,
)
