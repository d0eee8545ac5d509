"""Ratings from all the ladder's results at once: a Bradley-Terry fit, around fixed anchors.

A version of a bot does not change, so its first games count as much as its last.
"""

from collections.abc import Mapping, Sequence
from math import log
from typing import NamedTuple

# What is believed before any game. It keeps the rating of an unbeaten version finite.
CENTRE, _SPREAD = 1500, 600
_POINTS = 400 / log(10)
_Z = 1.96


class Contender(NamedTuple):
    player: str
    # Empty for a house bot.
    version: str


class Wins(NamedTuple):
    winner: Contender
    loser: Contender
    games: int


class Strength(NamedTuple):
    rating: int
    # The 95% interval.
    low: int
    high: int


def fit(results: Sequence[Wins], anchors: Mapping[str, int]) -> dict[Contender, Strength]:
    """For all but the anchors. An interval includes the doubt about the rivals' own ratings."""
    import numpy as np

    everyone = sorted({each for wins in results for each in wins[:2]})
    place = {contender: index for index, contender in enumerate(everyone)}
    free = [place[each] for each in everyone if each.player not in anchors]
    if not free:
        return {}
    won = np.zeros((len(everyone), len(everyone)))
    for winner, loser, games in results:
        won[place[winner], place[loser]] += games
    met, prior = won + won.T, (_POINTS / _SPREAD) ** 2
    skill = np.array([(anchors.get(each.player, CENTRE) - CENTRE) / _POINTS for each in everyone])
    for _ in range(100):
        expected = 1 / (1 + np.exp(skill[None, :] - skill[:, None]))
        slope = (won - met * expected).sum(axis=1) - prior * skill
        information = met * expected * (1 - expected)
        curvature = (np.diag(information.sum(axis=1) + prior) - information)[np.ix_(free, free)]
        step = np.linalg.solve(curvature, slope[free])
        # Newton's full step overshoots where results are one-sided.
        skill[free] += step / max(1, longest := np.abs(step).max())
        if longest < 1e-4:
            break
    ratings = CENTRE + _POINTS * skill[free]
    margins = _Z * _POINTS * np.sqrt(np.linalg.inv(curvature).diagonal())
    return {
        everyone[index]: Strength(round(rating), round(rating - margin), round(rating + margin))
        for index, rating, margin in zip(free, ratings, margins, strict=True)
    }
