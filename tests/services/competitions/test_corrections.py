"""Rulings and changes that come after the tournament has already acted on how things stood."""

from tests.support.client import ok, refused
from tests.support.organiser import Cup, pairings
from tests.support.stack import eventually


def proposed(cup):
    return {p[side] for p in cup.now()["proposal"]["pairings"] for side in ("black", "white")} - {
        None
    }


def rule(cup, pairing, winner):
    return cup.direct(f"games/{pairing['game']}/ruling", winner=winner, reason="appeal")


def annul(cup, pairing, **body):
    return cup.direct(f"games/{pairing['game']}/annul", reason="appeal", **body)


def test_a_proposed_final_follows_a_replayed_semi_final(stack):
    cup = Cup(stack, "knockout", 4, review_pairings=True).start()
    first, second, _, fourth = cup.players
    cup.now()
    ok(cup.direct("pairings/approve", round=1))
    semi_final = cup.game_of(first)
    cup.finish_round()
    assert proposed(cup) == {first.name, second.name}
    ok(annul(cup, semi_final))
    cup.finish(cup.game_of(first), winner=fourth)
    assert proposed(cup) == {fourth.name, second.name}


def test_an_approved_swiss_round_is_paired_again_when_the_field_changes(stack):
    cup = Cup(stack, "swiss", 5, review_pairings=True, round_starts=[stack.time_in(3600)]).start()
    skipper, leaver, *others = cup.players
    for change in (
        lambda: ok(skipper.post(f"{cup.path}/skip", round=1)),
        lambda: ok(leaver.post(f"{cup.path}/withdraw")),
        cup.enter,
    ):
        cup.now()
        ok(cup.direct("pairings/approve", round=1))
        change()
        assert cup.now()["proposal"]["approved"] is False
    assert proposed(cup) == {player.name for player in (*others, cup.players[-1])}


def test_skips_cost_a_round_and_not_the_tournament(stack):
    cup = Cup(stack, "swiss", 4, rounds=4)
    for round, skippers in ((1, cup.players), (2, cup.players[:3])):
        for player in skippers:
            ok(player.post(f"{cup.path}/skip", round=round))
    final = cup.start().play_out()
    assert [len(round["pairings"]) for round in final["rounds"]] == [0, 1, 2, 2]
    assert (final["status"], final["reason"]) == ("finished", None)


def test_allowing_a_pair_again_reopens_a_swiss_that_it_had_ended(stack):
    cup = Cup(stack, "swiss", 2)
    names = [player.name for player in cup.players]
    ok(cup.direct("forbid", players=names))
    assert "ended early" in cup.start().now()["reason"]
    ok(cup.direct("forbid", players=names, forbidden=False))
    assert cup.seeds(1) == [(1, 2)]


def test_a_correction_that_levels_a_finished_final_brings_a_decider(stack):
    cup = Cup(stack, "knockout", 2, best_of=3).start()
    ok(rule(cup, pairings(cup.play_out())[0], "white"))
    (decider,) = cup.running()
    cup.finish(decider, winner=cup.players[1])
    assert (cup.now()["status"], cup.now()["standings"][0]["player"]) == (
        "finished",
        cup.players[1].name,
    )


def test_a_correction_that_decides_a_match_ends_its_running_game(stack):
    cup = Cup(stack, "knockout", 2).start()
    (first,) = cup.running()
    ok(rule(cup, first, None))
    (extra,) = cup.running()
    ok(rule(cup, first, "white"))
    assert cup.game(extra)["reason"] == "superfluous"
    assert (cup.now()["status"], cup.now()["standings"][0]["player"]) == (
        "finished",
        cup.players[1].name,
    )


def test_a_mistaken_removal_from_a_knockout_can_be_undone(stack):
    cup = Cup(stack, "knockout", 4).start()
    victim = cup.players[0]
    pairing = cup.game_of(victim)
    ok(cup.direct("remove", player=victim.name, reason="wrong name"))
    assert "has left" in refused(annul(cup, pairing, replay=True), 409)
    ok(cup.direct("admit", player=victim.name))
    ok(annul(cup, pairing, replay=True))
    assert cup.play_out()["standings"][0]["player"] == victim.name


def test_excusing_a_no_show_brings_the_player_back_for_the_replay(slow_stack):
    cup = Cup(slow_stack, "round-robin", 1, players=["bot-novice"], cycles=2).start()
    for _ in range(2):
        slow_stack.skip(hours=0.1)
    final = eventually(lambda: (now := cup.now())["status"] == "finished" and now)
    assert final["entrants"][1]["status"] == "no-shows"
    ok(annul(cup, pairings(final)[1], replay=True))
    assert cup.players[0].play_out({"id": cup.running()[0]["game"]})["reason"] == "connection"


def test_a_cancelled_tournaments_games_can_still_be_annulled(stack):
    cup = Cup(stack, "round-robin", 1, cycles=2)
    cup.enter(cup.director)
    (played,) = cup.start().running()
    cup.finish(played)
    cup.now()
    ok(cup.direct("cancel", reason="cheating"))
    assert cup.log()[-1]["own_game"]
    refused(rule(cup, played, "white"), 409)
    ok(annul(cup, played))
    assert cup.now()["status"] == "cancelled"
    assert cup.director.read("/me")["ratings"]["standard"]["games"] == 0


def test_entries_that_were_never_approved_end_with_the_start(stack):
    cup = Cup(stack, "knockout", 1, approval=True, players=["bot-novice", "bot-club"]).start()
    assert cup.now()["pending"] == []
    assert "before your entry was approved" in cup.players[0].read("/inbox")["items"][0]["text"]
