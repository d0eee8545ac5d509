"""The bots' ladder, against the mirror's games.

No event says which version of a bot played. So the server gives the results that it has fitted,
by version: they must give its table, and add up to the games in the log.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated, NamedTuple

import msgspec

from wyps._engine.board import opponent
from wyps._services.audit.source import steps_of
from wyps._services.games.state import Game
from wyps._services.ladder.queries import MOST_VERSIONS
from wyps._services.ladder.strengths import Contender, Wins, fit
from wyps._services.monitor import names
from wyps._services.monitor.mirror import Mirror
from wyps._services.monitor.watch import LAG_MS, Objection, Watch
from wyps._services.ratings import anchors

_Short = Annotated[str, msgspec.Meta(max_length=200)]


class LadderResult(NamedTuple):
    """As the game first ended. All are None for a game that does not count."""

    winner: str | None = None
    loser: str | None = None
    # None if a moderator has ruled on it, since the ladder may then have left it out.
    stands_since: int | None = None


class _Wins(msgspec.Struct):
    winner: _Short
    loser: _Short
    games: Annotated[int, msgspec.Meta(ge=1, le=10**9)]
    winner_version: _Short = ""
    loser_version: _Short = ""


class _Results(msgspec.Struct):
    items: list[_Wins]
    dropped: list[_Wins]


class _Row(msgspec.Struct):
    player: _Short
    version: _Short
    rating: int
    low: int
    high: int
    games: int


class _Table(msgspec.Struct):
    items: list[_Row]


def result_of(mirror: Mirror, state: object) -> LadderResult:
    if not (isinstance(state, Game) and state.terms.ladder and state.is_over and state.ply >= 2):
        return LadderResult()
    (event, _, game), *rulings = (s for s in steps_of(mirror, state.id) if s.after.is_over)
    if not game.winner:
        return LadderResult()
    winner, loser = game.player(game.winner), game.player(opponent(game.winner))
    return LadderResult(winner, loser, None if rulings else event.time)


def table(watch: Watch, now: int, afresh: bool) -> Objection:
    before = watch.server.json(_Results, "/ladder/results")
    shown = watch.server.json(_Table, "/ladder").items
    if (before.items or shown) and before != watch.server.json(_Results, "/ladder/results"):
        # A game has just ended, so it is not known which results the table is of.
        return lambda: None
    results = [
        Wins(Contender(w.winner, w.winner_version), Contender(w.loser, w.loser_version), w.games)
        for w in before.items
    ]
    everyone = {each for wins in results for each in wins[:2]}
    if len(everyone) > MOST_VERSIONS + len(anchors.POINTS):
        return lambda: "it has fitted more versions than a ladder has room for"
    players = sorted({each.player for each in everyone})
    names.ask_for(watch, [player for player in players if afresh or not watch.mirror.name(player)])
    mirror = watch.mirror
    return lambda: _misfitted(mirror, shown, results) or _miscounted(mirror, before, now)


def _misfitted(mirror: Mirror, shown: Sequence[_Row], results: Sequence[Wins]) -> str | None:
    played: Counter[Contender] = Counter()
    for winner, loser, games in results:
        played.update({winner: games, loser: games})
    due = {
        (mirror.name(each.player), each.version): (strength, played[each])
        for each, strength in fit(results, anchors.POINTS).items()
    }
    if Counter((row.player, row.version) for row in shown) != Counter(due.keys()):
        return "it does not list the versions that its results name"
    if any(above.rating < below.rating for above, below in pairwise(shown)):
        return "its places are not in the order of their ratings"
    for row in shown:
        strength, games = due[row.player, row.version]
        # Another machine may round the other way.
        gaps = (abs(a - b) for a, b in zip(strength, (row.rating, row.low, row.high), strict=True))
        if max(gaps) > 1 or row.games != games:
            return (
                f"it rates {row.player} {row.version} at {row.rating} ({row.low} to {row.high}) "
                f"after {row.games} games, where its results give {strength.rating} "
                f"({strength.low} to {strength.high}) after {games}"
            )
    return None


def _miscounted(mirror: Mirror, results: _Results, now: int) -> str | None:
    claimed: Counter[tuple[str, str]] = Counter()
    for wins in (*results.items, *results.dropped):
        claimed[wins.winner, wins.loser] += wins.games
    # A bot that is erased or sanctioned is left out whole, and no event says which those are.
    listed = {player for pair in claimed for player in pair} | anchors.POINTS.keys()
    logged = mirror.execute(
        "SELECT winner, loser, count(*), total(stands_since < ?) FROM streams"
        " WHERE winner IS NOT NULL GROUP BY 1, 2",
        (now - LAG_MS,),
    )
    bounds = {(winner, loser): (int(least), most) for winner, loser, most, least in logged}
    # Any game that has no verdict yet may be one of them.
    pending = mirror.value("SELECT count(*) FROM streams WHERE to_judge")
    for pair in sorted(claimed.keys() | bounds.keys()):
        least, most = bounds.get(pair, (0, 0))
        if claimed[pair] > most + pending or (claimed[pair] < least and listed.issuperset(pair)):
            one, other = (mirror.name(player) or player for player in pair)
            return f"it counts {claimed[pair]} wins of {one} over {other}, and the log has {most}"
    return None
