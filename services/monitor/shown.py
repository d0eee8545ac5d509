"""Holding the standings and ratings that the site shows to what the mirror's events give.

The site may be ahead of the mirror. So what differs is asked for again, the mirror catches up,
and only an answer that fits no moment in between is a fault.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice, zip_longest

import msgspec

from wyps._engine.variants import VARIANTS
from wyps._services.audit import judging
from wyps._services.competitions.tournaments.standings import standings
from wyps._services.competitions.tournaments.state import TOURNAMENTS, Tournament
from wyps._services.monitor import names
from wyps._services.monitor.mirror import Mirror
from wyps._services.monitor.server import Denied
from wyps._services.monitor.watch import Watch, progress
from wyps._services.ratings import decide
from wyps._services.ratings.events import GameRated, Rating
from wyps._services.ratings.projection import PROJECTION, RatingView, as_of, describe
from wyps._services.ratings.state import RATINGS, rating_id

# Of the tournaments and of the players that have not changed, in each pass.
_IN_TURN = 5
_AT_A_TIME = 20
_LEADERS = 200
# A rating is shown from a row that a worker writes a moment later.
_LAG_MS = 3_600_000
_DAY_MS = 24 * 3_600_000

# Gives what is wrong with an answer, by the mirror as it is when called.
Objection = Callable[[], str | None]
# Asks the site. It is told whether to ask for names afresh.
Question = Callable[[bool], Objection]


class _Row(msgspec.Struct):
    player: str
    rank: int
    points: float
    games: int
    tiebreaks: dict[str, float]


class _Table(msgspec.Struct):
    standings: list[_Row]
    name: str = ""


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


def faults(watch: Watch, catch_up: Callable[[], None], *, everything: bool) -> dict[str, str]:
    """Of all that has changed, the top of each leaderboard, and some of the rest in turn."""
    mirror, now = watch.mirror, watch.statement()[0].time
    if everything:
        mirror.execute("UPDATE streams SET to_compare = 1 WHERE stream NOT LIKE 'game/%'")
    for stream in mirror.in_turn("streams", "stream", _IN_TURN, "compared", TOURNAMENTS.stream("")):
        mirror.execute("UPDATE streams SET to_compare = 1 WHERE stream = ?", (stream,))
        mirror.remember("compared", stream)
    questions: dict[str, Question] = {
        f"the leaderboard of {variant}": partial(_leaderboard, watch, variant, now)
        for variant in VARIANTS
    }
    for player in mirror.in_turn("names", "id", _IN_TURN, "profiled"):
        questions[f"player {player}"] = partial(_profile, watch, player, now)
        mirror.remember("profiled", player)
    found = _confirmed(questions, catch_up)

    total, after = mirror.value("SELECT count(*) FROM streams WHERE to_compare"), ""
    query = "SELECT stream FROM streams WHERE to_compare AND stream > ? ORDER BY 1 LIMIT ?"
    with progress("Reading the site", total, "answers") as bar:
        while len(found) < _AT_A_TIME and (streams := mirror.column(query, after, _AT_A_TIME)):
            found |= _compare(watch, streams, now, catch_up)
            after = streams[-1]
            bar.update(len(streams))
    return found


def _compare(
    watch: Watch, streams: Sequence[str], now: int, catch_up: Callable[[], None]
) -> dict[str, str]:
    questions: dict[str, Question] = {}
    for stream in streams:
        kind, id, *_ = stream.split("/")
        if kind == TOURNAMENTS.name:
            questions[stream] = partial(_standings, watch, stream)
        elif kind == RATINGS.name:
            questions[stream] = partial(_profile, watch, id, now)
    found = _confirmed(questions, catch_up)
    # One that is wrong is asked for in every pass, until it is right.
    rows = [(stream in found, stream) for stream in streams]
    with watch.mirror.transaction():
        watch.mirror.execute_many("UPDATE streams SET to_compare = ? WHERE stream = ?", rows)
    return found


def _confirmed(questions: dict[str, Question], catch_up: Callable[[], None]) -> dict[str, str]:
    """The third try is for a name that changed between two requests of the second."""
    found = {}
    for subject, ask in questions.items():
        # What the site does not show cannot be wrong, and a bad stream has its own verdict.
        with suppress(Denied, *judging.FAULTS):
            objection = ask(False)()
            for _ in range(2):
                if objection:
                    check = ask(True)
                    catch_up()
                    objection = check()
            if objection:
                found[subject] = objection
    return found


def _standings(watch: Watch, stream: str, afresh: bool) -> Objection:
    mirror, path = watch.mirror, f"/tournaments/{TOURNAMENTS.id_of(stream)}"
    since = mirror.head(stream).version
    tables = [watch.server.json(_Table, route) for route in (path, f"{path}/standings")]
    mirror.execute("INSERT OR REPLACE INTO titles VALUES (?, ?)", (stream, tables[0].name[:1000]))

    def rows_of(tournament: Tournament) -> list[_Row]:
        table = standings(tournament)
        names.ask_for(watch, [r.player for r in table if afresh or not mirror.name(r.player)])
        return [msgspec.convert(row.view(mirror.name(row.player) or ""), _Row) for row in table]

    def objection() -> str | None:
        unmatched, due = [table.standings for table in tables], list[_Row]()
        for _, _, state in islice(TOURNAMENTS.replay(mirror.events(stream)), since - 1, None):
            due = rows_of(state)
            if not (unmatched := [rows for rows in unmatched if rows != due]):
                return None
        shown, given = next(pair for pair in zip_longest(unmatched[0], due) if pair[0] != pair[1])
        return f"its standings show {_in_words(shown)}, where the events give {_in_words(given)}"

    return objection


def _in_words(row: _Row | None) -> str:
    if row is None:
        return "nobody"
    figures = {"rank": row.rank, "points": row.points, "games": row.games} | row.tiebreaks
    listed = ", ".join(f"{name} {value}" for name, value in figures.items())
    return f"{row.player[:60]} ({listed[:200]})"


def _profile(watch: Watch, player: str, now: int, afresh: bool) -> Objection:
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


def _leaderboard(watch: Watch, variant: str, now: int, afresh: bool) -> Objection:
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
    stream, since = RATINGS.stream(rating_id(player, variant)), now - _LAG_MS
    # A rated game says all that there is to know, so a replay can begin with one.
    query = "SELECT version FROM log WHERE stream = ? AND time <= ? ORDER BY version DESC LIMIT 1"
    start = mirror.value(query, stream, since) or 1
    while start > 1 and not isinstance(RATINGS.fact(next(mirror.events(stream, start))), GameRated):
        start -= 1
    view = describe(Rating()), describe(Rating())
    for event, _, state in RATINGS.replay(mirror.events(stream, start)):
        if event.time > since:
            yield view
        document = PROJECTION.describe(state)
        view = as_of(document, now - _DAY_MS), as_of(document, now + _DAY_MS)
    yield view
