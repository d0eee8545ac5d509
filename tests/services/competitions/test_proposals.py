"""A round that awaits review: what is approved, and what becomes of a director's own pairings."""

import pytest

from tests.support.competitions import ACT, entered, started, stepped
from wyps._services.competitions.tournaments import directing, events, projection
from wyps._services.competitions.tournaments.events import Pair
from wyps._services.core.refusals import StateConflict

BY_HAND = [Pair("a", "b"), Pair("c", "d")]


def shown(past):
    return projection.describe(past.state)["proposal"]


def seats(past):
    return [pairing["black"] + (pairing["white"] or "") for pairing in shown(past)["pairings"]]


def paired_by_hand(past=None):
    past = past or started("swiss", review_pairings=True)
    return past.when(directing.change_pairings, ACT, BY_HAND).and_store()


def test_only_the_proposal_that_was_seen_is_approved():
    past = started("swiss", review_pairings=True)
    stale, past = shown(past)["id"], paired_by_hand(past)
    approval = (directing.approve_pairings, ACT, 1, shown(past)["id"])
    past.when(directing.approve_pairings, ACT, 1, stale).then_refused(StateConflict, "changed")
    past = stepped(past.when(*approval).then(events.ProposalAnswered(True, ACT)))
    past.when(*approval).then()
    past.when(directing.approve_pairings, ACT, 1, stale).then_refused(StateConflict, "changed")


def test_an_edit_is_approved_in_the_same_act():
    past = started("swiss", review_pairings=True)
    past = past.when(directing.approve_pairings, ACT, None, shown(past)["id"], BY_HAND).and_store()
    assert (seats(past), shown(past)["approved"]) == (["ab", "cd"], True)


@pytest.mark.parametrize(
    ("change", "kept", "unseated", "sitting_out"),
    [
        (events.PlayerEntered("e", 1500), ["ab", "cd"], ["e"], []),
        (events.PlayerLeft("a", "withdrew"), ["cd"], ["b"], []),
        (events.RoundSkipped("d", 1, True), ["ab"], ["c"], ["d"]),
        (events.PairForbidden(("b", "a"), True, ACT), ["cd"], ["a", "b"], []),
    ],
)
def test_hand_pairings_outlast_a_change_and_need_a_new_approval(
    change, kept, unseated, sitting_out
):
    before = paired_by_hand().and_then(events.ProposalAnswered(True, ACT))
    past = stepped(before.and_then(change))
    now = shown(past)
    assert (seats(past), now["unseated"], now["sitting_out"]) == (kept, unseated, sitting_out)
    assert (now["approved"], now["hand_pairings"]) == (False, "amended")
    assert now["id"] != shown(before)["id"]


def test_by_the_old_rules_they_are_discarded_and_that_is_said():
    old = entered("swiss", review_pairings=True).and_then(
        events.TournamentStarted(tuple("abcd"), 2)
    )
    past = stepped(paired_by_hand(stepped(old)).and_then(events.PlayerEntered("e", 1500)))
    assert (shown(past)["by_hand"], shown(past)["hand_pairings"]) == (False, "discarded")


def test_a_round_remembers_who_had_no_seat():
    past = started("swiss", review_pairings=True)
    past = past.when(directing.approve_pairings, ACT, 1, None, [Pair("a", "b"), Pair("c")])
    assert projection.describe(stepped(past.and_store()).state)["rounds"][0]["sitting_out"] == ["d"]


def test_those_who_would_be_left_out_are_listed_before_the_start():
    past = entered("knockout", "abc", check_in=True).and_then(
        *map(events.PlayerCheckedIn, "ab"), events.PlayerEntered("e", 1500, pending=True)
    )
    left_out = [(e["name"], e["status"]) for e in projection.describe(past.state)["left_out"]]
    assert left_out == [("c", "not-checked-in"), ("e", "not-admitted")]
