"""A club's rules, and the audit of its events, with no database."""

import random

import pytest

from tests.support.decisions import ID, START, given
from wyps._events.event import Event, Head
from wyps._services.audit import clubs as audit
from wyps._services.audit.findings import Fault
from wyps._services.clubs import decide
from wyps._services.clubs.events import (
    ClubClosed,
    ClubCreated,
    ClubTerms,
    MemberAdmitted,
    MemberInvited,
    MembershipAsked,
    OfficerNamed,
    OfficerSucceeded,
    OfficerUnnamed,
    PlayerParted,
)
from wyps._services.clubs.state import CLUBS
from wyps._services.core.act import Act
from wyps._services.core.refusals import Invalid, NotAllowed, Refusal, StateConflict

ADA = Act("ada")
FOUNDED = ClubCreated(ClubTerms("hash"), ADA)


def with_members(*players):
    return given(CLUBS, FOUNDED, *(MemberAdmitted(player, "link") for player in players))


def stored(facts):
    events, head = [], Head(CLUBS.stream(ID))
    for fact in facts:
        events.append(Event.after(head, CLUBS.new_event(fact), START))
        head = events[-1].head
    return events


def test_a_player_asks_once_and_an_officer_admits_them_once():
    asked = with_members().when(decide.join, "bob").then(MembershipAsked("bob"))
    asked.when(decide.join, "bob").then()
    admitted = asked.when(decide.admit, ADA, "bob").then(MemberAdmitted("bob", "request", ADA))
    admitted.when(decide.admit, ADA, "bob").then()
    admitted.when(decide.refuse, ADA, "bob").then_refused(StateConflict, "member by now")


def test_nobody_is_admitted_who_has_not_asked():
    with_members().when(decide.admit, ADA, "bob").then_refused(StateConflict, "invite them")


def test_one_who_was_removed_comes_back_only_by_a_personal_invitation():
    removed = with_members("bob").when(decide.remove, ADA, "bob").and_store()
    removed.when(decide.join, "bob", has_link=True).then_refused(NotAllowed, "removed")
    removed.when(decide.enrol, ADA, ["bob"], ["bob"]).then()
    invited = removed.when(decide.invite, ADA, "bob").then(MemberInvited("bob", ADA))
    invited.when(decide.join, "bob").then(MemberAdmitted("bob", "invitation"))


def test_a_roster_enrols_its_own_accounts_admits_applicants_and_invites_the_rest():
    past = with_members("bob").and_then(MembershipAsked("cy"))
    past.when(decide.enrol, ADA, ["bob", "cy", "di", "new"], ["new"]).then(
        MemberAdmitted("cy", "request", ADA),
        MemberInvited("di", ADA),
        MemberAdmitted("new", "roster", ADA),
    )
    past.when(decide.enrol, ADA, ["bot-club"], []).then_refused(Invalid, "house bot")
    crowd = [f"p{n}" for n in range(decide.MOST_MEMBERS - 1)]
    past.when(decide.enrol, ADA, crowd, []).then_refused(StateConflict, "no room")


def test_the_last_officer_stays():
    alone = with_members("bob")
    alone.when(decide.leave, "ada").then_refused(StateConflict, "last officer")
    for decision in (decide.unname_officer, decide.remove):
        moderator = Act("mod", as_moderator=True)
        alone.when(decision, moderator, "ada").then_refused(StateConflict, "last officer")
    two = alone.when(decide.name_officer, ADA, "bob").then(OfficerNamed("bob", ADA))
    assert two.when(decide.leave, "ada").and_store().state.officers == ("bob",)


def test_an_erased_last_officer_is_followed_by_the_oldest_fit_member_or_the_club_closes():
    past = with_members("bob", "cy", "di")
    after = past.when(decide.leave_for_good, "ada", ["bob"]).then(OfficerSucceeded("ada", "cy"))
    assert (after.state.officers, after.state.active()) == (("cy",), ["bob", "cy", "di"])
    closed = with_members().when(decide.leave_for_good, "ada").and_store()
    closed.when(decide.join, "bob").then_refused(StateConflict, "closed")


@pytest.mark.parametrize("seed", range(20))
def test_any_course_of_requests_agrees_with_a_plain_recount_and_passes_the_audit(seed):
    chance, past, facts = random.Random(seed), with_members(), [FOUNDED]
    members, officers = {"ada"}, {"ada"}
    acts = [decide.admit, decide.invite, decide.refuse, decide.remove]
    acts += [decide.name_officer, decide.unname_officer]
    for _ in range(200):
        player, act = chance.choice(["ada", *"bcde"]), Act(chance.choice(sorted(officers)))
        request = chance.choice(
            [(decision, act, player) for decision in acts]
            + [(decide.join, player, link) for link in (False, False, True)]
            + [(decide.leave, player)]
        )
        try:
            new = past.when(*request).facts
        except Refusal:
            continue
        past, facts = past.and_then(*new), facts + new
        assert past.when(*request).facts == []
        for fact in new:
            members |= {player} if isinstance(fact, MemberAdmitted) else set()
            officers |= {player} if isinstance(fact, OfficerNamed) else set()
            members -= {player} if isinstance(fact, PlayerParted) else set()
            officers -= {player} if isinstance(fact, PlayerParted | OfficerUnnamed) else set()
        assert (set(past.state.active()), set(past.state.officers)) == (members, officers)
        assert officers
        assert officers <= members
    assert audit.judged(stored(facts)).state == past.state


@pytest.mark.parametrize(
    ("forged", "fault"),
    [
        (OfficerNamed("bob", Act("bob")), "no officer"),
        (OfficerNamed("cy", ADA), "only a member"),
        (OfficerUnnamed("ada", ADA), "last officer"),
        (OfficerSucceeded("ada", "cy"), "rules do not give it"),
        (OfficerSucceeded("bob", "bob"), "rules do not give it"),
        (MemberAdmitted("cy", "request", ADA), "rules do not give it"),
        (MemberAdmitted("cy", "invitation"), "rules do not give it"),
        (PlayerParted("bob", "removed"), "rules do not give it"),
        (ClubClosed(Act("bob")), "no officer"),
        (FOUNDED, "rules do not give it"),
    ],
)
def test_the_audit_catches_a_forged_event(forged, fault):
    with pytest.raises(Fault, match=f"event 3 of club/.*{fault}"):
        audit.judged(stored([FOUNDED, MemberAdmitted("bob", "link"), forged]))
