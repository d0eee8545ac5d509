"""What a format is: all that the shared parts of a tournament ask of one."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from wyps._services.competitions.tournaments.events import (
    Pair,
    Pairing,
    Terms,
    TieBreak,
    TournamentFact,
)
from wyps._services.competitions.tournaments.state import Tournament


@dataclass(frozen=True)
class OwnPace:
    """Of a format in which no round waits for the one before it, and none is played again."""

    # When it next pairs, or ends.
    next_step_at: Callable[[Tournament], int]
    # The facts that end it at this time. With none, its next step is to pair.
    ending: Callable[[Tournament, int], list[TournamentFact]]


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
    # Terms that it must have, and terms of other formats that it cannot.
    needed_terms: tuple[str, ...] = ()
    unfit_terms: tuple[str, ...] = ()
    own_pace: OwnPace | None = None


def seated(pairs: Sequence[Pair]) -> Counter[str]:
    return Counter(player for pair in pairs for player in (pair.black, pair.white) if player)


def rounds_to_a_winner(_: Terms, field: int) -> int:
    """Enough to leave one of the field unbeaten."""
    return (field - 1).bit_length()
