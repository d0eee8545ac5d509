import pytest
from playwright.sync_api import expect

from tests.support.client import ok
from tests.support.teams import TeamCup
from tests.support.visitor import PHONE


def test_a_director_enters_teams_and_a_captain_names_the_boards_on_a_phone(visit, api, ada):
    captain, second, reserve, rival = (api.sign_up() for _ in range(4))
    director = visit(ada)
    page = director.open("/tournaments/new")
    page.get_by_label("Name").first.fill("County match")
    page.get_by_role("radio", name="Teams").check()
    page.get_by_label("Boards in a match").fill("2")
    director.press("Create the tournament")
    for name, squad in (("Rooks", [captain, second, reserve]), ("Knights", [rival])):
        page.get_by_label("Team's name").fill(name)
        page.get_by_label("Squad").fill("\n".join(player.name for player in squad))
        director.press("Enter the team")
        expect(page.locator("#teams")).to_contain_text(name)
    path = "/" + page.url.split("/", 3)[3].removesuffix("/direct")

    phone = visit(captain, **PHONE)
    own = phone.open(path)
    own.get_by_role("link", name="Name my boards").click()
    boards = own.locator("#next select")
    boards.nth(1).select_option(reserve.name)
    boards.nth(0).select_option(reserve.name)
    expect(boards.nth(1)).to_have_value(captain.name)
    phone.press("Name these boards")
    expect(own.locator("#next")).to_contain_text("These boards are named")
    assert own.evaluate("document.documentElement.scrollWidth") <= 375

    watcher = visit().open(f"{path}/pairings")
    director.confirm("Start the tournament")
    rows = watcher.locator(".team-match tbody tr")
    expect(rows.nth(0)).to_contain_text(reserve.name)
    expect(rows.nth(1)).to_contain_text("forfeit")
    expect(watcher.locator(".team-match th.result")).to_contain_text("1 \N{EN DASH} 0")


@pytest.mark.slow
def test_the_pages_of_a_hall_name_the_teams_and_the_empty_boards(stack, visit):
    cup = TeamCup(stack, "round-robin", [2, 1], over_the_board=True, review_pairings=True).start()
    (first, second), director = cup.names("A"), visit(cup.director)
    rows = director.open(f"{cup.path}/proposal").locator(".team-match tbody tr")
    expect(rows.nth(0)).to_contain_text("Table 1")
    expect(rows.nth(1)).to_contain_text("forfeit")
    ok(cup.direct("pairings/approve", round=1))
    expect(director.open(f"{cup.path}/slips").locator(".slip")).to_contain_text(f"{first} (A)")
    row = director.open(f"{cup.path}/projector").get_by_role("row").filter(has_text=second)
    expect(row).to_contain_text("An empty board")
    ok(cup.direct("cancel", reason="Enough"))


@pytest.mark.slow
def test_after_their_game_a_captain_sees_the_match_and_is_led_to_the_next_line_up(stack, visit):
    cup = TeamCup(stack, "round-robin", [2, 2], cycles=2).start()
    captain = cup.squads["B"][0]
    pairing = cup.game_of(captain)
    page = visit(captain, **PHONE).open(f"/games/{pairing['game']}")
    cup.finish(pairing, winner=captain)
    expect(page.locator("#next-round")).to_contain_text("Your team leads 1\N{EN DASH}0")
    page.get_by_role("link", name="Name my boards for round 2").click()
    expect(page.locator("#next")).to_contain_text("Line-up for round 2")
    ok(cup.direct("cancel", reason="Enough"))


@pytest.mark.slow
def test_the_preset_leaves_captains_time_unless_all_games_start_at_once(visit, ada):
    director = visit(ada)
    for all_at_once, rest in ((False, 120), (True, 0)):
        page = director.open("/tournaments/new")
        page.get_by_label("Name").first.fill("County match")
        page.get_by_role("radio", name="Teams").check()
        page.get_by_label("Start all games at once").set_checked(all_at_once)
        director.press("Create the tournament")
        page.wait_for_url("**/direct")
        assert ada.read(f"/tournaments/{page.url.split('/')[-2]}")["rest"] == rest
