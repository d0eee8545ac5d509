"""Fitting the weights, the lines and the figures of each strength to simulated players."""

from dataclasses import replace

import numpy as np

from tests.cheating.people import HONEST
from wyps._engine.fair_play.measure import VERSION
from wyps._engine.fair_play.weighing import (
    FEWEST_MOVES,
    FIGURES,
    TRAITS,
    Calibration,
    Scale,
    Strength,
)

# The traits and these values were chosen by cross-validation among the clubs that are not held out.
_RIDGE = 0.3
_ONLY_FOR_PLAY = ("log_rank", "loss", "edge", "behind_a_plain_word")
_ONLY_FOR_WORDS = (
    "log_choices_squared",
    "length_by_choices",
    "whole_length",
    "log_length",
    "most_gained",
)
_ABOUT_STONES = ("gained_most", "hard_and_gained_most", "gained", "stones_missed")
# For play, `strong` lies this many standard deviations above the experts' mean.
_DEVIATIONS = 2.2
# Otherwise it lies this far along the way from the highest honest score to the cheats' median.
_MARGIN = 0.15
_STRENGTHS = ("expert", "club", "casual", "novice")
_UNUSUAL = 0.99


def fit(players):
    def of(*kinds):
        return [p for p in players if p.kind in kinds and len(p.moves) >= FEWEST_MOVES]

    honest = of(*HONEST)
    play = _scale(_ONLY_FOR_WORDS, honest, of("engine", "simple_engine", "finder"))
    experts = [_highest_score(play, player) for player in of("expert")]
    play = replace(play, strong=_rounded(np.mean(experts) + _DEVIATIONS * np.std(experts)))

    greedy = of("greedy_finder")
    after_length = [p for p in greedy if any(move.gained < move.most_gained for move in p.moves)]
    scales = {
        "play": play,
        "words": _above_the_honest(_ONLY_FOR_PLAY, honest, greedy),
        "length": _above_the_honest(_ONLY_FOR_PLAY + _ABOUT_STONES, honest, after_length),
    }
    # Experts who ignore the board test the scales, but would make a novice's words look grand.
    bands = _strengths(of(*HONEST.keys() - {"greedy_expert"}), scales)
    return Calibration(VERSION, scales, bands)


def _coefficients(traits, honest, cheats):
    """Logistic regression on each player's means. Fitted to single moves, it would favour traits
    in which honest players differ from each other for good, such as vocabulary."""
    means = np.array(
        [
            [np.mean(list(map(TRAITS[name], moves))) for name in traits]
            for moves in (player.moves for player in honest + cheats)
        ]
    )
    scale = means.std(axis=0)
    inputs = np.c_[(means - means.mean(axis=0)) / scale, np.ones(len(means))]
    is_cheat = np.arange(len(means)) >= len(honest)
    penalty, found = np.diag([_RIDGE] * len(scale) + [0]), np.zeros(inputs.shape[1])
    for _ in range(30):
        chances = 1 / (1 + np.exp(-inputs @ found))
        curvature = inputs.T * (chances * (1 - chances)) @ inputs + penalty
        found += np.linalg.solve(curvature, inputs.T @ (is_cheat - chances) - penalty @ found)
    return dict(zip(traits, map(_rounded, found[:-1] / scale), strict=True))


def _scale(left_out, honest, cheats):
    traits = [name for name in TRAITS if name not in left_out]
    bare = Scale(_coefficients(traits, honest, cheats), offset=0, spread=0, strong=0)
    weights = [list(map(bare.weight, player.moves)) for player in honest]
    return replace(
        bare,
        offset=_rounded(-np.mean([np.mean(own) for own in weights])),
        spread=_rounded(np.sqrt(np.mean([np.var(own) for own in weights]))),
    )


def _above_the_honest(left_out, honest, cheats):
    scale = _scale(left_out, honest, cheats)
    highest = max(_highest_score(scale, player) for player in honest)
    usual = np.median([_highest_score(scale, player) for player in cheats])
    return replace(scale, strong=_rounded(highest + _MARGIN * (usual - highest)))


def _highest_score(scale, player):
    """After any of their games."""
    weights, scores = [], []
    for game in player.games:
        weights += map(scale.weight, game)
        scores += [scale.score(weights)] if len(weights) >= FEWEST_MOVES else []
    return max(scores)


def _strengths(honest, scales):
    """Four bands of as many players."""
    ranked = sorted(honest, key=lambda player: FIGURES["loss"](player.moves))
    bands = [[ranked[n] for n in part] for part in np.array_split(range(len(ranked)), 4)]
    return [
        Strength(
            name,
            loss=1.0 if band is bands[-1] else _rounded(FIGURES["loss"](band[-1].moves)),
            figures={
                figure: _quantiles([of(player.moves) for player in band], 0.05, 0.5, 0.95)
                for figure, of in FIGURES.items()
            },
            some={
                key: _quantiles([_highest_score(scale, p) for p in band], _UNUSUAL)[0]
                for key, scale in scales.items()
            },
        )
        for name, band in zip(_STRENGTHS, bands, strict=True)
    ]


def _quantiles(values, *shares):
    return tuple(map(_rounded, np.quantile(values, shares)))


def _rounded(number):
    return float(f"{number:.4g}")
