"""Directors answer: old and new values, the table as played, final results and appeals."""

import csv
import io
from dataclasses import replace

import pytest

from tests.support.client import ok, refused
from tests.support.competitions import (
    ACT,
    BLACK_WINS,
    round_played,
    running_games,
    started,
    stepped,
)
from tests.support.decisions import START
from tests.support.forgery import Terminal, fault_in, signed_afresh
from tests.support.moderators import new_moderator
from tests.support.organiser import Cup, pairings
from wyps._services.competitions.acts import Act
from wyps._services.competitions.tournaments import directing, events, finality, log
from wyps._services.competitions.tournaments.events import ResultRecorded
from wyps._services.competitions.tournaments.formats import knockout
from wyps._services.competitions.tournaments.rulings import as_played, rulings_of
from wyps._services.competitions.tournaments.standings import standings
from wyps._services.core.refusals import NotAllowed, StateConflict

WHITE_BY_RULING = replace(BLACK_WINS, winner="white", reason="ruling")
MODERATOR = Act("moderator", as_moderator=True)


def finished(format, players="ab", **terms):
    past = started(format, players, **terms)
    while past.state.status == "playing":
        past = stepped(round_played(past))
    return past


def first_game(past):
    return next(iter(past.state.places))


def order(tournament):
    return "".join(row.player for row in standings(tournament))


def changes(past, fact):
    views = (change.view(str.upper, str) for change in log.entry(past.state, fact).changes)
    return [(view["field"], view["old"], view["new"]) for view in views]


def test_the_log_gives_the_old_and_new_value_of_each_term_that_changed():
    past = started("swiss", tiebreaks=("buchholz", "wins"))
    asked = {"tiebreaks": (), "rest": 120_000, "approval": True, "max_players": 9}
    (fact,) = past.when(directing.change_terms, ACT, asked).facts
    assert changes(past, fact) == [
        ("tiebreaks", "buchholz, wins", "none"),
        ("max_players", "not set", "9"),
        ("approval", "no", "yes"),
        ("rest", "0 s", "2 minutes"),
    ]


def test_the_log_gives_only_the_boards_that_a_director_changed():
    past = started("swiss", review_pairings=True)
    first, second = past.state.proposal.pairs
    swapped = events.Pair(first.white, first.black)
    (fact,) = past.when(directing.change_pairings, ACT, [swapped, second]).facts
    black, white = first.black.upper(), first.white.upper()
    assert changes(past, fact) == [
        ("pairings", f"{black} against {white}", f"{white} against {black}")
    ]


def test_a_reversal_changes_the_podium_until_it_is_reversed_again():
    past = finished("round-robin")
    game, played = first_game(past), order(past.state)
    past = past.and_then(ResultRecorded(game, WHITE_BY_RULING, ACT))
    assert (order(past.state), order(as_played(past.state))) == (played[::-1], played)
    assert rulings_of(past.state)["podium_changed"]
    past = past.and_then(ResultRecorded(game, replace(BLACK_WINS, reason="ruling"), ACT))
    assert not rulings_of(past.state)["podium_changed"]
    assert rulings_of(past.state)["ruled_games"] == 1


def test_a_replay_is_marked_only_if_it_takes_the_place_of_a_result():
    running, over = started("round-robin", "ab"), finished("round-robin")
    for past, marked in ((running, 0), (over, 1)):
        after = past.when(directing.annul, ACT, first_game(past), True, START).and_store()
        assert rulings_of(after.state)["ruled_games"] == marked
    assert order(as_played(after.state)) == order(over.state)
    assert as_played(after.state).unfinished() == {}


def test_entering_the_result_of_a_real_board_is_no_ruling_but_correcting_it_is():
    past = started("round-robin", "ab", over_the_board=True)
    entered = replace(BLACK_WINS, reason="reported", moved=())
    past = past.and_then(ResultRecorded(first_game(past), entered, ACT))
    assert rulings_of(past.state)["ruled_games"] == 0
    past = past.and_then(ResultRecorded(first_game(past), replace(entered, winner="white"), ACT))
    assert rulings_of(past.state)["ruled_games"] == 1


def test_other_tie_breaks_alone_can_change_the_podium():
    past = started("swiss", "abcdef", rounds=3, tiebreaks=("buchholz", "sonneborn-berger"))
    past = past.when(directing.change_terms, ACT, {"tiebreaks": ()}).and_store()
    while past.state.status == "playing":
        past = stepped(round_played(past))
    assert rulings_of(past.state) == {
        "ruled_games": 0,
        "tiebreaks_at_start": ["buchholz", "sonneborn-berger"],
        "podium_changed": True,
    }


def test_a_knockout_as_played_stops_where_a_ruling_sent_the_loser_on():
    past = round_played(started("knockout"))
    past = stepped(past.and_then(ResultRecorded(first_game(past), WHITE_BY_RULING, ACT)))
    past = stepped(round_played(past))
    assert past.state.status == "finished"
    assert knockout.rounds_survived(as_played(past.state)) == {"a": 2, "b": 2, "c": 1, "d": 1}
    assert rulings_of(past.state)["podium_changed"]


def test_only_finished_results_can_be_final_and_only_once():
    started("swiss").when(finality.declare_final, ACT).then_refused(StateConflict, "has finished")
    past = finished("round-robin").when(finality.declare_final, ACT).and_store()
    past.when(finality.declare_final, ACT).then()


def test_a_director_sees_through_a_moderators_replay_and_changes_nothing_else():
    past = finished("round-robin", "abc").when(finality.declare_final, ACT).and_store()
    replayed, other, _ = past.state.places
    past = past.when(directing.annul, MODERATOR, replayed, True, START).and_store()
    (replay,) = running_games(past)
    finality.require_open_to(past.state, ResultRecorded(replay, WHITE_BY_RULING, ACT))
    for fact in (
        ResultRecorded(other, WHITE_BY_RULING, ACT),
        events.GameAnnulled(other, None, ACT),
        events.TermsChanged(replace(past.state.terms, tiebreaks=()), ACT),
        events.PlayerLeft("a", "removed", ACT),
        events.TournamentEnded("cancelled", act=ACT),
    ):
        with pytest.raises(NotAllowed, match="declared final"):
            finality.require_open_to(past.state, fact)


def test_a_director_cannot_overrule_a_moderator():
    past = finished("round-robin")
    past = past.and_then(ResultRecorded(first_game(past), WHITE_BY_RULING, MODERATOR))
    with pytest.raises(NotAllowed, match="a moderator has ruled"):
        finality.require_open_to(past.state, events.GameAnnulled(first_game(past), None, ACT))


def test_a_reversal_shows_everywhere_and_is_appealed_and_overruled(stack, tmp_path, capsys):
    cup, moderator = Cup(stack, "round-robin", 2, tiebreaks=["wins"]).start(), new_moderator(stack)
    winner, loser = cup.players
    (pairing,) = cup.running()
    ok(cup.director.patch(cup.path, tiebreaks=["sonneborn-berger"], name="Plate"))
    cup.finish(pairing, winner)
    game, ruling = pairing["game"], f"{cup.path}/games/{pairing['game']}/ruling"
    won, lost = ("black", "white") if pairing["black"] == winner.name else ("white", "black")
    # At once, before a worker has taken the game's own result to the tournament.
    ok(cup.director.post(ruling, winner=lost, reason="I prefer it"))

    now = cup.now()
    assert (now["ruled_games"], now["podium_changed"]) == (1, True)
    assert now["tiebreaks_at_start"] == ["wins"]
    assert [p["ruled"] for p in pairings(now)] == [True]
    played = cup.anyone.read(f"{cup.path}/standings", as_played=True)["standings"]
    assert [(row["player"], row["points"]) for row in played] == [(winner.name, 1), (loser.name, 0)]
    rows = cup.anyone.read(f"{cup.path}/crosstable")["rows"]
    assert [(row["ruled"], row["results"][0]["ruled"]) for row in rows] == [(1, True)] * 2

    exported = cup.anyone.get(f"{cup.path}/export.csv").content
    top = next(csv.DictReader(io.StringIO(exported.decode("utf-8-sig"))))
    assert (top["player"], top["ruled"], top["rank as played"]) == (loser.name, "round 1", "2")
    assert top["note"].startswith("Rulings changed the podium. The tie-breaks were changed")
    report = cup.anyone.get(f"{cup.path}/export.trf")
    assert "### Rulings changed the podium.\r\n" in report.text
    assert "### Round 1: the result of " in report.text
    for file in (exported, report.content):
        board = {"variant": "standard", "size": 7}
        ok(winner.request("POST", "/tournaments/import/preview", params=board, data=file))

    *_, terms, reversal = cup.log()
    old, new = f"{winner.name} wins as {won} (resignation)", f"{loser.name} wins as {lost} (ruling)"
    assert [
        (change["old"], change["new"]) for change in terms["changes"] + reversal["changes"]
    ] == [
        ("Cup", "Plate"),
        ("wins", "sonneborn-berger"),
        (old, new),
    ]
    said = Terminal(tmp_path, capsys)("verify", cup.anyone.read(f"{cup.path}/record"))
    for words in ("from Cup to Plate", f"from {old} to {new}", "Rulings changed the podium"):
        assert words in said

    assert ok(cup.direct("final"))["final_at"]
    assert "only a moderator" in refused(cup.director.post(ruling, winner=won, reason="Oh"), 403)
    refused(cup.direct("rounds/1/replay", reason="Again"), 403)

    appeals = f"{cup.path}/appeals"
    refused(cup.anyone.sign_up().post(appeals, game=game, reason="Nosy"), 403)
    refused(winner.post(appeals, version=2, reason="That is my own entry"), 422)
    filed = ok(winner.post(appeals, game=game, reason="I won"), 201)
    assert ok(winner.post(appeals, version=reversal["version"], reason="I did"), 201) == filed
    (appeal,) = winner.read("/me/reports")["items"]
    assert (appeal["kind"], appeal["reason"]) == ("appeal", "I did")
    assert appeal["quote"] == f"corrected the result: {lost} wins"
    assert "I prefer it" in stack.page(appeal["page"]).text
    assert "Rulings changed the podium" in stack.page(f"{cup.path}/projector").text

    ok(moderator.post(ruling, winner=won, reason="The appeal is upheld"))
    assert cup.now()["podium"] == [winner.name]
    assert not cup.now()["podium_changed"]
    record = cup.anyone.read(f"{cup.path}/record")
    record["events"][-1]["body"]["act"] |= {"as_moderator": False}
    assert "declared final" in fault_in(signed_afresh(record))


def test_a_league_declares_its_finished_divisions_final(stack, api, ada, bob):
    director = api.sign_up()
    terms = {"name": "League", "variant": "standard", "size": 7, "seasons": 1}
    path = f"/leagues/{ok(director.post('/leagues', **terms), 201)['id']}"
    for member in (ada, bob):
        ok(member.post(f"{path}/join"))
    ok(director.patch(path, season_break=7200))
    change = api.read(f"{path}/log", order="newest")["items"][0]
    assert [(c["old"], c["new"]) for c in change["changes"]] == [("3 days", "2 hours")]
    ok(ada.post(f"{path}/appeals", version=change["version"], reason="Too short"), 201)
    ok(director.post(f"{path}/start", season=1))
    stack.settle()
    refused(director.post(f"{path}/final"), 409)
    division = f"/tournaments/{api.read(path)['seasons'][0]['divisions'][0]['tournament']}"
    ok(director.patch(division, tiebreaks=["wins"]))
    ok(ada.post(f"/games/{pairings(api.read(division))[0]['game']}/resign"))
    stack.settle()
    ok(director.post(f"{path}/final"))
    assert api.read(division)["final_at"]
    page = stack.page(path).text
    assert "The tie-breaks were changed after the start" in page
    assert f'href="{division}?as_played=true"' in page
