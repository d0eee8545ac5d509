"""Changing a league, together with its divisions."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import assert_never

from wyps._services.competitions import commands as competitions
from wyps._services.competitions.acts import Act
from wyps._services.competitions.competition import CompetitionKind, Decisions
from wyps._services.competitions.entry.effects import tell_directors, tell_invited
from wyps._services.competitions.entry.events import InvitationSet
from wyps._services.competitions.hosting.officers import OfficersSet
from wyps._services.competitions.leagues import decide, events, placement
from wyps._services.competitions.leagues.events import LeagueFact
from wyps._services.competitions.leagues.state import LEAGUES, League
from wyps._services.competitions.teams import leagues as teams
from wyps._services.competitions.teams import notices as team_notices
from wyps._services.competitions.teams.events import SquadFact, TeamEntered, TeamFact
from wyps._services.competitions.tournaments import commands as tournaments
from wyps._services.competitions.tournaments import directing, entries, finality
from wyps._services.competitions.tournaments.events import (
    DirectorsNamed,
    TournamentCreated,
    TournamentFact,
)
from wyps._services.competitions.tournaments.state import TOURNAMENTS, Tournament
from wyps._services.core import texts
from wyps._services.core.backend import Transaction
from wyps._services.core.job_kinds import JobKind
from wyps._services.core.refusals import StateConflict
from wyps._services.core.streams import Replayed
from wyps._services.notices import commands as notices


def change(
    transaction: Transaction, id: str, decision: Callable[[League], Sequence[LeagueFact]]
) -> Replayed[League]:
    return competitions.change(transaction, LEAGUE, id, decision)


def withdraw(
    transaction: Transaction, id: str, player: str, *, after_season: bool
) -> Replayed[League]:
    league = change(transaction, id, lambda league: decide.withdraw(league, player))
    if not after_season:
        own = _may_hold(league.state, player)
        _in_running(transaction, own, lambda t: entries.withdraw(t, player))
    return league


def _may_hold(league: League, player: str) -> list[events.Division]:
    """A squad can change during the season, so a player may be in any division of teams."""
    return [d for d in league.divisions if d.teams or player in d.players]


def order_start(
    transaction: Transaction, league: League, act: Act, season: int
) -> list[LeagueFact]:
    """A decision for `change`. It needs the divisions, to know who would be dropped."""
    return decide.order_start(league, act, season, _divisions(transaction, league))


def declare_final(transaction: Transaction, league: League, act: Act) -> list[LeagueFact]:
    """A decision for `change`, whose facts are all in the divisions that have finished."""
    declare = partial(finality.declare_final_if_finished, act=act)
    ids = [division.tournament for season in league.seasons for division in season.divisions]
    divisions = [tournaments.change(transaction, id, declare).state for id in ids]
    if not any(division.is_final for division in divisions):
        raise StateConflict("results can be declared final once a division has finished")
    return []


def advance(transaction: Transaction, stream: str) -> None:
    def step(league: League) -> list[LeagueFact]:
        return decide.advance(league, _divisions(transaction, league), transaction.now)

    change(transaction, LEAGUES.id_of(stream), step)


def _due_at(transaction: Transaction, league: League) -> int | None:
    due = decide.due_at(league)
    if due is None or due > transaction.now:
        return due
    # A replay in a division holds the next season back. That division's end asks for the step.
    return due if all(division.is_over for division in _divisions(transaction, league)) else None


def _divisions(transaction: Transaction, league: League) -> list[Tournament]:
    return [TOURNAMENTS.load(transaction.begin(), d.tournament).state for d in league.divisions]


def _carry_out(transaction: Transaction, after: Replayed[League], fact: LeagueFact) -> None:
    league, head = after.state, after.head
    notify = partial(
        notices.notify,
        transaction,
        stream=head.stream,
        occasion=head.version,
        title=league.terms.name,
    )
    if isinstance(fact, events.MemberJoined | events.MemberLeft):
        notices.settle(transaction.begin(), head.stream, "entry-waiting", fact.player)
    elif isinstance(fact, events.LeagueEnded):
        notices.settle(transaction.begin(), head.stream, "entry-waiting")
    match fact:
        case events.MemberJoined(pending=True):
            tell_directors(transaction, after, fact.player)
        case events.LeagueTermsChanged():
            _pass_terms_on(transaction, league, fact.act)
            if league.status == "playing" and "round_starts" in league.last_changed:
                for player in (p for division in league.divisions for p in division.players):
                    if player in league.members and player != fact.act.by:
                        notify(player, "timetable-changed")
        case events.SeasonStarted():
            _start_divisions(transaction, league)
        case events.SeasonEnded() if len(league.seasons) != league.terms.seasons:
            for player in decide.idle_members(league, _divisions(transaction, league)):
                notify(player, "confirm-season")
        case events.MemberJoined(act=Act(by=director)) if director != fact.player:
            notify(fact.player, "entered", other=director)
        case events.MemberLeft(cause="inactive"):
            notify(fact.player, "removed", cause="you made no move last season and did not confirm")
        case events.MemberLeft(act=Act() as act):
            notify(fact.player, "removed", cause=f"a {act.role} removed you")
            _in_running(
                transaction,
                _may_hold(league, fact.player),
                lambda t: entries.remove(t, act, fact.player) if fact.player in t.entrants else [],
            )
        case TeamFact():
            _pass_team_on(transaction, league, fact)
        case events.LeagueDirectorsNamed():
            named = [DirectorsNamed(fact.co_directors, fact.act)]
            for division in (d for season in league.seasons for d in season.divisions):
                tournaments.change(transaction, division.tournament, lambda _: named)
        case InvitationSet():
            tell_invited(transaction, after, fact)
        case events.LeagueEnded(status="cancelled"):
            for player in league.members:
                notify(player, "cancelled")
            if by := fact.act:
                _in_running(transaction, league.divisions, lambda t: directing.cancel(t, by))
        case (
            events.LeagueCreated()
            | events.MemberJoined()
            | OfficersSet()
            | events.MemberConfirmed()
            | events.MemberLeft()
            | events.SeededByHand()
            | events.StartOrdered()
            | events.SeasonEnded()
            | events.LeagueEnded()
        ):
            pass
        case _:
            assert_never(fact)
    team_notices.tell(transaction, league, head, fact)


def _pass_terms_on(transaction: Transaction, league: League, act: Act) -> None:
    """Changes to `unlisted` and `round_starts` reach the running divisions at once."""

    def passed_on(**changes: object) -> Callable[[Tournament], list[TournamentFact]]:
        return partial(directing.change_terms, act=act, changes=changes)

    if "unlisted" in league.last_changed:
        listing = passed_on(unlisted=league.terms.unlisted)
        for division in (d for season in league.seasons for d in season.divisions):
            tournaments.change(transaction, division.tournament, listing)
    if "round_starts" in league.last_changed and league.status == "playing":
        dates = passed_on(
            round_starts=league.terms.round_starts, deadline=league.seasons[-1].deadline
        )
        _in_running(transaction, league.divisions, dates)


def _pass_team_on(transaction: Transaction, league: League, fact: SquadFact) -> None:
    def join(division: Tournament) -> list[TournamentFact]:
        if not (isinstance(fact, TeamEntered) and fact.act):
            return []
        squad = division.teams.by_id[fact.team].players
        new = dict.fromkeys(p for p in fact.players if p in league.members and p not in squad)
        listed = competitions.with_ratings(transaction.begin(), division, new)
        return teams.joining(division, fact.act, listed)

    own = [division for division in league.divisions if fact.team in division.teams]
    _in_running(transaction, own, join)
    _in_running(transaction, own, partial(teams.passed_on, fact=fact))


def _in_running(
    transaction: Transaction,
    divisions: Iterable[events.Division],
    decision: Callable[[Tournament], list[TournamentFact]],
) -> None:
    for division in divisions:
        tournaments.change(
            transaction, division.tournament, lambda t: [] if t.is_over else decision(t)
        )


def _start_divisions(transaction: Transaction, league: League) -> None:
    connection, season = transaction.begin(), league.seasons[-1]
    title = texts.read(connection, [league.terms.name]).get(league.terms.name, "")
    for division, label in zip(season.divisions, placement.labels(season.divisions), strict=True):
        name = texts.keep(connection, f"{title}, season {len(league.seasons)}, division {label}")
        table = decide.first_table(league, division)
        terms = decide.division_terms(league.terms, name, season.deadline, table)
        created = TournamentCreated(league.director, terms, league.co_directors, league=league.id)
        # In the first season, the ratings that placed the players also seed the divisions.
        listed = {
            p: league.members[p] if len(league.seasons) == 1 else None for p in division.players
        }
        tournaments.create_automatically(transaction, division.tournament, created, listed)
        if division.teams:
            _enter_teams(transaction, league, division)
        tournaments.start_now(transaction, division.tournament)


def _enter_teams(transaction: Transaction, league: League, division: events.Division) -> None:
    entered = teams.entered_in(league, division)
    tournaments.change(transaction, division.tournament, lambda _: entered)


LEAGUE: CompetitionKind[League, LeagueFact] = CompetitionKind(
    LEAGUES,
    Decisions(
        create=decide.create,
        join=decide.join,
        enter_listed=decide.enter_listed,
        admit=decide.admit,
        remove=decide.remove,
        change_terms=decide.change_terms,
        name_directors=decide.name_directors,
        cancel=decide.cancel,
    ),
    carry_out=_carry_out,
    advancing=JobKind.ADVANCE_LEAGUE,
    due_at=_due_at,
    require_feasible=decide.require_feasible,
)
