"""Tie-breaks by FIDE's regulations of March 2026. The tests compare them with FIDE's own program.

That program is not used here because it needs finished rounds, and standings are live.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby, takewhile

from wyps._services.competitions.tournaments.events import TieBreak
from wyps._services.competitions.tournaments.scores import Score


class TieBreaks:
    """In a round robin a forfeit counts as a game. In a Swiss it is an unplayed round."""

    def __init__(self, scores: Mapping[str, Sequence[Score]], *, swiss: bool, win: int = 1) -> None:
        """`win` is the points that a win is worth."""
        self._swiss, self._win = swiss, win
        self._scores = {p: [s for s in own if s.finished] for p, own in scores.items()}
        self._rounds = max(map(len, scores.values()), default=0)
        self.points = {player: sum(s.points for s in own) for player, own in scores.items()}
        self._adjusted = {p: self.points[p] + self._allowance(own) for p, own in scores.items()}

    def values(self, name: TieBreak, tied: Sequence[str]) -> dict[str, float]:
        """For players who are level so far. Higher is better, except for `head-to-head`."""
        if name == "head-to-head":
            places = self._head_to_head(list(tied))
            order = [player for group in places for player in group]
            if len(places) == 1:
                return dict.fromkeys(tied, 0)
            return {player: order.index(group[0]) + 1 for group in places for player in group}
        return {player: self._value(name, player) for player in tied}

    def _value(self, name: TieBreak, player: str) -> float:
        scores = self._scores[player]
        if name == "wins":
            return sum(score.points == self._win for score in scores if score.played)
        worth = [self._opponent_score(player, score) for score in scores]
        if name == "sonneborn-berger":
            return sum(value * score.points for value, score in zip(worth, scores, strict=True))
        if name == "buchholz":
            return sum(worth)
        # The cut falls on a round that the player chose to miss, if there is one.
        missed = [value for value, score in zip(worth, scores, strict=True) if _is_missed(score)]
        return sum(worth) - min(missed or worth, default=0)

    def _allowance(self, scores: Sequence[Score]) -> float:
        """To a player's opponents, the rounds for which they were no longer paired are draws."""
        after_leaving = takewhile(_is_missed, reversed(scores)) if self._swiss else ()
        return sum(score.opponent is None for score in after_leaving) * self._win / 2

    def _opponent_score(self, player: str, score: Score) -> float:
        if score.opponent and (score.played or not self._swiss):
            # An arena's house bots have no score.
            return self._adjusted.get(score.opponent, 0)
        if not self._swiss:
            return 0
        # An unplayed round is a game against a dummy with the player's own score, up to a limit.
        limit = self._adjusted[score.opponent] if score.opponent else self._rounds * self._win / 2
        return min(self.points[player], limit)

    def _head_to_head(self, tied: list[str]) -> list[list[str]]:
        """Groups, best first. Those who are still level are compared again among themselves."""
        earned, possible = {}, {}
        for player in tied:
            against = defaultdict(list)
            for score in self._scores[player]:
                if score.opponent in tied and (score.played or not self._swiss):
                    against[score.opponent].append(score.points)
            # Rounded, since thirds that are added in another order differ in their last bit.
            earned[player] = round(sum(sum(own) / len(own) for own in against.values()), 9)
            not_met = len(tied) - 1 - len(against)
            possible[player] = earned[player] + self._swiss * self._win * not_met
        order = sorted(tied, key=lambda player: (-earned[player], -possible[player]))
        if earned == possible:
            groups = [list(group) for _, group in groupby(order, key=earned.__getitem__)]
        else:
            # Not all have met: a player is ahead only if no missing game could have changed that.
            groups = []
            while len(order) > 1 and earned[order[0]] > max(possible[p] for p in order[1:]):
                groups.append([order.pop(0)])
            groups.append(order)
        if len(groups) == 1:
            return groups
        return [smaller for group in groups for smaller in self._head_to_head(group)]


def _is_missed(score: Score) -> bool:
    return score.finished and not score.played and not score.points
