"""Holding the standings and ratings that the site shows to what the mirror's events give.

The site may be ahead of the mirror. So what differs is asked for again, the mirror catches up,
and only an answer that fits no moment in between is a fault.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from wyps._engine.variants import VARIANTS
from wyps._services.audit import judging
from wyps._services.clubs.state import CLUBS
from wyps._services.competitions.leagues.state import LEAGUES
from wyps._services.competitions.series.state import SERIES
from wyps._services.competitions.tournaments.state import TOURNAMENTS
from wyps._services.monitor import clubs, ladder, ratings, series, standings
from wyps._services.monitor.server import Denied
from wyps._services.monitor.watch import Objection, Watch, progress
from wyps._services.ratings.state import RATINGS

# Of the tournaments and of the players that have not changed, in each pass.
_IN_TURN = 5
_AT_A_TIME = 20

# Asks the site. It is told whether to ask for names afresh.
Question = Callable[[bool], Objection]


def faults(watch: Watch, catch_up: Callable[[], None], *, everything: bool) -> dict[str, str]:
    """Of all that has changed, the leaderboards and the ladder, and some of the rest in turn."""
    mirror, now = watch.mirror, watch.statement()[0].time
    if everything:
        mirror.execute("UPDATE streams SET to_compare = 1 WHERE stream NOT LIKE 'game/%'")
    for kind, turn in (
        (TOURNAMENTS.stream(""), "compared"),
        (SERIES.stream(""), "recounted"),
        (CLUBS.stream(""), "visited"),
    ):
        for stream in mirror.in_turn("streams", "stream", _IN_TURN, turn, kind):
            mirror.execute("UPDATE streams SET to_compare = 1 WHERE stream = ?", (stream,))
            mirror.remember(turn, stream)
    mirror.execute(
        "UPDATE streams SET to_compare = 1"
        " WHERE stream IN (SELECT league FROM streams WHERE to_compare)"
    )
    questions: dict[str, Question] = {
        f"the leaderboard of {variant}": partial(ratings.leaderboard, watch, variant, now)
        for variant in VARIANTS
    }
    questions["the ladder"] = partial(ladder.table, watch, now)
    for player in mirror.in_turn("names", "id", _IN_TURN, "profiled"):
        questions[f"player {player}"] = partial(ratings.profile, watch, player, now)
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
            questions[stream] = partial(standings.of_tournament, watch, id)
        elif kind == LEAGUES.name:
            questions[stream] = partial(standings.of_league, watch, id)
        elif kind == SERIES.name:
            questions[stream] = partial(series.of_series, watch, id, now)
        elif kind == CLUBS.name:
            questions[stream] = partial(clubs.of_club, watch, id)
        elif kind == RATINGS.name:
            questions[stream] = partial(ratings.profile, watch, id, now)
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
