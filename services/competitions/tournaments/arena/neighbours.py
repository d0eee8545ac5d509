"""Pairing the members of a list with their near neighbours, at the least cost."""

from collections.abc import Callable

# How far down the list a partner may be. The work doubles with each step.
_REACH = 4

_Pairs = tuple[tuple[int, int], ...]


def cheapest_pairs(
    size: int, pair_cost: Callable[[int, int], int | None], lone_cost: Callable[[int], int]
) -> _Pairs:
    """Of places in the list. A pair whose cost is None is barred. Equal costs favour the top."""
    # By the places ahead that are taken, as bits from the current one: the best way there.
    ways: dict[int, tuple[int, _Pairs]] = {0: (0, ())}
    for place in range(size):
        ahead = range(1, min(_REACH, size - 1 - place) + 1)
        costs = {step: pair_cost(place, place + step) for step in ahead}
        alone, further = lone_cost(place), list[tuple[int, int, _Pairs]]()
        for taken, (spent, pairs) in ways.items():
            if taken & 1:
                further.append((taken, spent, pairs))
                continue
            further += (
                (taken | 1 << step, spent + cost, (*pairs, (place, place + step)))
                for step, cost in costs.items()
                if cost is not None and not taken >> step & 1
            )
            further.append((taken, spent + alone, pairs))
        ways = {}
        for taken, spent, pairs in further:
            if taken >> 1 not in ways or spent < ways[taken >> 1][0]:
                ways[taken >> 1] = spent, pairs
    return ways[0][1]
