"""Team tournaments and leagues, through the API. Each is verified afterwards: see conftest.py."""

import csv
import io
from copy import deepcopy

import pytest
from openpyxl import load_workbook

from tests.support.client import PASSWORD, Client, ok, refused
from tests.support.forgery import fault_in, first, signed_afresh
from tests.support.moderators import new_moderator, sanction
from tests.support.stack import wyps
from tests.support.teams import TeamCup, points_shown

BOARD = {"variant": "standard", "size": 7}


def notices(player, kind):
    return [n["text"] for n in player.read("/inbox")["items"] if n["kind"] == kind]


@pytest.fixture(scope="module")
def swiss(stack):
    """A has a reserve, who plays round 2. C has one player, and so an empty board.

    Someone else joins, and is in no team.
    """
    cup = TeamCup(stack, "swiss", [3, 2, 1], rounds=2)
    captain, _, reserve = cup.squads["A"]
    ok(captain.put(f"{cup.team('A')}/line-up", round=2, players=[reserve.name, captain.name]))
    ok(cup.anyone.sign_up().post(f"{cup.path}/join"))
    cup.start().play_out()
    cup.record = cup.anyone.read(f"{cup.path}/record")
    return cup


def test_a_swiss_of_teams_is_played_to_its_table_and_trophies(swiss):
    shown = swiss.now()
    assert points_shown(shown) == {"A": (4, 4), "C": (1, 1), "B": (1, 1)}
    assert [row["rank"] for row in shown["team_standings"]] == [1, 2, 2]
    match, bye = shown["rounds"][1]["matches"]
    assert (bye["home"], bye["away"]) == ("B", None)
    assert [board["reason"] for board in match["boards"]] == ["resignation", "empty-board"]
    assert [p["game"] for p in shown["rounds"][1]["pairings"]] == [match["boards"][0]["game"]]
    assert notices(swiss.squads["A"][0], "empty-board")
    (trophy,) = swiss.anyone.read(f"/players/{swiss.names('B')[1]}/trophies")["items"]
    assert (trophy["rank"], trophy["players"], trophy["of_teams"]) == (2, 3, True)
    after_one = swiss.anyone.read(f"{swiss.path}/standings", round=1)
    assert points_shown(after_one) == {"A": (2, 2), "C": (1, 1), "B": (0, 0)}


def test_it_is_read_by_team_and_by_board_and_exported(swiss):
    read = swiss.anyone.read
    assert [match["round"] for match in read(swiss.team("A"))["matches"]] == [1, 2]
    top = read(f"{swiss.path}/results-by-board")["boards"][0]["standings"]
    assert {row["player"] for row in top if row["points"]} == set(swiss.names("A")[::2])
    assert read(f"{swiss.path}/crosstable")["team_rows"][0]["results"][0]["opponent"] == "B"
    files = {
        kind: swiss.anyone.get(f"{swiss.path}/export.{kind}") for kind in ("csv", "xlsx", "trf")
    }
    rows = list(csv.reader(io.StringIO(files["csv"].content.decode("utf-8-sig"))))
    assert rows[1][:5] == ["1", "1", "A", "4", "4"]
    book = load_workbook(io.BytesIO(files["xlsx"].content))
    assert book.sheetnames == ["Standings", "Boards", "Players"]
    assert "310   1 A " in files["trf"].text


def test_the_verifier_recomputes_the_teams_table(swiss, terminal):
    assert "1. A: 4 match points, 4 board points" in terminal("verify", swiss.record)


@pytest.mark.slow
def test_it_survives_a_rebuild_the_audit_and_the_monitor(stack, swiss, tmp_path):
    before = swiss.now()
    stack.sql("DELETE FROM tournaments WHERE stream = %s", f"tournament/{swiss.id}")
    for command in (
        ("rebuild", "--data", stack.data),
        ("audit", "--data", stack.data),
        ("monitor", stack.url, "--state", tmp_path / "mirror", "--once"),
        ("export", tmp_path / "tables", "--data", stack.data),
    ):
        done = wyps(*command)
        assert done.returncode == 0, done.stdout + done.stderr
    assert swiss.now() == before


def swap_boards(record):
    first(record, "round-paired")["body"]["pairing"]["matches"][0]["home_line_up"].reverse()


def swap_teams(record):
    match, bye = first(record, "round-paired")["body"]["pairing"]["matches"]
    match["away"], bye["home"] = bye["home"], match["away"]


def swap_boards_as_another_pairer(record):
    swap_boards(record)
    first(record, "round-paired")["body"]["pairing"]["pairer"] = "gacrux 9 teams"


def name_boards_as_a_player(record):
    named = first(record, "boards-named")["body"]
    named["by"] = named["players"][0]


def enter_a_team_with_no_director(record):
    first(record, "team-entered")["body"]["act"] = None


def change_the_seeding(record):
    first(record, "tournament-started")["body"]["teams"].reverse()


@pytest.mark.parametrize(
    ("forge", "words"),
    [
        (swap_boards, "pairs round 1 otherwise"),
        (swap_teams, "pairs round 1 otherwise"),
        (swap_boards_as_another_pairer, "not those of the line-ups"),
        (name_boards_as_a_player, "captain"),
        (enter_a_team_with_no_director, "no director entered that team"),
        (change_the_seeding, "seeding"),
    ],
)
def test_a_forged_record_fails(swiss, forge, words):
    record = deepcopy(swiss.record)
    forge(record)
    assert words in fault_in(signed_afresh(record))


def test_a_director_enters_and_changes_teams_within_the_rules_of_consent(stack):
    cup = TeamCup(stack, "round-robin", [2])
    one, two = cup.squads["A"]
    shy = cup.anyone.sign_up()
    version = cup.now()["version"]
    assert ok(cup.direct("teams", name="A", players=cup.names("A")), 201)["version"] == version
    assert "that name" in refused(cup.direct("teams", name=" a ", players=[shy.name]), 409)
    taken = cup.direct("teams", name="B", players=[shy.name, two.name])
    assert f"{two.name} is in another team" in refused(taken, 409)
    ok(shy.put(f"/me/blocks/{cup.director.name}"))
    assert shy.name in refused(cup.direct("teams", name="B", players=[shy.name]), 403)
    assert cup.now()["version"] == version
    ok(shy.post(f"{cup.path}/join"))
    cup.enter_team("B", [shy])
    changed = ok(cup.director.patch(cup.team("A"), name="=Aces", players=[two.name, "bot-casual"]))
    assert [changed["teams"][0][key] for key in ("name", "captain")] == ["=Aces", two.name]
    assert "captain of =Aces" in notices(two, "captain")[0]
    refused(one.put(f"{cup.team('A')}/line-up", players=[two.name]), 403)
    refused(two.post(f"{cup.team('A')}/remove", reason="Mine"), 403)
    assert {"old": "A", "new": "=Aces"}.items() <= cup.log()[-1]["changes"][0].items()
    assert "'=Aces" in cup.anyone.get(f"{cup.path}/export.csv").text
    assert [(e["name"], e["status"]) for e in cup.now()["left_out"]] == [(one.name, "no-team")]


def test_a_clubs_team_is_of_its_members(stack, ada, bob):
    cup, club = TeamCup(stack, "swiss", []), ok(ada.post("/clubs", name="Rooks"), 201)["id"]
    asked = {"name": "Rooks", "club": club}
    assert bob.name in refused(cup.direct("teams", players=[ada.name, bob.name], **asked), 403)
    assert ok(cup.direct("teams", players=[ada.name], **asked), 201)["teams"][0]["club"] == club


def test_a_captain_is_told_of_the_opponents_and_names_boards_until_the_round(slow_stack):
    cup = TeamCup(slow_stack, "round-robin", [2, 1], boards=1, cycles=3, rest=3600).start()
    (captain, reserve), line_up = cup.squads["A"], f"{cup.team('A')}/line-up"
    cup.finish_round()
    assert [(m["round"], m["home"]) for m in cup.now()["next_matches"]] == [(2, "B")]
    assert notices(captain, "name-boards")[0].startswith("A meet B in round 2")
    ok(captain.put(line_up, round=2, players=[reserve.name]))
    slow_stack.skip(hours=1)
    assert cup.running()[0]["white"] == reserve.name
    late = captain.put(line_up, round=2, players=[captain.name])
    assert "round 2 has been paired already" in refused(late, 409)
    ok(reserve.post(f"{cup.path}/withdraw"))
    assert reserve.name in notices(captain, "player-gone")[0]
    ok(captain.post(f"{cup.team('A')}/withdraw"))
    assert points_shown(cup.now()) == {"A": (2, 1), "B": (2, 1)}
    assert notices(reserve, "team-withdrew")
    ok(cup.direct("cancel", reason="Enough"))


@pytest.mark.slow
def test_erasure_sanctions_and_hiding_reach_a_team(stack):
    cup, moderator = TeamCup(stack, "round-robin", [3, 1], boards=1, cycles=3), new_moderator(stack)
    cheat, leaver, last = cup.squads["A"]
    ok(cup.director.patch(cup.team("A"), name=f"{leaver.name} and friends"))
    cup.start().finish_round()
    assert cup.game_of(cheat)
    sanction(moderator, cheat, "cheating")
    assert cup.game_of(leaver)
    assert points_shown(cup.now())[f"{leaver.name} and friends"] == (0, 0)
    refused(cheat.put(f"{cup.team('A')}/line-up", players=[last.name]), 403)
    assert leaver.request("DELETE", "/me", json={"password": PASSWORD}).status_code == 204
    assert leaver.name not in str(cup.now())
    entry = next(e for e in reversed(cup.log()) if e["what"].startswith("entered a team"))
    assert moderator.post("/hide", tournament=cup.id, entry=entry["version"], hidden=True).ok
    assert cup.anyone.read(cup.team("B"))["name"] == "[hidden by a moderator]"


def test_teams_go_up_and_down_in_a_league_and_keep_their_squads(stack):
    director = Client(stack.url).sign_up()
    terms = {"name": "Teams", "boards": 1, "group_size": 3, "seasons": 2, **BOARD}
    path = f"/leagues/{ok(director.post('/leagues', **terms), 201)['id']}"
    people = {name: director.sign_up() for name in "ABCDEZ"}
    for name in "ABCDE":
        shown = ok(director.post(f"{path}/teams", name=name, players=[people[name].name]), 201)
    ids = {team["name"]: team["id"] for team in shown["teams"]}
    team_of = {player.name: name for name, player in people.items()}

    def season(number):
        ok(director.post(f"{path}/start", season=number))
        stack.settle()
        return director.read(path)["seasons"][-1]["divisions"]

    def play(divisions):
        """The later letter wins."""
        for id in (division["tournament"] for division in divisions):
            for game in director.read_all("/games", tournament=id, status="playing"):
                winner = max(("black", "white"), key=lambda colour: team_of[game[colour]])
                ruling = f"/tournaments/{id}/games/{game['id']}/ruling"
                ok(director.post(ruling, winner=winner, reason="Played"))
        stack.settle()

    top, lower = season(1)
    squad = [people["Z"].name, people["D"].name]
    ok(director.patch(f"{path}/teams/{ids['D']}", players=squad))
    division = f"/tournaments/{lower['tournament']}"
    assert director.read(f"{division}/teams/{ids['D']}")["players"] == squad
    assert "league" in refused(director.patch(f"{division}/teams/{ids['D']}", name="X"), 409)
    assert "league" in refused(people["D"].post(f"{division}/teams/{ids['D']}/withdraw"), 409)
    assert len(notices(people["D"], "captain")) == 1
    assert "league" in refused(people["A"].post(f"{division}/join"), 409)
    play([top, lower])
    moves = director.read(f"{path}/placement")
    assert (moves["up"], moves["down"]) == (["E"], ["A"])
    assert director.read(f"{path}/fixtures", season=1)["rounds"][0]["matches"][0]["finished"]
    top, lower = season(2)
    assert sorted(row["team"] for row in top["team_standings"]) == ["B", "C", "E"]
    assert sorted(lower["players"]) == sorted([*squad, people["A"].name])
    play([top, lower])
    record = director.read(f"{path}/seasons/2/record")
    entered = [e["body"] for e in record["tournaments"][0]["events"] if e["type"] == "team-entered"]
    entered[0]["name"], entered[1]["name"] = entered[1]["name"], entered[0]["name"]
    assert "other teams than the league gives it" in fault_in(signed_afresh(record))


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["tournaments", "leagues"])
def test_the_directors_hear_once_of_each_captain_who_is_gone(stack, api, kind):
    director, erased, idle, cheat, reserve, other = (api.sign_up() for _ in range(6))
    terms = {"format": "round-robin"} if kind == "tournaments" else {}
    created = director.post(f"/{kind}", name="Cup", boards=1, cycles=3, **terms, **BOARD)
    path = f"/{kind}/{ok(created, 201)['id']}"
    squads = {"A": (erased, erased, reserve), "B": (idle, other), "C": (cheat, cheat)}
    for name, (captain, *squad) in squads.items():
        players = [player.name for player in squad]
        shown = director.post(f"{path}/teams", name=name, captain=captain.name, players=players)
    ok(director.post(f"{path}/start"))
    stack.settle()
    for captain in (erased, idle):
        assert captain.request("DELETE", "/me", json={"password": PASSWORD}).status_code == 204
    sanction(new_moderator(stack), cheat, "cheating")
    told = [f"The captain of {name} is out of Cup. You can name another." for name in "ABC"]
    assert sorted(notices(director, "captain-gone")) == told
    page = stack.page(f"{path}/teams/{ok(shown, 201)['teams'][0]['id']}").text
    squad = page.partition("<h2>Squad</h2>")[2].partition("</ol>")[0]
    assert squad.index(reserve.name) < squad.index("Board 1")
    ok(director.post(f"{path}/cancel", reason="Enough"))


@pytest.mark.slow
def test_a_captain_hears_who_cannot_play_and_a_team_cannot_return_to_a_taken_name(stack):
    cup = TeamCup(stack, "round-robin", [2])
    captain, second = cup.squads["A"]
    for skipped in (True, True, False):
        ok(second.post(f"{cup.path}/skip", round=1, skipped=skipped))
    assert notices(captain, "cannot-play") == [
        f"{second.name} cannot play for A in round 1 of Cup."
    ]
    assert len(notices(captain, "can-play")) == 1
    withdrawn = cup.team("A")
    ok(captain.post(f"{withdrawn}/withdraw"))
    cup.enter_team("a", [cup.anyone.sign_up()])
    assert "taken its name" in refused(captain.post(f"{withdrawn}/return"), 409)
    ok(cup.director.patch(cup.team("a"), name="B"))
    ok(captain.post(f"{withdrawn}/return"))
