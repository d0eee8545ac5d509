"""Seeding a bracket from several tables, so that two from one table meet as late as possible."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from wyps._services.competitions.tournaments.formats.knockout import bracket
from wyps._services.competitions.tournaments.stages.events import Qualified

# One possible meeting counts for more than all those that could come a round later.
_ROUND_WEIGHT = 1 << 18


def for_a_bracket(tiers: Sequence[Sequence[Qualified]]) -> list[Qualified]:
    """A tier is all the winners, all the runners-up and so on. Seeds change only within a tier."""
    rounds = (sum(map(len, tiers)) - 1).bit_length()
    line_of = {seed: line for line, seed in enumerate(bracket(rounds))}
    seeded: list[Qualified] = []
    for tier in tiers:
        seeds = range(len(seeded), len(seeded) + len(tier))
        costs = Counter[tuple[str, int]]()
        for place, seed in enumerate(seeds):
            for earlier, other in enumerate(seeded):
                meeting = (line_of[seed] ^ line_of[earlier]).bit_length()
                costs[other.tournament, place] += _ROUND_WEIGHT ** (rounds - meeting)
        seeded += _cheapest(list(tier), costs)
    return seeded


def _cheapest(tier: list[Qualified], costs: Counter[tuple[str, int]]) -> list[Qualified]:
    """By swaps in a fixed order, since a record must give the same seeding in every release."""
    has_improved = True
    while has_improved:
        has_improved = False
        for here, there in combinations(range(len(tier)), 2):
            one, other = tier[here].tournament, tier[there].tournament
            if costs[one, there] + costs[other, here] < costs[one, here] + costs[other, there]:
                tier[here], tier[there], has_improved = tier[there], tier[here], True
    return tier
