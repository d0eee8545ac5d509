"""Changing a club, together with its competitions."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from wyps._services.clubs import commands as clubs
from wyps._services.clubs import decide
from wyps._services.clubs.events import ClubFact, MemberInvited, OfficerNamed
from wyps._services.clubs.state import CLUBS, Club
from wyps._services.competitions import consent, holding
from wyps._services.competitions.hosting import rules
from wyps._services.competitions.leagues import commands as leagues
from wyps._services.competitions.leagues import decide as league_rules
from wyps._services.competitions.leagues.events import LeagueFact
from wyps._services.competitions.leagues.state import League
from wyps._services.competitions.rosters import freeing
from wyps._services.competitions.series import commands as series
from wyps._services.competitions.tournaments import commands as tournaments
from wyps._services.competitions.tournaments import entries
from wyps._services.competitions.tournaments.events import TournamentFact
from wyps._services.competitions.tournaments.state import Tournament
from wyps._services.core import texts
from wyps._services.core.act import Act
from wyps._services.core.backend import Transaction
from wyps._services.core.refusals import StateConflict
from wyps._services.core.streams import Replayed
from wyps._services.players import invitations, sanctions
from wyps._services.players import queries as players
from wyps._services.players.names import is_house

# An officer's decision about one player.
About = Callable[[Club, Act, str], Sequence[ClubFact]]


def create(
    transaction: Transaction, id: str, founder: str, name: str, description: str | None = None
) -> Replayed[Club]:
    consent.require_may_organise(transaction.begin(), transaction.settings, founder)
    return clubs.create(transaction, id, founder, name, description)


def change(transaction: Transaction, id: str, decision: clubs.Decision) -> Replayed[Club]:
    before = clubs.locked(transaction, id)
    after = clubs.append(transaction, before, decision(before.state))
    old, new = before.state, after.state
    if new.officers != old.officers:
        _pass_officers_on(transaction, id)
        for each in holding.series_of(transaction, id):
            series.change(transaction, each.id)
    if gone := set(old.active()) - set(new.active()):
        _withdraw_entries(transaction, id, gone)
        freeing.free_unused(transaction, gone)
    return after


def _pass_officers_on(transaction: Transaction, id: str) -> None:
    """Any change of a competition first records its club's officers, so an empty one will do.

    While this waits for one's lock, that may open its next edition or season. Hence the loop.
    """
    done: set[str] = set()
    while True:
        of_leagues, of_tournaments = holding.hosted_by(transaction, id, past_too=True)
        found = {each.id for each in of_leagues} | {each.id for each in of_tournaments}
        if found <= done:
            return
        for league in (each for each in of_leagues if each.id not in done):
            leagues.change(transaction, league.id, lambda _: [])
        for tournament in (each for each in of_tournaments if each.id not in done):
            tournaments.change(transaction, tournament.id, lambda _: [])
        done |= found


def _withdraw_entries(transaction: Transaction, id: str, gone: Collection[str]) -> None:
    """From what is for members only. A tournament or season that has begun is played out."""
    of_leagues, of_tournaments = holding.hosted_by(transaction, id)
    for player in gone:
        for league in of_leagues:
            if rules.members_only(league.terms) and player in league.everyone():
                leagues.change(transaction, league.id, partial(_leave_league, player))
        for tournament in of_tournaments:
            is_waiting = tournament.status == "open" and player in tournament.entrants
            if rules.members_only(tournament.terms) and is_waiting:
                tournaments.change(transaction, tournament.id, partial(_leave_unstarted, player))


def _leave_league(player: str, league: League) -> Sequence[LeagueFact]:
    return [] if league.is_over else league_rules.withdraw(league, player)


def _leave_unstarted(player: str, tournament: Tournament) -> Sequence[TournamentFact]:
    return entries.withdraw(tournament, player) if tournament.status == "open" else []


def direct(
    transaction: Transaction,
    id: str,
    officer: str,
    reason: str | None,
    decision: Callable[[Club, Act], Sequence[ClubFact]],
) -> Replayed[Club]:
    """A change that only an officer or moderator may make."""

    def as_officer(club: Club) -> Sequence[ClubFact]:
        facts = decision(club, clubs.act_in(transaction.begin(), club, officer, reason))
        invited = [fact.player for fact in facts if isinstance(fact, MemberInvited)]
        consent.require_may_invite(transaction.begin(), officer, invited)
        return facts

    return change(transaction, id, as_officer)


def direct_player(
    transaction: Transaction,
    id: str,
    officer: str,
    decision: About,
    player: str,
    reason: str | None,
) -> Replayed[Club]:
    """`player` is a name."""

    def about(club: Club, act: Act) -> Sequence[ClubFact]:
        (named,) = players.ids_of(transaction.begin(), [player])
        facts = decision(club, act, named)
        if any(isinstance(fact, OfficerNamed) for fact in facts):
            _require_fit_for_office(transaction, officer, named)
        return facts

    return direct(transaction, id, officer, reason, about)


def _require_fit_for_office(transaction: Transaction, officer: str, player: str) -> None:
    consent.require_no_block(transaction.begin(), officer, [player], "you cannot name {}")
    if _unfit_for_office(transaction, [player]):
        raise StateConflict(
            "an officer needs an account that has been claimed, and has no sanction for abuse"
        )


def _unfit_for_office(transaction: Transaction, members: list[str]) -> set[str]:
    connection = transaction.begin()
    abusers = sanctions.in_force_among(connection, members, "abuse")
    return freeing.unclaimed_among(connection, members) | set(abusers)


def join(transaction: Transaction, id: str, player: str, code: str | None) -> Replayed[Club]:
    def ask(club: Club) -> Sequence[ClubFact]:
        if club.has_member(player):
            return []
        sanctions.require_none(transaction.begin(), player, "abuse", "join a club")
        if code is not None and club.standing_of(player) != "invited":
            invitations.require_valid(transaction.begin(), CLUBS.stream(id), code)
        return decide.join(club, player, has_link=code is not None)

    asked = change(transaction, id, ask)
    officers = asked.state.officers
    # Officers who are all house bots would never answer a request, so it is granted at once.
    if asked.state.standing_of(player) == "asked" and officers and all(map(is_house, officers)):
        return change(transaction, id, lambda club: decide.admit(club, Act(officers[0]), player))
    return asked


def leave_for_good(transaction: Transaction, id: str, player: str) -> None:
    def leave(club: Club) -> Sequence[ClubFact]:
        return decide.leave_for_good(club, player, _unfit_for_office(transaction, club.active()))

    change(transaction, id, leave)


def change_terms(
    transaction: Transaction, id: str, officer: str, reason: str | None = None, **asked: str | None
) -> Replayed[Club]:
    def rewrite(club: Club, act: Act) -> Sequence[ClubFact]:
        changes: dict[str, Any] = {
            term: text and texts.keep_if_new(transaction.begin(), text, getattr(club.terms, term))
            for term, text in asked.items()
        }
        return decide.change_terms(club, act, replace(club.terms, **changes))

    return direct(transaction, id, officer, reason, rewrite)


def close(transaction: Transaction, id: str, officer: str, reason: str | None) -> Replayed[Club]:
    def shut(club: Club, act: Act) -> Sequence[ClubFact]:
        facts = decide.close(club, act)
        are_over = not any(holding.hosted_by(transaction, id))
        are_over = are_over and all(each.is_over for each in holding.series_of(transaction, id))
        if facts and not are_over:
            raise StateConflict("the club has competitions that are not over: end or cancel them")
        return facts

    return direct(transaction, id, officer, reason, shut)
