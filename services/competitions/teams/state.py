"""A competition's teams as its events leave them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, assert_never

from wyps._services.competitions.teams import events
from wyps._services.competitions.teams.events import LineUp, Match, TeamLeavingCause
from wyps._services.core.refusals import NotFound


@dataclass(frozen=True)
class Team:
    name: str
    # In the order of the default line-up. Those beyond the last board are its reserves.
    players: tuple[str, ...]
    captain: str
    club: str | None = None
    status: Literal["entered"] | TeamLeavingCause = "entered"
    line_ups: Mapping[int, LineUp] = field(default_factory=dict)


@dataclass(frozen=True)
class Teams:
    # In the order of first entry.
    by_id: Mapping[str, Team] = field(default_factory=dict)
    # Only a tournament uses the fields below. The teams in its table, with late entries last.
    seeding: tuple[str, ...] = ()
    rounds: tuple[tuple[Match, ...], ...] = ()
    # The next round's, if they are known and nothing has outdated them.
    drawn: tuple[Match, ...] | None = None

    def get(self, id: str) -> Team:
        if id not in self.by_id:
            raise NotFound("this competition has no such team")
        return self.by_id[id]

    def active(self) -> list[str]:
        return [id for id, team in self.by_id.items() if team.status == "entered"]

    @cached_property
    def team_of(self) -> dict[str, str]:
        """By player, among the teams that are in it now."""
        return {player: id for id in self.active() for player in self.by_id[id].players}

    @cached_property
    def played_for(self) -> dict[str, str]:
        """By player, for all who have been on a board."""
        return {
            player: team
            for matches in self.rounds
            for match in matches
            for team, named in ((match.home, match.home_line_up), (match.away, match.away_line_up))
            for player in named
            if player and team
        }

    def has_left_with_team(self, player: str | None) -> bool:
        team = self.played_for.get(player or "")
        return team is not None and self.by_id[team].status != "entered"

    def strength(self, id: str, ratings: Mapping[str, int], boards: int) -> int:
        """The average rating of its default line-up. An empty board counts as 0."""
        rated = [ratings[player] for player in self.by_id[id].players if player in ratings]
        return sum(rated[:boards]) // boards


def evolve(teams: Teams, fact: events.AnyTeamFact) -> Teams:
    match fact:
        case events.TeamEntered():
            new = Team(fact.name, fact.players, fact.captain, fact.club)
            new = replace(new, line_ups=teams.by_id.get(fact.team, new).line_ups)
            return _seeded(replace(teams, by_id={**teams.by_id, fact.team: new}), fact.team)
        case events.TeamLeft():
            return _with(teams, fact.team, status=fact.cause)
        case events.TeamReturned():
            return _seeded(_with(teams, fact.team, status="entered"), fact.team)
        case events.BoardsNamed(round=int(round)):
            line_ups = {**teams.by_id[fact.team].line_ups, round: fact.players}
            return _with(teams, fact.team, line_ups={r: up for r, up in line_ups.items() if up})
        case events.BoardsNamed():
            return _with(teams, fact.team, players=fact.players)
        case events.MatchesDrawn():
            return replace(teams, drawn=fact.matches)
        case _:
            assert_never(fact)


def _with(teams: Teams, id: str, **changes: Any) -> Teams:
    return replace(teams, by_id={**teams.by_id, id: replace(teams.by_id[id], **changes)})


def _seeded(teams: Teams, id: str) -> Teams:
    is_late = teams.seeding and id not in teams.seeding
    return replace(teams, seeding=(*teams.seeding, id)) if is_late else teams
