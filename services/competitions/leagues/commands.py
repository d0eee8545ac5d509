"""Changing a league, together with its divisions."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

from wyps._events import store
from wyps._services.competitions.acts import Act
from wyps._services.competitions.leagues import decide, events, placement, queries
from wyps._services.competitions.leagues.events import LeagueCreated, LeagueFact
from wyps._services.competitions.leagues.state import LEAGUES, League
from wyps._services.competitions.tournaments import commands as tournaments
from wyps._services.competitions.tournaments import directing, entries
from wyps._services.competitions.tournaments.events import (
    DirectorsNamed,
    TournamentCreated,
    TournamentFact,
)
from wyps._services.competitions.tournaments.state import Tournament
from wyps._services.core import texts
from wyps._services.core.backend import Transaction
from wyps._services.core.job_kinds import JobKind
from wyps._services.core.projection import Document
from wyps._services.core.streams import Replayed
from wyps._services.notices import commands as notices
from wyps._services.ratings import queries as ratings


def people(transaction: Transaction, id: str) -> tuple[Iterable[str], Iterable[str]]:
    league = LEAGUES.load(transaction.connection, id).state
    return league.directors, [*league.members, *league.former]


def shown(transaction: Transaction, id: str) -> Document:
    return dict(queries.read(transaction.connection, id))


def create(
    transaction: Transaction, id: str, created: LeagueCreated, listed: Mapping[str, int | None]
) -> None:
    if not LEAGUES.find(transaction.connection, id):
        LEAGUES.append(transaction, id, None, [created])
        enter_listed(transaction, id, created.act, listed)


def rating_in(transaction: Transaction, league: League, player: str) -> int:
    return ratings.points_of(transaction.connection, player, league.terms.variant)


def enter_listed(
    transaction: Transaction, id: str, act: Act, listed: Mapping[str, int | None]
) -> None:
    def enter(league: League) -> list[LeagueFact]:
        rated = tournaments.with_ratings(transaction, league.terms.variant, listed)
        return decide.enter_listed(league, act, rated)

    change(transaction, id, enter)


def withdraw(transaction: Transaction, id: str, player: str, *, after_season: bool) -> None:
    league = change(transaction, id, lambda league: decide.withdraw(league, player))
    if not after_season and (division := league.division_of(player)):
        _in_running(transaction, [division], lambda t: entries.withdraw(t, player))


def advance(transaction: Transaction, stream: str) -> None:
    def step(league: League) -> list[LeagueFact]:
        return decide.advance(league, _divisions(transaction, league), transaction.now)

    change(transaction, LEAGUES.id_of(stream), step, is_a_step=True)


def change(
    transaction: Transaction,
    id: str,
    decision: Callable[[League], Sequence[LeagueFact]],
    *,
    is_a_step: bool = False,
) -> League:
    store.lock(transaction.connection, LEAGUES.stream(id))
    league = LEAGUES.load(transaction.connection, id)
    facts = decision(league.state)
    for fact in facts:
        league = LEAGUES.append(transaction, id, league, [fact])
        _carry_out(transaction, league, fact)
    due = decide.due_at(league.state)
    # A step that is overdue and did nothing is waiting for a replay, whose end will ask again.
    if due and (facts or (is_a_step and due > transaction.now)):
        due = max(due, transaction.now)
        transaction.enqueue(
            JobKind.ADVANCE_LEAGUE, league.head.stream, league.head.version, due=due
        )
    return league.state


def _divisions(transaction: Transaction, league: League) -> list[Tournament]:
    return [tournaments.current(transaction, division.tournament) for division in league.divisions]


def _carry_out(transaction: Transaction, after: Replayed[League], fact: LeagueFact) -> None:
    league, head = after.state, after.head
    notify = partial(
        notices.notify,
        transaction,
        stream=head.stream,
        occasion=head.version,
        title=league.terms.name,
    )
    match fact:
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
            notify(fact.player, "removed", cause="a director removed you")
            own = filter(None, [league.division_of(fact.player)])
            _in_running(transaction, own, lambda t: entries.remove(t, act, fact.player))
        case events.LeagueDirectorsNamed():
            named = [DirectorsNamed(fact.co_directors, fact.act)]
            for division in (d for season in league.seasons for d in season.divisions):
                tournaments.change(transaction, division.tournament, lambda _: named)
        case events.LeagueEnded(status="cancelled"):
            for player in league.members:
                notify(player, "cancelled")
            if by := fact.act:
                _in_running(transaction, league.divisions, lambda t: directing.cancel(t, by))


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
    connection, season = transaction.connection, league.seasons[-1]
    title = texts.read(connection, [league.terms.name]).get(league.terms.name, "")
    for division, label in zip(season.divisions, placement.labels(season.divisions), strict=True):
        name = texts.keep(connection, f"{title}, season {len(league.seasons)}, division {label}")
        terms = decide.division_terms(league.terms, name, season.deadline)
        created = TournamentCreated(league.director, terms, league.co_directors, league=league.id)
        # In the first season, the ratings that placed the players also seed the divisions.
        listed = {
            p: league.members[p] if len(league.seasons) == 1 else None for p in division.players
        }
        tournaments.create(transaction, division.tournament, created, listed)
        tournaments.start_now(transaction, division.tournament)
