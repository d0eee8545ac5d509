from functools import partial

from tests.support.client import at_once, longest_move, ok, refused
from tests.support.organiser import Cup, pairings
from tests.support.stack import eventually, wyps
from wyps._services.competitions.tournaments import commands
from wyps._services.core.backend import Backend
from wyps._services.core.settings import Settings


def test_two_workers_that_pair_one_round_make_one_set_of_games(stack, api, tmp_path):
    cup = Cup(stack, "swiss", 6)
    with Backend(Settings(stack.database_url, stack.redis_url, tmp_path)) as backend:
        advance = partial(backend.transact, lambda t: commands.advance(t, f"tournament/{cup.id}"))
        cup.start()
        at_once(*[advance] * 4)
    assert cup.seeds(1) == [(1, 4), (5, 2), (3, 6)]
    assert len(api.read_all("/games", tournament=cup.id)) == 3


def test_late_entries_skips_withdrawals_and_returns_keep_exactly_the_points_earned(stack, tmp_path):
    cup = Cup(stack, "swiss", 8, rounds=4).start()
    first, second, third = cup.players[:3]
    for pairing in (running := cup.running())[:-1]:
        cup.finish(pairing)
    cup.enter()
    ok(first.post(f"{cup.path}/skip", round=2))
    ok(second.post(f"{cup.path}/withdraw"))
    ok(third.post(f"{cup.path}/withdraw"))
    assert "paired already" in refused(first.post(f"{cup.path}/skip", round=1), 409)
    cup.finish(running[-1])

    def seated(round):
        return {seed for pair in cup.seeds(round) for seed in pair} - {0}

    assert seated(2) == {4, 5, 6, 7, 8, 9}
    ok(second.post(f"{cup.path}/join"))
    assert seated(2) == {4, 5, 6, 7, 8, 9}
    assert (cup.points()[:3], cup.points()[8]) == ([1, 1, 1], 0)

    ok(cup.direct("pause"))
    cup.finish_round()
    cup.now()
    (tmp_path / "cup.trf").write_bytes(cup.anyone.get(f"{cup.path}/export.trf").content)
    ok(cup.direct("resume"))
    assert seated(3) == {1, 2, 4, 5, 6, 7, 8, 9}
    by_command = wyps("pair", tmp_path / "cup.trf").stdout.splitlines()[1:]
    assert by_command == [f"{black} {white}" for black, white in cup.seeds(3)]
    assert cup.play_out()["status"] == "finished"
    assert cup.points()[2] == 1


def test_a_swiss_bye_is_a_point_and_a_dead_end_finishes_early_saying_why(stack):
    cup = Cup(stack, "swiss", 3, rounds=5).start()
    assert cup.points() == [0, 0, 1]
    final = cup.play_out()
    assert (final["status"], len(final["rounds"]), cup.points()) == ("finished", 3, [3, 2, 1])
    assert "ended early, after round 3: no pairing of round 4" in final["reason"]


def test_removing_a_player_forfeits_their_game_and_lets_the_round_end(stack):
    cup = Cup(stack, "swiss", 4).start()
    cheat = cup.players[0]
    own = cup.game_of(cheat)
    cup.finish(cup.game_of(cup.players[1]))
    answer = ok(cup.direct("remove", player=cheat.name, reason="used an engine"))
    assert (pairings(answer)[0]["winner"], cup.game(own)["reason"]) == ("white", "forfeit")
    assert 1 not in [seed for pair in cup.seeds(2) for seed in pair]
    assert "removed" in refused(cheat.post(f"{cup.path}/join"), 403)
    assert any("a director removed you" in notice["text"] for notice in cheat.read_all("/inbox"))


def test_an_absentee_is_forfeited_and_withdrawn_after_two_no_shows(stack, api):
    bots = ["bot-novice", "bot-casual", "bot-club"]
    cup = Cup(stack, "round-robin", 1, players=bots, first_move_within=1).start()
    eventually(lambda: api.read(cup.path)["status"] == "finished")
    final, absentee = cup.now(), cup.players[0]
    games = [cup.game(p) for p in pairings(final) if absentee.name in p.values()]
    assert [game["reason"] for game in games] == ["forfeit"] * 3
    assert [game["ended_at"] == game["started_at"] for game in games] == [False, False, True]
    assert final["entrants"][-1]["status"] == "no-shows"
    assert absentee.read("/me")["ratings"]["standard"]["games"] == 0


def test_the_first_move_limit_ends_with_the_first_move(stack):
    cup = Cup(stack, "round-robin", 2, first_move_within=60, clock={"initial": 600}).start()
    black, white = cup.players
    game = cup.game(cup.game_of(black))

    def seconds_to_flag():
        ((left,),) = stack.sql(
            "SELECT (due - now_ms()) / 1000 FROM jobs WHERE kind = 'watch-clock' AND stream = %s",
            f"game/{game['id']}",
        )
        return left

    moved = black.move(game)
    assert seconds_to_flag() <= 60
    white.move(moved)
    assert seconds_to_flag() > 500


def test_a_correction_after_the_next_round_was_paired_moves_the_table_and_the_ratings(stack):
    cup = Cup(stack, "swiss", 4).start()
    first, _, third, _ = cup.players
    disputed = cup.game_of(first)
    cup.finish_round()
    before = cup.now()
    answer = ok(
        cup.direct(f"games/{disputed['game']}/ruling", winner="white", reason="wrong player")
    )
    assert answer["rounds"][1] == before["rounds"][1]
    assert {row["player"]: row["points"] for row in answer["standings"]}[third.name] == 1
    assert answer["standings"] == cup.now()["standings"] != before["standings"]
    game = cup.game(disputed)
    assert (game["winner"], game["reason"], game["ply"]) == ("white", "ruling", 2)
    history = first.read_all(f"/players/{first.name}/ratings/standard", limit=2)
    assert [(h["result"], h["rating"], h["games"], h["game"]) for h in history] == [
        ("lost", 1337.69, 1, game["id"]),
        ("annulled", 1500, 0, game["id"]),
        ("won", 1662.31, 1, game["id"]),
    ]
    assert history[1]["deviation"] == 350


def test_too_few_players_at_the_start_time_cancels_with_the_reason(stack, api):
    cup = Cup(stack, "swiss", 2, min_players=3)
    ok(cup.director.patch(cup.path, starts_at=stack.time_in(0.3)))
    eventually(lambda: api.read(cup.path)["status"] == "cancelled")
    assert cup.now()["reason"] == "too few players: 2 entered, and 3 are needed"
    assert cup.players[0].read("/inbox")["items"][0]["text"] == "Cup has been cancelled."


def test_a_move_racing_the_flag_gives_one_outcome(stack, ada, bob):
    def race(delay):
        game = ada.start_game(rivals[round(delay * 100) % 3], clock={"initial": 1, "increment": 60})
        move = longest_move(game)
        stack.sql("SELECT pg_sleep(%s)", delay)
        return game, ada.send(game, move).status_code

    # Only ten challenges may wait for one person.
    rivals = [bob, bob.sign_up(), bob.sign_up()]
    outcomes = at_once(*(partial(race, delay / 100) for delay in range(0, 160, 8)))
    for game, status in outcomes:
        events = [event["type"] for event in ada.read(f"/games/{game['id']}/record")["events"]]
        assert (status, events[2]) in {(201, "move-played"), (409, "game-ended")}
        assert events[3:] in ([], ["game-ended"] * (status == 201))
    assert 409 in {status for _, status in outcomes}


def test_all_games_of_a_slow_round_robin_start_at_once(stack):
    cup = Cup(stack, "round-robin", 4, all_at_once=True, cycles=2).start()
    assert (len(cup.now()["rounds"]), len(cup.running())) == (6, 12)
    kinds = [notice["kind"] for notice in cup.players[0].read("/inbox")["items"]]
    assert sorted(kinds) == ["games-started"] + ["your-move"] * 3
    assert cup.play_out()["status"] == "finished"
    assert cup.points() == [6, 4, 2, 0]


def test_a_knockout_of_matches_with_a_bye_and_a_walkover(stack):
    cup = Cup(stack, "knockout", 3, best_of=3).start()
    first, _, third = cup.players
    assert cup.seeds(1) == [(1, 0), (2, 3)]
    for _ in range(2):
        cup.finish(cup.game_of(third), winner=third)
    assert cup.seeds(1) == [(1, 0), (2, 3), (3, 2)]
    cup.finish(cup.game_of(third), winner=first)
    assert cup.seeds(2) == [(1, 3), (3, 1)]
    ok(first.post(f"{cup.path}/withdraw"))
    final = cup.now()
    assert (final["status"], final["standings"][0]["player"]) == ("finished", third.name)
    assert [row["rank"] for row in final["standings"]] == [1, 2, 3]
