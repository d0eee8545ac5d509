"""Storing a club's facts, and telling those whom they concern.

Change a club through `competitions.hosting.commands`, which brings its competitions along.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import assert_never

from wyps._events import store
from wyps._events.connection import Connection
from wyps._services.clubs import events
from wyps._services.clubs.events import ClubFact, ClubTerms
from wyps._services.clubs.state import CLUBS, Club
from wyps._services.core import texts
from wyps._services.core.act import Act
from wyps._services.core.backend import Transaction
from wyps._services.core.streams import Replayed
from wyps._services.notices import commands as notices
from wyps._services.players import blocks, roles, sanctions, stamps

Decision = Callable[[Club], Sequence[ClubFact]]


def create(
    transaction: Transaction, id: str, founder: str, name: str, description: str | None
) -> Replayed[Club]:
    """An id is created only once."""
    connection = transaction.begin()
    if existing := CLUBS.find(connection, id):
        return existing
    about = texts.keep(connection, description) if description else None
    terms = ClubTerms(texts.keep(connection, name), about)
    return CLUBS.append(transaction, id, None, [events.ClubCreated(terms, Act(founder))])


def locked(transaction: Transaction, id: str) -> Replayed[Club]:
    store.lock(transaction.begin(), CLUBS.stream(id))
    return CLUBS.load(transaction.begin(), id)


def append(
    transaction: Transaction, before: Replayed[Club], facts: Sequence[ClubFact]
) -> Replayed[Club]:
    after = CLUBS.append(transaction, before.state.id, before, facts)
    for version, fact in enumerate(facts, before.head.version + 1):
        _tell(transaction, before.state, fact, version)
    if after.state.terms.name != before.state.terms.name:
        # The pages of its competitions show the name too.
        stamps.outdate_pages(transaction.begin())
    return after


def require_officer(connection: Connection, club: Club, player: str) -> None:
    club.require_officer(player)
    sanctions.require_none(connection, player, "abuse", "act for a club")


def act_in(connection: Connection, club: Club, player: str, reason: str | None) -> Act:
    """The act of an officer, or of a moderator who overrules them."""
    as_moderator = player not in club.officers and roles.is_moderator(connection, player)
    if as_moderator:
        sanctions.require_none(connection, player, "abuse", "act for a club")
    else:
        require_officer(connection, club, player)
    return Act(player, texts.keep(connection, reason) if reason else None, as_moderator)


def _tell(transaction: Transaction, club: Club, fact: ClubFact, version: int) -> None:
    """`club` is as it was before the fact."""
    connection, stream = transaction.begin(), CLUBS.stream(club.id)
    notify = partial(
        notices.notify, transaction, stream=stream, occasion=version, title=club.terms.name
    )

    def settle(player: str) -> None:
        if club.standing_of(player) == "asked":
            notices.settle(connection, stream, "club-request", player)
        elif club.standing_of(player) == "invited":
            notices.settle(connection, stream, "club-invitation", to=player)

    match fact:
        case events.MembershipAsked():
            deaf = blocks.blockers_among(connection, club.officers, fact.player)
            for officer in set(club.officers) - deaf:
                notify(officer, "club-request", other=fact.player)
        case events.MemberInvited():
            notify(fact.player, "club-invitation", other=fact.act.by)
        case events.MemberAdmitted():
            settle(fact.player)
            if fact.act:
                notify(fact.player, "club-admitted", other=fact.act.by)
        case events.PlayerParted():
            settle(fact.player)
            if fact.act and club.standing_of(fact.player) == "asked":
                notify(fact.player, "club-refused")
            elif fact.act and fact.act.by != fact.player and club.has_member(fact.player):
                who = "a moderator" if fact.act.as_moderator else "an officer"
                notify(fact.player, "removed", cause=f"{who} removed you")
        case events.OfficerNamed():
            notify(fact.player, "club-officer")
        case events.OfficerSucceeded():
            if fact.successor:
                notify(fact.successor, "club-officer")
        case events.OfficerUnnamed():
            if fact.act.by != fact.player:
                notify(fact.player, "club-officer-unnamed", other=fact.act.by)
        case events.ClubClosed():
            for member in set(club.active()) - {fact.act.by}:
                notify(member, "club-closed", other=fact.act.by)
        case events.ClubCreated() | events.ClubTermsChanged() | events.ClubReopened():
            pass
        case _:
            assert_never(fact)
