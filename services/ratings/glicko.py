"""Glicko-2, as in Mark Glickman's "Example of the Glicko-2 system"."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import exp, log, pi, sqrt

TAU = 0.5

_SCALE = 173.7178
_CENTRE = 1500.0
_TOLERANCE = 1e-6


@dataclass(frozen=True)
class Strength:
    rating: float = _CENTRE
    deviation: float = 350.0
    volatility: float = 0.06


def after_period(
    player: Strength, results: Sequence[tuple[Strength, float]], length: float = 1
) -> Strength:
    """Each result is an opponent and the score against them, 1 for a win.

    The deviation grows by `length` periods before the results are counted.
    """
    mu, phi = (player.rating - _CENTRE) / _SCALE, player.deviation / _SCALE
    information = surprise = 0.0
    for opponent, score in results:
        weight = 1 / sqrt(1 + 3 * (opponent.deviation / _SCALE / pi) ** 2)
        expected = 1 / (1 + exp(-weight * (mu - (opponent.rating - _CENTRE) / _SCALE)))
        information += weight**2 * expected * (1 - expected)
        surprise += weight * (score - expected)
    variance = 1 / information
    volatility = _volatility(player.volatility, phi, variance, variance * surprise)
    new_phi = 1 / sqrt(1 / (phi**2 + length * volatility**2) + information)
    return Strength(_CENTRE + _SCALE * (mu + new_phi**2 * surprise), _SCALE * new_phi, volatility)


def deviation_after(player: Strength, periods: float) -> float:
    """Of a player who has not played for so long."""
    return sqrt(player.deviation**2 + periods * (_SCALE * player.volatility) ** 2)


def periods_until(player: Strength, deviation: float) -> float:
    return (deviation**2 - player.deviation**2) / (_SCALE * player.volatility) ** 2


def _volatility(sigma: float, phi: float, variance: float, delta: float) -> float:
    """Step 5 of the paper: the root of f, by the Illinois method."""
    start = log(sigma**2)
    spread = phi**2 + variance

    def f(x: float) -> float:
        pull = exp(x) * (delta**2 - spread - exp(x)) / (2 * (spread + exp(x)) ** 2)
        return pull - (x - start) / TAU**2

    a = start
    if delta**2 > spread:
        b = log(delta**2 - spread)
    else:
        b = start - TAU
        while f(b) < 0:
            b -= TAU
    f_a, f_b = f(a), f(b)
    while abs(b - a) > _TOLERANCE:
        c = a + (a - b) * f_a / (f_b - f_a)
        f_c = f(c)
        a, f_a = (b, f_b) if f_c * f_b <= 0 else (a, f_a / 2)
        b, f_b = c, f_c
    return exp(a / 2)
