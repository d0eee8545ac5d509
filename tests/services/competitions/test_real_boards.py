import pytest

from tests.support.client import PASSWORD, Client, at_once, ok, refused
from tests.support.competitions import ACT, entered, running_games, started
from tests.support.decisions import given
from tests.support.forgery import fault_in, first, signed_afresh
from tests.support.organiser import Cup
from tests.support.stack import wyps
from wyps._services.audit.verify import verify
from wyps._services.competitions.competition import Listed
from wyps._services.competitions.real_boards import decide
from wyps._services.competitions.tournaments import directing, entries
from wyps._services.competitions.tournaments.projection import describe
from wyps._services.core.refusals import Invalid, StateConflict
from wyps._services.games import decide as games
from wyps._services.games.events import (
    Ending,
    GameEnded,
    GameRuled,
    ResultReported,
    TakenToBoard,
)
from wyps._services.games.real_boards import after_report
from wyps._services.games.state import GAMES
from wyps._services.ratings.decide import rated_winner

BLACK_WON = GameEnded(Ending("black", "reported", ""))


def at_a_board():
    terms = games.create("standard", 7, "ada", "bob", rated=True, clock=None, tournament="cup")
    return given(GAMES, terms, TakenToBoard())


def test_a_result_stands_when_both_say_it_and_the_loser_cannot_take_it_back():
    one = at_a_board().when(after_report, "black", "black").then(ResultReported("black", "black"))
    one.when(after_report, "black", "black").then()
    apart = one.when(after_report, "white", "white").then(ResultReported("white", "white"))
    agreed = apart.when(after_report, "white", "black").then(
        ResultReported("white", "black"), BLACK_WON
    )
    assert rated_winner(agreed.state) == "ada"
    agreed.when(after_report, "white", "white").then_refused(StateConflict, "you have confirmed")


def test_a_directors_result_is_rated_only_while_both_confirm_it():
    past = at_a_board().and_then(BLACK_WON)
    for colour in ("black", "white"):
        assert rated_winner(past.state) is None
        past = past.when(after_report, colour, "black").then(ResultReported(colour, "black"))
    assert rated_winner(past.state) == "ada"
    assert rated_winner(past.and_then(GameRuled("white", "reported")).state) is None
    forfeited = past.and_then(GameRuled("black", "forfeit"))
    assert rated_winner(forfeited.state) is None
    forfeited.when(after_report, "white", "white").then_refused(StateConflict, "call the director")


def test_tables_are_numbered_from_the_first_and_a_bye_has_none():
    past = started("swiss", "abcde", over_the_board=True, first_table=11)
    assert [p["table"] for p in describe(past.state)["rounds"][0]["pairings"]] == [11, 12, None]
    past.when(directing.set_clocks, ACT, None, True).then_refused(StateConflict, "no clocks")


def test_a_house_bot_sits_at_no_real_board():
    bot = {"bot-club": Listed(1500, rating_was_given=False)}
    entered("swiss", over_the_board=True).when(entries.enter_listed, ACT, bot).then_refused(
        Invalid, "house bot"
    )
    online = started("swiss", ["a", "bot-club"])
    online.when(decide.take_to_board, ACT, *running_games(online), None).then_refused(
        StateConflict, "house bot"
    )


def report(cup, who, pairing, winner, **more):
    return who.post(f"{cup.path}/games/{pairing['game']}/report", winner=winner, **more)


def seated(cup, pairing):
    return cup.player(pairing["black"]), cup.player(pairing["white"])


def rated_games(cup, player):
    cup.stack.settle()
    return player.read(f"/players/{player.name}")["ratings"]["standard"]["games"]


def unread(player, kind):
    notices = player.read("/inbox")["items"]
    return [notice["text"] for notice in notices if notice["kind"] == kind and not notice["read"]]


def test_a_night_of_reports_disagreements_and_corrections(stack):
    cup = Cup(stack, "swiss", 5, rounds=2, over_the_board=True, clock={"initial": 1}).start()
    one, two = cup.running()
    (black, white), (third, fourth) = seated(cup, one), seated(cup, two)
    game = cup.game(one)
    assert (game["status"], game["clock"], game["over_the_board"]) == ("playing", None, True)
    assert "real board" in refused(black.send(game, "pass"), 409)
    refused(report(cup, third, one, "black"), 403)
    refused(report(cup, black, one, "black", forfeit=True), 403)

    ok(report(cup, black, one, "black"))
    asked = f"{black.name} says that you lost your game in Cup. Please confirm it."
    assert unread(white, "confirm-result") == [asked]
    ok(report(cup, white, one, "white"))
    assert (unread(white, "confirm-result"), len(unread(cup.director, "director-called"))) == (
        [],
        1,
    )
    (call,) = cup.director.read(f"{cup.path}/calls")["items"]
    assert (call["game"], cup.running()) == (one["game"], [one, two])
    for answer in at_once(*[lambda: report(cup, white, one, "black")] * 2):
        assert ok(answer)["rounds"][0]["pairings"][0]["winner"] == "black"
    assert (
        cup.director.read(f"{cup.path}/calls")["items"]
        == unread(cup.director, "director-called")
        == []
    )
    assert (rated_games(cup, black), rated_games(cup, white)) == (1, 1)

    ok(report(cup, cup.director, two, "white"))
    ok(report(cup, fourth, two, "white"))
    assert (len(cup.now()["rounds"]), rated_games(cup, fourth)) == (2, 0)
    ok(report(cup, third, two, "white"))
    assert rated_games(cup, fourth) == 1
    (warning,) = ok(report(cup, cup.director, two, "black"))["warnings"]
    assert (warning.startswith("Round 2 is paired already"), rated_games(cup, fourth)) == (True, 0)
    (asked,) = unread(third, "confirm-result")
    assert "says that you won" in asked

    ok(report(cup, cup.director, cup.running()[0], "black", forfeit=True))
    (last,) = cup.running()
    leaver = cup.player(last["black"])
    assert leaver.request("DELETE", "/me", json={"password": PASSWORD}).ok
    assert cup.now()["status"] == "finished"
    assert [line["what"].split(":")[0] for line in cup.log()[2:4]] == [
        "entered the result",
        "corrected the result",
    ]

    record = cup.anyone.read(f"/games/{one['game']}/record")
    assert "It has no moves: it was played at a real board." in verify(record).established
    first(record, "game-ended")["body"]["ending"]["winner"] = "white"
    assert "agreed on another result" in fault_in(signed_afresh(record))
    whole = cup.anyone.read(f"{cup.path}/record")
    assert any("4 games with no moves" in line for line in verify(whole).established)
    events = whole["games"][0]["events"]
    events.remove([event for event in events if event["type"] == "result-reported"][-1])
    assert "nothing in the tournament ends" in fault_in(signed_afresh(whole))


def test_one_online_game_moves_to_a_real_board(slow_stack):
    cup = Cup(slow_stack, "round-robin", 4, rounds=1, clock={"initial": 86_400}, vacation=False)
    moved, online = cup.start().running()
    black, white = seated(cup, moved)
    white.move(black.move(cup.game(moved)))
    assert "played online" in refused(report(cup, black, moved, "black"), 409)
    for _ in range(2):
        ok(cup.direct(f"games/{moved['game']}/over-the-board", table=7, reason="No battery"))
    for verb in ("stop", "restart"):
        ok(cup.direct(f"clocks/{verb}"))
    slow_stack.skip(days=2)
    assert [(p["game"], p["table"]) for p in cup.running()] == [(moved["game"], 7)]
    assert cup.game(online)["reason"] == "forfeit"
    verify(cup.anyone.read(f"{cup.path}/record"))

    ok(report(cup, cup.director, moved, "white"))
    assert (cup.now()["status"], rated_games(cup, white)) == ("finished", 0)
    for player in (black, white):
        ok(report(cup, player, moved, "white"))
    assert rated_games(cup, white) == 1
    said = verify(cup.anyone.read(f"/games/{moved['game']}/record")).established
    assert any("moved to a real board after 2 moves" in line for line in said)


def test_a_league_numbers_its_tables_through_and_gives_nothing_at_the_deadline(slow_stack):
    director = Client(slow_stack.url).sign_up()
    terms = {"group_size": 4, "season_length": 3600, "season_break": 60, "all_at_once": False}
    league = director.post(
        "/leagues", name="Club", variant="standard", size=7, over_the_board=True, **terms
    )
    path = f"/leagues/{ok(league, 201)['id']}"
    roster = "name\n" + "".join(f"{director.name} {n}\n" for n in range(8))
    ok(director.request("POST", f"{path}/roster", data=roster))
    ok(director.post(f"{path}/start"))
    slow_stack.settle()
    divisions = [
        f"/tournaments/{d['tournament']}" for d in director.read(path)["seasons"][0]["divisions"]
    ]

    def first_round():
        return [p for d in divisions for p in director.read(d)["rounds"][0]["pairings"]]

    assert [p["table"] for p in first_round()] == [1, 2, 3, 4]
    ok(director.post(f"{divisions[0]}/games/{first_round()[0]['game']}/report", winner="white"))
    for _ in range(2):
        slow_stack.skip(hours=1)
        slow_stack.settle()
    assert [p["winner"] for p in first_round()] == ["white", None, None, None]
    assert (director.read(path)["season"], director.read(path)["players"]) == (2, 8)
    ok(director.post(f"{path}/cancel", reason="Enough"))


@pytest.mark.slow
def test_real_boards_pass_the_audit_after_a_rebuild(stack):
    cup = Cup(stack, "knockout", 2, best_of=3, over_the_board=True).start()
    (pairing,) = cup.running()
    for player in cup.players:
        ok(report(cup, player, pairing, "black"))
    before = cup.now()
    assert [p["table"] for p in before["rounds"][0]["pairings"]] == [1, 1]
    for command in ("rebuild", "audit"):
        done = wyps(command, "--data", stack.data)
        assert done.returncode == 0, done.stdout + done.stderr
    assert cup.now() == before
