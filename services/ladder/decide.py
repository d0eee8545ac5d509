"""Who plays whom on the ladder. Pure."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from wyps._services.ladder.strengths import CENTRE, Contender

# Black, then White.
Pair = tuple[Contender, Contender]


def pairs(
    waiting: Sequence[Contender],
    playing: Sequence[Contender],
    house: Sequence[Contender],
    ratings: Mapping[Contender, int],
    met: Counter[Pair],
) -> Iterator[Pair]:
    """`waiting` is in order of who has waited longest.

    Each gets the rival from whom one more game teaches most: a near one, seldom met. If that one is
    playing, it waits, or two bots would hardly ever be free at the same time.
    """
    taken: set[Contender] = set()

    def worth(one: Contender, other: Contender) -> float:
        chance = 1 / (1 + 10 ** ((ratings.get(other, CENTRE) - ratings.get(one, CENTRE)) / 400))
        return chance * (1 - chance) / (1 + met[one, other] + met[other, one])

    for own in waiting:
        if own in taken:
            continue
        taken.add(own)
        rivals = [each for each in (*house, *waiting, *playing) if each not in taken]
        rival = max((worth(own, each), -place, each) for place, each in enumerate(rivals))[-1]
        if rival not in house:
            taken.add(rival)
        if rival not in playing:
            yield (own, rival) if met[own, rival] <= met[rival, own] else (rival, own)
