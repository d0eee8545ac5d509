"""Who goes through in a knockout after removals and corrections."""

from dataclasses import replace

import pytest

from tests.support.client import ok
from tests.support.competitions import (
    ACT,
    BLACK_STAYS_AWAY,
    BLACK_WINS,
    entered,
    round_played,
    running_games,
    stepped,
)
from tests.support.organiser import Cup
from wyps._services.competitions.tournaments.events import (
    PlayerLeft,
    ResultRecorded,
    TournamentStarted,
)
from wyps._services.competitions.tournaments.formats import knockout


def semi_finals(rules=2, **asked):
    start = TournamentStarted(tuple("abcd"), 2, rules=rules)
    return stepped(entered("knockout", **asked).and_then(start))


def seats(pairs):
    return [(pair.black, pair.white) for pair in pairs]


@pytest.mark.parametrize(("rules", "final"), [(1, ("b", "d")), (2, ("b", None))])
def test_nobody_goes_through_from_a_match_that_both_left_unless_by_the_old_rules(rules, final):
    past = semi_finals(rules)
    past = past.and_then(
        PlayerLeft("a", "removed", ACT),
        ResultRecorded(running_games(past)[0], BLACK_STAYS_AWAY),
        PlayerLeft("d", "withdrew"),
    )
    assert seats(stepped(round_played(past)).state.rounds[1]) == [final]


def test_a_proposed_final_loses_a_player_whose_match_is_abandoned():
    past = semi_finals()
    terms = replace(past.state.terms, review_pairings=True)
    past = stepped(round_played(replace(past, state=replace(past.state, terms=terms))))
    past = past.and_then(PlayerLeft("d", "removed", ACT), PlayerLeft("a", "removed", ACT))
    assert seats(stepped(past).state.proposal.pairs) == [("b", None)]


def test_a_correction_can_be_corrected_back_and_no_game_id_comes_twice():
    past = semi_finals()
    semi_final = running_games(past)[0]
    past = stepped(round_played(past))
    games = running_games(past)
    for winner, final in (("white", ("b", "d")), ("black", ("a", "b"))):
        ruling = ResultRecorded(semi_final, replace(BLACK_WINS, winner=winner), ACT)
        past = past.and_then(ruling).when(knockout.reseatings).and_store()
        assert seats(past.state.rounds[1]) == [final]
        games += running_games(past)
    assert len(set(games)) == 3
    past.when(knockout.reseatings).then()


def trophies(player):
    return [
        (t["rank"], t["players"]) for t in player.read(f"/players/{player.name}/trophies")["items"]
    ]


def test_a_removed_pair_leaves_a_final_that_was_paired_between_the_removals(stack):
    cup = Cup(stack, "knockout", 4).start()
    first, second, _, fourth = cup.players
    cup.finish(cup.game_of(second))
    for player in (first, fourth):
        ok(cup.direct("remove", player=player.name, reason="cheating"))
        cup.now()
    assert (cup.seeds(2), cup.now()["status"]) == ([(2, 0)], "finished")
    assert [trophies(player) for player in (second, first, fourth)] == [[(1, 4)], [], []]


def test_a_corrected_semi_final_changes_the_final_only_until_someone_has_moved(stack):
    cup = Cup(stack, "knockout", 4).start()
    first, second, _, _ = cup.players
    ruling = f"games/{cup.game_of(first)['game']}/ruling"
    cup.finish_round()
    (wrong,) = cup.running()
    assert ok(cup.direct(ruling, winner="white", reason="appeal"))["warnings"] == []
    assert (cup.seeds(2), cup.game(wrong)["reason"]) == ([(2, 4)], "annulled")
    (final,) = cup.running()
    second.move(cup.game(final))
    (warning,) = cup.anyone.read(f"{cup.path}/{ruling.removesuffix('ruling')}warnings")["warnings"]
    assert "can no longer change who went through" in warning
    assert ok(cup.direct(ruling, winner="black", reason="second appeal"))["warnings"] == [warning]
    assert cup.running() == [final]


def test_a_final_at_a_real_board_keeps_its_players_until_the_director_annuls_it(stack):
    cup = Cup(stack, "knockout", 4, over_the_board=True).start()
    semi_finals = [f"games/{pairing['game']}" for pairing in cup.running()]
    for game in semi_finals:
        ok(cup.direct(f"{game}/report", winner="black"))
    (final,) = cup.running()
    (warning,) = ok(cup.direct(f"{semi_finals[0]}/report", winner="white"))["warnings"]
    assert "Play has begun in the next round" in warning
    assert cup.running() == [final]
    ok(cup.direct(f"games/{final['game']}/annul", reason="the wrong player sat down"))
    (replayed,) = cup.running()
    assert {replayed["black"], replayed["white"]} == {cup.players[n].name for n in (1, 3)}
