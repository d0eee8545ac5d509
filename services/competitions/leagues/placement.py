"""Who plays in which division next season."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import zip_longest

from wyps._services.competitions.leagues.events import Division, LeagueTerms

Level = list[list[str]]


def place(
    terms: LeagueTerms,
    tables: Sequence[Division],
    staying: Collection[str],
    newcomers: Sequence[str],
) -> list[Level]:
    """The levels from the top, each a list of divisions. `newcomers` come best first.

    A level takes those who come down to it, those who come up and those who stay. If that is too
    many, its lowest go down too. If it is too few, it is filled from below; failing that, by a
    reprieve; and only then by newcomers.
    """
    depth = max((table.level for table in tables), default=0)
    old = [[t.field for t in tables if t.level == level] for level in range(1, depth + 1)]
    unplaced = [p for level in old for p in _best_first(level) if p in staying] + list(newcomers)
    levels: list[Level] = []
    falling: list[str] = []
    while unplaced:
        index = len(levels)
        here, below = (old[i] if i < depth else [] for i in (index, index + 1))
        relegated = _best_first([t[max(0, len(t) - terms.down) :] for t in here]) if below else []
        promoted = _best_first([table[: terms.up] for table in below])
        stayers = [player for player in _best_first(here) if player not in relegated]
        further_down = [player for level in old[index + 1 :] for player in _best_first(level)]
        claims = (falling, promoted, stayers, further_down, relegated, newcomers)
        waiting = set(unplaced)
        queue = [
            player
            for player in dict.fromkeys(p for claim in claims for p in claim)
            if player in waiting
        ]
        room = terms.group_size * terms.branching**index
        # Nobody can play in a division alone.
        chosen = set(queue if len(queue) == room + 1 else queue[:room])
        levels.append(_divided([p for p in unplaced if p in chosen], min(len(chosen), room), terms))
        unplaced = [player for player in unplaced if player not in chosen]
        from_here_or_above = {*falling, *_best_first(here)}
        falling = [player for player in unplaced if player in from_here_or_above]
    return levels


def labels(divisions: Sequence[Division]) -> list[str]:
    """`1`, `2`, `3`; or `2.1` and `2.2` where a level has several."""
    sizes, seen = Counter(division.level for division in divisions), Counter[int]()
    result = []
    for division in divisions:
        seen[division.level] += 1
        group = f".{seen[division.level]}" if sizes[division.level] > 1 else ""
        result.append(f"{division.level}{group}")
    return result


def _best_first(tables: Sequence[Sequence[str]]) -> list[str]:
    """All the winners, then all the seconds, and so on."""
    return [player for same_place in zip_longest(*tables) for player in same_place if player]


def _divided(players: list[str], places: int, terms: LeagueTerms) -> Level:
    """Dealt out to and fro, so that the divisions of a level are equally strong."""
    count = -(-places // terms.group_size)
    divisions: Level = [[] for _ in range(count)]
    for index, player in enumerate(players):
        lap, step = divmod(index, count)
        divisions[-1 - step if lap % 2 else step].append(player)
    return divisions
