"""Who may enter by themselves: the same stories for a tournament and for a league."""

from dataclasses import dataclass

import pytest

from tests.support.competitions import ACT, entered
from tests.support.decisions import START, given
from wyps._services.competitions.competition import Listed
from wyps._services.competitions.entry import decide
from wyps._services.competitions.entry.events import InvitationSet
from wyps._services.competitions.leagues import decide as leagues
from wyps._services.competitions.leagues import log as league_log
from wyps._services.competitions.leagues.commands import LEAGUE
from wyps._services.competitions.tournaments import entries, recurrence
from wyps._services.competitions.tournaments import log as tournament_log
from wyps._services.competitions.tournaments.commands import TOURNAMENT
from wyps._services.core.refusals import Invalid, NotAllowed, StateConflict


@dataclass(frozen=True)
class Kind:
    of: object
    withdraw: object
    log_entry: object
    terms: dict

    def __getattr__(self, decision):
        return getattr(self.of.decisions, decision)

    def created(self, **asked):
        terms = {"name": "", "variant": "standard", "size": 7} | self.terms | asked
        return given(self.of.streams, self.create("director", terms))

    def joined(self, past, player, rating=1500):
        return past.when(self.join, player, rating, False).and_store()

    def refuses(self, past, player, rating, words):
        past.when(self.join, player, rating, False).then_refused(NotAllowed, words)


@pytest.fixture(params=["tournament", "league"])
def kind(request):
    if request.param == "league":
        return Kind(LEAGUE, leagues.withdraw, league_log.entry, {})
    return Kind(TOURNAMENT, entries.withdraw, tournament_log.entry, {"format": "swiss"})


def test_rating_limits_include_their_ends(kind):
    past = kind.created(min_rating=1400, max_rating=1600)
    assert kind.joined(kind.joined(past, "a", 1400), "b", 1600).state.active() == ["a", "b"]
    kind.refuses(past, "c", 1399, "rated from 1400 to 1600, and your rating is 1399")
    kind.refuses(kind.created(max_rating=0), "c", 1, "rated 0 or less")
    kind.refuses(kind.created(min_rating=1800), "director", 1500, "rated 1800 or more")


def test_limits_that_nobody_could_meet_are_refused(kind):
    with pytest.raises(Invalid, match="min_rating: this cannot be more than max_rating"):
        kind.created(min_rating=1601, max_rating=1600)


def test_a_director_may_enter_someone_outside_the_limits_and_the_log_says_so(kind):
    past = kind.created(max_rating=1600)
    (fact,) = past.when(kind.enter_listed, ACT, {"a": Listed(1900, False)}).facts
    assert kind.log_entry(past.state, fact).what.endswith(
        "1900, which is outside the rating limits"
    )
    (fact,) = past.when(decide.invite, ACT, ["b"]).facts
    assert kind.log_entry(past.state, fact).what == "invited {}, whatever their rating"
    assert kind.joined(past.and_then(fact), "b", 1900).state.active() == ["b"]


def test_new_terms_put_nobody_out_and_whoever_left_may_come_back(kind):
    past = kind.joined(kind.created(), "a", 1900)
    changes = {"max_rating": 1600, "invitation_only": True}
    past = past.when(kind.change_terms, ACT, changes).and_store()
    assert past.state.active() == ["a"]
    past = past.when(kind.withdraw, "a").and_store()
    assert kind.joined(past, "a", 1900).state.active() == ["a"]


def test_an_invitation_can_be_taken_back_until_it_is_used(kind):
    past = kind.created(invitation_only=True)
    kind.refuses(past, "a", 1500, "is by invitation: ask a director")
    past = past.when(decide.invite, ACT, ["a", "a"]).then(InvitationSet("a", "personal", ACT))
    past.when(decide.invite, ACT, ["a"]).then()
    past = kind.joined(past, "a")
    past.when(decide.take_back, ACT, "a").then_refused(StateConflict, "remove them instead")
    past = past.when(kind.withdraw, "a").and_store()
    past = past.when(decide.take_back, ACT, "a").then(InvitationSet("a", "taken-back", ACT))
    past.when(decide.take_back, ACT, "a").then()
    kind.refuses(past, "a", 1500, "yours was taken back")


def test_a_link_waives_neither_limits_nor_approval_but_a_name_does(kind):
    past = kind.created(invitation_only=True, approval=True, max_rating=1600)
    past = past.when(decide.invite_by_link, "a").then(InvitationSet("a", "general"))
    kind.refuses(past, "a", 1700, "rated 1600 or less")
    assert kind.joined(past, "a").state.active() == []
    past = past.when(decide.invite, ACT, ["a"]).and_store()
    assert kind.joined(past, "a", 1700).state.active() == ["a"]


def test_nobody_is_invited_who_could_not_come(kind):
    past = kind.joined(kind.created(), "a").when(kind.remove, ACT, "a").and_store()
    past.when(decide.invite, ACT, ["a"]).then_refused(StateConflict, "was removed")
    past.when(decide.invite, ACT, ["bot-club"]).then_refused(Invalid, "house bot")
    crowd = [f"p{n}" for n in range(decide.MOST_INVITED + 1)]
    past.when(decide.invite, ACT, crowd).then_refused(StateConflict, "at most 1000")


def test_after_the_end_only_its_description_and_listing_can_change(kind):
    past = kind.created().when(kind.cancel, ACT).and_store()
    assert past.when(kind.change_terms, ACT, {"unlisted": True}).and_store().state.terms.unlisted
    past.when(kind.change_terms, ACT, {"min_rating": 1}).then_refused(StateConflict, "cancelled")


def test_a_leagues_entry_waits_until_it_is_admitted_refused_or_withdrawn():
    kind = Kind(LEAGUE, leagues.withdraw, league_log.entry, {})
    past = kind.joined(kind.joined(kind.created(approval=True), "a", 1700), "director")
    assert (past.state.pending, past.state.active()) == ({"a": 1700}, ["director"])
    past.when(leagues.join, "a", 1700).then()
    past.when(leagues.order_start, ACT, 1).then_refused(StateConflict, "1 have joined")
    assert past.when(leagues.admit, ACT, "a", 1).and_store().state.members["a"] == 1700
    kind.refuses(past.when(leagues.remove, ACT, "a").and_store(), "a", 1700, "has removed you")
    left = past.when(leagues.withdraw, "a").and_store()
    left.when(leagues.admit, ACT, "a", 1700).then_refused(StateConflict, "has not asked")
    assert kind.joined(left, "a").state.pending == {"a": 1500}


def test_the_next_edition_invites_those_of_this_one():
    past = entered("swiss", "ab", invitation_only=True, repeat="weekly", starts_at=START)
    past = past.when(decide.invite, ACT, ["c", "d"]).and_store()
    past = past.when(decide.take_back, ACT, "d").and_store()
    past.when(entries.remove, ACT, "b").and_store().when(recurrence.invitations_for_next).then(
        InvitationSet("c", "personal"), InvitationSet("a", "general")
    )
