import secrets

import pytest
from playwright.sync_api import expect

from tests.support.client import PASSWORD, Client, ok
from tests.support.organiser import Cup


def tab(page, name):
    page.get_by_label("This competition").get_by_role("link", name=name).click()


def upload(page, text):
    file = {"name": "club.csv", "mimeType": "text/csv", "buffer": text.encode("utf-8-sig")}
    page.get_by_label("Roster file").set_input_files(file)


def test_a_director_runs_a_tournament_from_roster_to_final_table(visit, stack, api, ada, bob):
    director, newcomer = visit(ada), visit()
    zoe, title = f"<i>Zoë {secrets.token_hex(3)}", "<script>alert(1)</script> & Co's cup"
    page = director.open("/tournaments/new")
    page.get_by_label("Name").fill(title)
    page.get_by_role("radio", name="Round robin").check()
    page.get_by_label("Games against each player").fill("2")
    page.get_by_text("Schedule, entries and tie-breaks").click()
    page.get_by_label("I review each round's pairings").check()
    director.press("Create the tournament")
    expect(page.get_by_role("heading", level=1)).to_have_text(title)
    path = page.url.removeprefix(stack.url).removesuffix("/direct")

    upload(page, f"Name;Rating\n{zoe};high\n")
    expect(page.get_by_role("alert")).to_contain_text("Row 2")
    upload(page, f"Name;Rating\n{zoe};1850\n{bob.name};1600\n")
    rows = page.get_by_label("Preview").locator("tbody tr")
    expect(rows).to_have_text([f"2{zoe}1850New account", f"3{bob.name}1600Has an account"])
    assert api.read(path)["entrants"] == []
    director.press("Enter these 2 players")
    newcomer.open(page.get_by_label("Claim links").locator("code").inner_text())
    newcomer.page.get_by_label("Choose a password").fill(PASSWORD)
    newcomer.press("Claim your account")
    expect(newcomer.page.get_by_role("heading", level=1)).to_have_text(f"Hello, {zoe}")

    page.get_by_text("Announcements", exact=True).click()
    page.get_by_label("Your message").fill("Tea is at <four>.")
    director.press("Announce")
    expect(page.locator(".pinned")).to_contain_text("Tea is at <four>.")
    director.confirm("Start the tournament")
    stack.settle()
    page.reload()
    page.get_by_label("Black on board 1").fill(bob.name)
    page.get_by_label("White on board 1").fill(zoe)
    director.press("Save my changes")
    expect(page.locator("#toast")).to_have_text("The pairings are changed.")
    director.press("Approve these pairings")

    # Someone who is on the page as the round starts is taken to the board, and sees no link.
    expect(page.get_by_label("Black on board 1")).to_have_count(0)
    stack.settle()
    newcomer.open(path).get_by_role("link", name="Go to my game").click()
    expect(newcomer.status).to_contain_text(f"{bob.name} to move")
    newcomer.page.get_by_text("Call the director").click()
    newcomer.page.get_by_label("What is the matter?").fill("My opponent has left.")
    newcomer.press("Call")
    expect(page.locator(".urgent")).to_contain_text("My opponent has left.")
    page.get_by_role("link", name="Go to the game").click()
    director.press("Dealt with")
    expect(page.locator(".urgent")).to_have_count(0)
    page.get_by_label("Winner").select_option("white")
    page.get_by_label("Public reason").first.fill("Black left the room.")
    director.confirm("Make the ruling")
    expect(page.get_by_role("main")).to_contain_text("ruled: white wins")
    expect(page.get_by_role("main")).to_contain_text("Black left the room.")
    expect(newcomer.status).to_contain_text("You wonA ruling decided it.")

    stack.settle()
    tab(page, "Direct")
    director.press("Approve these pairings")
    expect(page.locator("#waiting")).to_be_empty()
    stack.settle()
    tab(page, "Standings")
    ok(bob.post(f"/games/{api.read(path)['rounds'][1]['pairings'][0]['game']}/resign"))
    expect(page.locator("#about .tag")).to_have_text("Finished")
    expect(page.get_by_label("Standings").locator("tbody .player")).to_have_text([zoe, bob.name])
    page.get_by_label("Standings").get_by_role("link", name=zoe).click()
    expect(page.get_by_role("listitem").filter(has_text=title)).to_contain_text("1st place")


def test_changing_one_term_leaves_the_others_alone(visit, stack):
    cup = Cup(stack, "swiss", starts_at=stack.time_in(86_400.5), rest=90)
    before, director = cup.now(), visit(cup.director, timezone_id="Asia/Tokyo")
    page = director.open(f"{cup.path}/direct")
    page.get_by_text("Terms and schedule").click()
    page.get_by_label("Most players").fill("12")
    page.get_by_label("Round 2 not before").fill("2099-01-01T09:00")
    director.press("Save the terms")
    expect(page.locator("#toast")).to_have_text("Saved.")
    changed = {name: value for name, value in cup.now().items() if value != before[name]}
    del changed["version"]
    assert changed == {"max_players": 12, "round_starts": [None, "2099-01-01T00:00:00.000Z"]}


def test_a_league_is_created_and_shows_who_goes_up_and_down(visit, stack, api, ada):
    director = visit(ada)
    page = director.open("/leagues/new")
    page.get_by_label("Name").fill("Ladder")
    page.get_by_label("Players in a division").fill("3")
    director.press("Create the league")
    names = [f"member-{secrets.token_hex(4)}" for _ in range(6)]
    upload(page, "name,rating\n" + "".join(f"{name},{2000 - n}\n" for n, name in enumerate(names)))
    director.press("Enter these 6 players")
    expect(page.locator("#toast")).to_have_text("The roster is entered.")
    director.confirm("Start season 1")
    expect(page.locator("#progress")).to_contain_text("Division 2")
    tab(page, "Divisions")
    expect(page.locator("tr.down")).to_contain_text(f"{names[2]} ▼ Down")
    expect(page.locator("tr.up")).to_contain_text(f"{names[3]} ▲ Up")


@pytest.mark.slow
def test_settings_make_a_token_change_the_password_and_erase(visit, stack, api, ada):
    owner = visit()
    page = owner.open("/settings")
    page.get_by_label("Name").fill(ada.name)
    page.get_by_label("Password").fill("not my password")
    owner.press("Sign in")
    expect(page.get_by_role("alert")).to_have_text("The name or the password is wrong.")
    page.get_by_label("Password").fill(PASSWORD)
    owner.press("Sign in")

    page.get_by_label("What is it for?").fill("my bot")
    page.get_by_label("to be sure").fill(PASSWORD)
    owner.press("Make a token")
    script = Client(stack.url, page.locator(".outcome").inner_text().split()[-1])
    owner.press("Start a vacation")
    expect(page.locator("#vacation")).to_contain_text("You are on vacation")
    assert script.read("/me")["on_vacation"]

    page.get_by_label("Current password").fill(PASSWORD)
    page.get_by_label("New password").fill("another horse")
    owner.press("Change the password")
    expect(page.locator("#toast")).to_have_text("Your password is changed.")
    assert script.get("/me").status_code == 401

    with page.expect_download() as download:
        page.get_by_role("link", name="Download my data").click()
    assert ada.name in download.value.path().read_text()
    page.get_by_label("Password, to erase").fill("another horse")
    owner.confirm("Erase my account")
    expect(page.get_by_role("link", name="Sign in")).to_be_visible()
    assert api.get(f"/players/{ada.name}").status_code == 404
