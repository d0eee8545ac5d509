"""What a format is: all that the shared parts of a tournament ask of one."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from wyps._services.competitions.tournaments.events import Pair, Pairing, Terms, TieBreak
from wyps._services.competitions.tournaments.state import Tournament


@dataclass(frozen=True)
class FormatRules:
    # Stored with each round, so that a record says what must make that round again.
    pairer: str
    largest_field: int
    # Those that apply, in their usual order.
    tiebreaks: tuple[TieBreak, ...]
    # Terms that mean nothing in a format that does not list them.
    own_terms: tuple[str, ...]
    # For a field of this size, unless the terms name a number.
    usual_rounds: Callable[[Terms, int], int]
    # The round with this number, before its games have ids.
    pair: Callable[[Tournament, int], Pairing]
    # From a proposal and a director's changes to it: the pairs to store, or a refusal.
    by_hand: Callable[[Tournament, Pairing, Sequence[Pair]], Sequence[Pair]]
    takes_late_entries: bool = False


def seated(pairs: Sequence[Pair]) -> Counter[str]:
    return Counter(player for pair in pairs for player in (pair.black, pair.white) if player)


def rounds_to_a_winner(_: Terms, field: int) -> int:
    """Enough to leave one of the field unbeaten."""
    return (field - 1).bit_length()
