from playwright.sync_api import expect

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
