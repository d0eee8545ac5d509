"""Finding a knockout's bracket in its games."""

from collections.abc import Sequence
from itertools import groupby

from wyps._services.competitions.imports.past import Meeting

# The games of one match; or a bye, as one meeting with no `white`.
Match = list[Meeting]


def players_of(meeting: Meeting) -> frozenset[int]:
    return frozenset({meeting.black} if meeting.white is None else {meeting.black, meeting.white})


def bracket_of(games: Sequence[Meeting]) -> list[dict[int, Match]] | None:
    """Each round's matches by their place from the top, or None if this was no knockout."""
    rounds = _rounds(games)
    if len(rounds[-1]) != 1:
        return None
    placed = [{0: next(iter(rounds[-1].values()))}]
    for depth, matches in enumerate(reversed(rounds[:-1]), 1):
        places: dict[int, Match] = {}
        for place, later in placed[0].items():
            if any(players == players_of(later[0]) for players in matches):
                return None
            for seat, player in enumerate(sorted(players_of(later[0]))):
                own = next((players for players in matches if player in players), None)
                bye = [Meeting(0, player, None, None, played=False)]
                places[2 * place + seat] = matches.pop(own) if own else bye
        # Both players of these left before the next round.
        free = (place for place in range(2**depth) if place not in places)
        for match in matches.values():
            if (spare := next(free, None)) is None:
                return None
            places[spare] = match
        placed.insert(0, dict(sorted(places.items())))
    is_each_once = all(
        len(seated) == len(set(seated))
        for places in placed
        for seated in [[p for match in places.values() for p in players_of(match[0])]]
    )
    # The page of a bracket draws every place, filled or not.
    is_drawable = 2 ** (len(placed) - 1) <= 4 * len(games)
    return placed if is_each_once and is_drawable else None


def _rounds(games: Sequence[Meeting]) -> list[dict[frozenset[int], Match]]:
    """A TRF gives each game of a match a round of its own, so those are put together again."""
    rounds: list[dict[frozenset[int], Match]] = []
    for _, group in groupby(sorted(games, key=lambda g: g.round), key=lambda g: g.round):
        column = list(group)
        if not (rounds and all(players_of(game) in rounds[-1] for game in column)):
            rounds.append({})
        for game in column:
            rounds[-1].setdefault(players_of(game), []).append(game)
    return rounds
