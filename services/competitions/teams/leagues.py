"""A league of teams: which of them are placed, and what its divisions are told of them. Pure."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace

from wyps._services.competitions.acts import Act
from wyps._services.competitions.competition import Listed
from wyps._services.competitions.leagues.events import Division
from wyps._services.competitions.leagues.state import League
from wyps._services.competitions.teams import decide
from wyps._services.competitions.teams.events import BoardsNamed, SquadFact, TeamEntered
from wyps._services.competitions.tournaments import entries
from wyps._services.competitions.tournaments.events import TournamentFact
from wyps._services.competitions.tournaments.state import Tournament
from wyps._services.core.refusals import StateConflict


def squads(league: League, members: Collection[str]) -> dict[str, tuple[str, ...]]:
    """Of the teams that are in the league and have any of these members, with only those."""
    teams, staying = league.teams, set(members)
    left = {id: tuple(p for p in teams.by_id[id].players if p in staying) for id in teams.active()}
    return {id: players for id, players in left.items() if players}


def best_first(league: League, teams: Mapping[str, tuple[str, ...]]) -> list[str]:
    """A director seeds a team by hand by naming any of its players."""
    by_hand = {} if league.seasons else {player: n for n, player in enumerate(league.by_hand)}

    def place(id: str) -> tuple[int, int]:
        strength = league.teams.strength(id, league.members, league.terms.boards or 1)
        return min(by_hand.get(player, len(by_hand)) for player in teams[id]), -strength

    return sorted(teams, key=place)


def entered_in(league: League, division: Division) -> list[TeamEntered]:
    """As its season starts."""
    playing = squads(league, division.players)
    return [
        replace(decide.as_entered(id, league.teams.by_id[id]), players=playing[id])
        for id in division.teams
    ]


def joining(division: Tournament, act: Act, new: Mapping[str, Listed]) -> list[TournamentFact]:
    """Members who are added to a squad during the season."""
    facts = entries.enter_listed(division, act, new)
    for player in new.keys() & division.entrants.keys():
        # Someone who withdrew from this season comes back to it only by themselves.
        with suppress(StateConflict):
            facts += entries.admit(division, act, player)
    return facts


def passed_on(division: Tournament, fact: SquadFact) -> list[TournamentFact]:
    """A change in the league, for the division in which that team is playing."""
    team = division.teams.by_id[fact.team]
    if isinstance(fact, TeamEntered | BoardsNamed) and team.status != "entered":
        return []
    if isinstance(fact, TeamEntered):
        players = tuple(p for p in fact.players if p in team.players or division.is_active(p))
        fact = replace(fact, players=players or team.players)
    elif isinstance(fact, BoardsNamed):
        fact = replace(fact, players=tuple(p for p in fact.players if p in team.players))
    return [*decide.again(division, fact)]
