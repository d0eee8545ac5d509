"""The ratings that profiles and leaderboards show, against the mirror's."""

from collections.abc import Iterator

import msgspec

from wyps._engine.variants import VARIANTS
from wyps._services.monitor import names
from wyps._services.monitor.mirror import Mirror
from wyps._services.monitor.watch import LAG_MS, Objection, Watch
from wyps._services.ratings import decide
from wyps._services.ratings.events import Rating
from wyps._services.ratings.projection import PROJECTION, RatingView, as_of, describe
from wyps._services.ratings.state import RATINGS, rating_id

_LEADERS = 200
_DAY_MS = 24 * 3_600_000


class _Rating(msgspec.Struct):
    rating: float
    deviation: float
    games: int


class _Profile(msgspec.Struct):
    ratings: dict[str, _Rating]


class _Leader(_Rating):
    rank: int
    name: str


class _Leaders(msgspec.Struct):
    items: list[_Leader]


def profile(watch: Watch, player: str, now: int, afresh: bool) -> Objection:
    if afresh or not watch.mirror.name(player):
        names.ask_for(watch, [player])
    if not (name := watch.mirror.name(player)):
        return lambda: None
    ratings = watch.server.json(_Profile, f"/players/{name}").ratings

    def objection() -> str | None:
        found = (
            _misrated(watch.mirror, player, name, variant, ratings[variant], now)
            for variant in VARIANTS
            if variant in ratings
        )
        return next(filter(None, found), None)

    return objection


def leaderboard(watch: Watch, variant: str, now: int, afresh: bool) -> Objection:
    path = f"/leaderboards/{variant}"
    rows = watch.server.json(_Leaders, path, provisional="true", limit=_LEADERS).items[:_LEADERS]

    def misrated(row: _Leader, *, is_renamed: bool) -> str | None:
        if player := names.holder_of(watch, row.name, afresh=is_renamed):
            return _misrated(watch.mirror, player, row.name, variant, row, now)
        return f"it lists {row.name[:60]}, who is no player"

    def objection() -> str | None:
        for rank, row in enumerate(rows, 1):
            if row.rank != rank or row.rating > rows[max(0, rank - 2)].rating:
                return f"its places are not in the order of their ratings, at place {rank}"
            wrong = misrated(row, is_renamed=False)
            if wrong and (not afresh or (wrong := misrated(row, is_renamed=True))):
                return wrong
        return None

    return objection


def _misrated(
    mirror: Mirror, player: str, name: str, variant: str, shown: _Rating, now: int
) -> str | None:
    views = list(_recent_views(mirror, player, variant, now))
    for low, high in views:
        is_same = (shown.rating, shown.games) == (low["rating"], low["games"])
        if is_same and low["deviation"] - 0.01 <= shown.deviation <= high["deviation"] + 0.01:
            return None
    due = views[-1][0]
    return (
        f"the site rates {name[:60]} in {variant} at {shown.rating} ± {shown.deviation} after "
        f"{shown.games} games, where the events give {due['rating']} ± {due['deviation']} "
        f"after {due['games']}"
    )


def _recent_views(
    mirror: Mirror, player: str, variant: str, now: int
) -> Iterator[tuple[RatingView, RatingView]]:
    """Each rating that has been current lately, with its deviation of yesterday and tomorrow."""
    if fixed := decide.anchor(player):
        yield describe(fixed), describe(fixed)
        return
    stream, since = RATINGS.stream(rating_id(player, variant)), now - LAG_MS
    query = "SELECT version FROM log WHERE stream = ? AND time <= ? ORDER BY version DESC LIMIT 1"
    events = mirror.rating_from(stream, mirror.value(query, stream, since) or 1)
    view = describe(Rating()), describe(Rating())
    for event, _, state in RATINGS.replay(events):
        if event.time > since:
            yield view
        document = PROJECTION.describe(state)
        view = as_of(document, now - _DAY_MS), as_of(document, now + _DAY_MS)
    yield view
