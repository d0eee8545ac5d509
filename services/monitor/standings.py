"""The tables that tournaments and leagues show, against the mirror's."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial
from itertools import islice, zip_longest

import msgspec

from wyps._services.competitions.leagues.state import LEAGUES
from wyps._services.competitions.teams import projection as teams
from wyps._services.competitions.tournaments import rulings
from wyps._services.competitions.tournaments.standings import podium, standings
from wyps._services.competitions.tournaments.state import TOURNAMENTS, Tournament
from wyps._services.monitor import championships, names
from wyps._services.monitor.watch import Objection, Watch

# Gives what is wrong with an answer, if it is of the tournament in this state.
_Claim = Callable[[Tournament], str | None]


class _Row(msgspec.Struct):
    player: str
    rank: int
    points: float
    games: int
    ruled: int
    tiebreaks: dict[str, float]


class _TeamRow(msgspec.Struct):
    team_id: str
    rank: int
    match_points: int
    board_points: int
    tiebreaks: dict[str, float]


class _Table(msgspec.Struct, kw_only=True):
    standings: list[_Row]
    team_standings: list[_TeamRow] = []
    ruled_games: int
    podium_changed: bool


class _Tournament(_Table, kw_only=True):
    name: str
    podium: list[str]
    final_at: datetime | None
    championship: str | None = None
    playoffs: list[str] = []


class _Division(msgspec.Struct):
    tournament: str
    standings: list[_Row] | None = None
    team_standings: list[_TeamRow] = []


class _Season(msgspec.Struct):
    divisions: list[_Division]


class _League(msgspec.Struct):
    seasons: list[_Season]


def of_tournament(watch: Watch, id: str, afresh: bool) -> Objection:
    mirror, stream, path = watch.mirror, TOURNAMENTS.stream(id), f"/tournaments/{id}"
    since, judge = mirror.head(stream).version, _Judge(watch, afresh)
    whole = watch.server.json(_Tournament, path)
    mirror.execute("INSERT OR REPLACE INTO titles VALUES (?, ?)", (stream, whole.name[:1000]))
    table = watch.server.json(_Table, f"{path}/standings")
    claims: list[_Claim] = [partial(judge.tournament, whole), partial(judge.table, table)]
    if table.ruled_games or table.podium_changed:
        played = watch.server.json(_Table, f"{path}/standings", as_played="true")
        claims.append(partial(judge.as_played, played))
    own = partial(_unmet, watch, stream, since, claims)
    if whole.playoffs or not (whole.championship and whole.podium):
        return own
    of_title = championships.of_title(watch, id, afresh)
    return lambda: own() or of_title()


def of_league(watch: Watch, id: str, afresh: bool) -> Objection:
    mirror, judge = watch.mirror, _Judge(watch, afresh)
    query = "SELECT stream FROM streams WHERE league = ?"
    since = {s: mirror.head(s).version for s in mirror.column(query, LEAGUES.stream(id))}
    seasons = watch.server.json(_League, f"/leagues/{id}").seasons

    def objection() -> str | None:
        own = set(mirror.column(query, LEAGUES.stream(id)))
        for division in (each for season in seasons for each in season.divisions):
            if (stream := TOURNAMENTS.stream(division.tournament)) not in own:
                return f"it shows {stream[:60]}, which is no division of it"
            if division.standings is not None:
                claim = partial(judge.rows, division.standings, division.team_standings)
                if wrong := _unmet(watch, stream, since.get(stream, 1), [claim]):
                    return f"in {stream}, {wrong}"
        return None

    return objection


def _unmet(watch: Watch, stream: str, since: int, claims: Sequence[_Claim]) -> str | None:
    """Each claim must be true of some version from this one on."""
    wrong: dict[_Claim, str] = dict.fromkeys(claims, "it has no events")
    for _, _, state in islice(TOURNAMENTS.replay(watch.mirror.events(stream)), since - 1, None):
        if not (wrong := {claim: why for claim in wrong if (why := claim(state))}):
            break
    return next(iter(wrong.values()), None)


class _Judge:
    def __init__(self, watch: Watch, afresh: bool) -> None:
        self._watch, self._afresh, self._asked = watch, afresh, set[str]()

    def _names(self, players: Sequence[str]) -> list[str]:
        name = self._watch.mirror.name
        wanted = [p for p in players if p not in self._asked and (self._afresh or not name(p))]
        names.ask_for(self._watch, wanted)
        self._asked.update(wanted)
        return [name(player) or "" for player in players]

    def rows(self, shown: list[_Row], of_teams: list[_TeamRow], state: Tournament) -> str | None:
        for team, given_team in zip_longest(
            of_teams, msgspec.convert(teams.table(state), list[_TeamRow])
        ):
            if team != given_team:
                said, given = _team_in_words(team), _team_in_words(given_team)
                return f"its teams' standings show {said}, where the events give {given}"
        table = standings(state)
        named = zip(table, self._names([row.player for row in table]), strict=True)
        due = (msgspec.convert(row.view(name), _Row) for row, name in named)
        for one, other in zip_longest(shown, due):
            if one != other:
                said, given = _in_words(one), _in_words(other)
                return f"its standings show {said}, where the events give {given}"
        return None

    def table(self, shown: _Table, state: Tournament) -> str | None:
        if wrong := self.rows(shown.standings, shown.team_standings, state):
            return wrong
        due = rulings.rulings_of(state)
        if (shown.ruled_games, shown.podium_changed) != (due["ruled_games"], due["podium_changed"]):
            return "it does not show what rulings have changed, as the events give it"
        return None

    def as_played(self, shown: _Table, state: Tournament) -> str | None:
        wrong = self.rows(shown.standings, shown.team_standings, rulings.as_played(state))
        return wrong and f"as it was played, {wrong}"

    def tournament(self, shown: _Tournament, state: Tournament) -> str | None:
        if wrong := self.table(shown, state):
            return wrong
        if shown.podium != (due := self._names(podium(state, standings(state)))):
            return f"its podium is not the one that the events give: {', '.join(due) or 'nobody'}"
        if (shown.final_at is None) != (state.final_at is None):
            return f"its results are {'not ' * (state.final_at is None)}final, by the events"
        return None


def _in_words(row: _Row | None) -> str:
    if row is None:
        return "nobody"
    figures: dict[str, float] = {"rank": row.rank, "points": row.points, "games": row.games}
    figures |= {"ruled": row.ruled} | row.tiebreaks
    listed = ", ".join(f"{name} {value}" for name, value in figures.items())
    return f"{row.player[:60]} ({listed[:200]})"


def _team_in_words(row: _TeamRow | None) -> str:
    if row is None:
        return "no team"
    points = f"{row.match_points} match points, {row.board_points} board points"
    return f"team {row.team_id[:20]} (rank {row.rank}, {points})"
