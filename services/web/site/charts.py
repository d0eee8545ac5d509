"""The graph of a rating."""

from collections.abc import Sequence
from math import ceil, floor

from markupsafe import Markup

from wyps._services.ratings.queries import RatingChange
from wyps._services.web.http.fields import rfc3339

_WIDTH, _HEIGHT, _LEFT, _PADDING = 480, 170, 40, 10


def rating_chart(changes: Sequence[RatingChange]) -> Markup:
    """From the changes, newest first."""
    ratings = [change["rating"] for change in reversed(changes)]
    ratings.insert(0, ratings[0] - changes[-1]["change"])
    step = next(s for s in (25, 50, 100, 200, 500, 5000) if max(ratings) - min(ratings) <= 4 * s)
    low, high = floor(min(ratings) / step) * step, ceil(max(ratings) / step + 0.01) * step
    right, bottom = _WIDTH - _PADDING, _HEIGHT - _PADDING

    def y(rating: float) -> str:
        return f"{bottom - (rating - low) / (high - low) * (bottom - _PADDING):.1f}"

    stride = (right - _LEFT) / (len(ratings) - 1)
    line = "L".join(f"{_LEFT + n * stride:.1f} {y(rating)}" for n, rating in enumerate(ratings))
    grid = "".join(
        f'<path class="rule" d="M{_LEFT} {y(level)}H{right}"/>'
        f'<text x="{_LEFT - 6}" y="{y(level)}" dy="4">{level}</text>'
        for level in range(low, high + 1, step)
    )
    points = "".join(
        _point(change, _LEFT + n * stride, y(change["rating"]), stride)
        for n, change in enumerate(reversed(changes), 1)
    )
    label = f"From {ratings[0]:.0f} to {ratings[-1]:.0f} over the last {len(changes)} results"
    return Markup(
        f'<svg class="chart" viewBox="0 0 {_WIDTH} {_HEIGHT}" role="group" aria-label="{label}">'
        f'{grid}<path class="area" d="M{line}V{bottom}H{_LEFT}z"/><path class="line" d="M{line}"/>'
        f"{points}</svg>"
    )


def _point(change: RatingChange, x: float, y: str, stride: float) -> Markup:
    """A link to its game, as tall as the graph so that a finger can hit it."""
    result = {"won": "Beat", "lost": "Lost to", "annulled": "Annulled against"}[change["result"]]
    title = (
        f"{rfc3339(change['time'])[:10]}: {result} {change['opponent']}, "
        f"{change['change']:+.0f} to {change['rating']:.0f}"
    )
    return Markup(
        '<a href="/games/{}"><title>{}</title><rect x="{:.1f}" width="{:.1f}" height="{}"/>'
        '<circle cx="{:.1f}" cy="{}" r="{:.1f}"/></a>'
    ).format(change["game"], title, x - stride / 2, stride, _HEIGHT, x, y, min(4, stride / 3))
