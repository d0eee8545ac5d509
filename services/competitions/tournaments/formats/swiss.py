"""Pairing a Swiss round, and checking one that a director made."""

from collections.abc import Sequence
from dataclasses import replace

from wyps._services.competitions.tournaments.events import Pair, Pairing
from wyps._services.competitions.tournaments.formats import dutch
from wyps._services.competitions.tournaments.formats.dutch import NoLegalPairing
from wyps._services.competitions.tournaments.formats.rules import FormatRules, rounds_to_a_winner
from wyps._services.competitions.tournaments.scores import available, report_of
from wyps._services.competitions.tournaments.state import Tournament
from wyps._services.core.refusals import Invalid


def pair(tournament: Tournament, round: int) -> Pairing:
    seeding, present = tournament.by_rating(), available(tournament)
    try:
        pairs = _pairs(tournament, round)
    except NoLegalPairing:
        if len(present) == len(tournament.active()):
            raise
        # If only the skips prevent a pairing, leave this round empty and play on.
        everyone = {p: replace(e, skips=frozenset()) for p, e in tournament.entrants.items()}
        _pairs(replace(tournament, entrants=everyone), round)
        pairs = (Pair(min(present)),) if len(present) == 1 else ()
    seated = {player for pair in pairs for player in (pair.black, pair.white)}
    absent = tuple(player for player in seeding if player not in seated)
    return Pairing(round, pairs, dutch.PAIRER, tuple(seeding), absent)


def _pairs(tournament: Tournament, round: int) -> tuple[Pair, ...]:
    if len(available(tournament)) < 2:
        raise NoLegalPairing(f"fewer than two players are left to play round {round}")
    seeding = tournament.by_rating()
    return tuple(
        Pair(seeding[first - 1], seeding[second - 1] if second else None)
        for first, second in dutch.pair(report_of(tournament), round)
    )


def check(tournament: Tournament, pairs: Sequence[Pair]) -> None:
    """A director may overrule the colours and the score groups, but not these."""
    present = available(tournament) | {None}
    met = {frozenset((pair.black, pair.white)) for pair in tournament.pairs() if pair.white}
    for board, pair in enumerate(pairs, 1):
        players = frozenset((pair.black, pair.white))
        if not players <= present:
            raise Invalid(f"pairing {board}: one of them is not playing in this round")
        if players in met:
            raise Invalid(f"pairing {board}: these two have met already")
        if players in tournament.forbidden:
            raise Invalid(f"pairing {board}: this pair is forbidden")
    if not any(pair.white for pair in pairs):
        raise Invalid("pairings: a round needs at least one game")


def _by_hand(tournament: Tournament, _: Pairing, pairs: Sequence[Pair]) -> Sequence[Pair]:
    check(tournament, pairs)
    return pairs


RULES = FormatRules(
    pairer=dutch.PAIRER,
    largest_field=dutch.LARGEST_FIELD,
    tiebreaks=("buchholz-cut-1", "buchholz", "sonneborn-berger", "head-to-head", "wins"),
    own_terms=(
        "rounds",
        "boards",
    ),
    usual_rounds=rounds_to_a_winner,
    pair=pair,
    by_hand=_by_hand,
    takes_late_entries=True,
)
