"""Judging what a tournament's or a league's events say of its teams."""

from collections import Counter
from collections.abc import Callable

from wyps._services.audit.findings import require
from wyps._services.competitions.leagues.events import Division
from wyps._services.competitions.leagues.state import League
from wyps._services.competitions.teams import decide, formats, leagues, rounds
from wyps._services.competitions.teams.events import (
    AnyTeamFact,
    MatchesDrawn,
    SquadFact,
    TeamEntered,
)
from wyps._services.competitions.tournaments import progress
from wyps._services.competitions.tournaments.events import Pairing
from wyps._services.competitions.tournaments.state import Tournament


def judge(
    state: Tournament, fact: AnyTeamFact, judge_round: Callable[[Tournament, Pairing], None]
) -> None:
    if isinstance(fact, MatchesDrawn):
        is_next = state.status == "playing" and fact.round == len(state.rounds) + 1
        require(is_next and progress.is_draw_due(state), f"no draw of round {fact.round} was due")
        judge_round(state, rounds.seated(state, fact.round, fact.matches, fact.pairer))
    else:
        judge_squad(state, fact, by_league=state.league is not None and state.status == "open")


def judge_squad(host: decide.Host, fact: SquadFact, by_league: bool = False) -> None:
    if isinstance(fact, TeamEntered):
        require(fact.act or by_league, "no director entered that team")
    else:
        require(fact.act is None or fact.act.by == fact.by, "it has two authors")
    require(decide.again(host, fact) == [fact], "the team cannot be changed in this way")


def judge_division(league: League, division: Division, at_start: Tournament | None) -> None:
    """It started with the league's teams, as they were then."""
    teams = at_start.teams.by_id if at_start else {}
    entered = [
        decide.as_entered(id, team) for id, team in teams.items() if team.status == "entered"
    ]
    is_right = entered == leagues.entered_in(league, division)
    require(is_right, f"tournament/{division.tournament} has other teams than the league gives it")


def judge_by_the_rules(state: Tournament, pairing: Pairing) -> None:
    """A round that another version of the pairer made. Its games have no ids."""
    drawn = rounds.without_players(pairing.matches)
    due = rounds.seated(state, pairing.round, drawn, pairing.pairer)
    require(pairing == due, "its boards are not those of the line-ups")
    if state.terms.format == "round-robin":
        require(list(drawn) == formats.fixtures(state, pairing.round), "these are not its matches")
        return
    playing = Counter(team for match in drawn for team in (match.home, match.away) if team)
    require(playing == Counter(state.teams.active()), "not every team is paired exactly once")
    require(sum(match.away is None for match in drawn) <= 1, "more than one team has a bye")
    met = {frozenset((m.home, m.away)) for matches in state.teams.rounds for m in matches}
    is_new = all(frozenset((match.home, match.away)) not in met for match in drawn)
    require(is_new, "two teams meet again, or one has a second bye")
