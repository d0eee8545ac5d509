import re
import secrets

import segno
from playwright.sync_api import expect

from tests.support.accessibility import equip, serious_findings
from tests.support.client import PASSWORD, ok
from tests.support.organiser import Cup
from tests.support.visitor import PHONE


def fits_and_is_accessible(page):
    assert serious_findings(page) == []
    assert not page.evaluate("document.documentElement.scrollWidth > innerWidth")


def test_a_club_night_by_keyboard_phone_and_projector(visit, stack):
    cup = Cup(stack, "swiss", 6, rounds=2, over_the_board=True, round_length=2400).start()
    one, two, three = cup.running()
    wall = equip(visit()).open(f"{cup.path}/projector")
    expect(wall.get_by_role("timer")).to_have_text(re.compile(r"\d\d:\d\d left"))
    names = wall.get_by_role("region", name="Pairings by name").locator("td:first-child")
    expect(names).to_have_text(sorted(player.name for player in cup.players))
    fits_and_is_accessible(wall)

    desk = equip(visit(cup.director)).open(f"{cup.path}/slips")
    code = desk.locator(".slip a").first
    link = code.get_attribute("href")
    assert link == f"{stack.url}/games/{one['game']}"
    drawn = code.locator("path").last.get_attribute("d")
    assert drawn in segno.make_qr(link, error="m", mask=2).svg_inline(light="#fff")
    fits_and_is_accessible(desk)

    winner = equip(visit(**PHONE))
    phone = winner.open(link)
    phone.get_by_role("link", name="Sign in to report the result").click()
    phone.get_by_label("Name").fill(one["black"])
    phone.get_by_label("Password").fill(PASSWORD)
    winner.press("Sign in")
    winner.press("I won")
    expect(phone.get_by_text("It stands when your opponent says the same")).to_be_visible()
    fits_and_is_accessible(phone)
    loser = visit(cup.player(one["white"]), **PHONE)
    loser.open(link)
    desk.goto(f"{cup.path}/results")
    loser.press("I won")
    expect(phone.get_by_text("The reports disagree")).to_be_visible()
    expect(desk.get_by_text("The reports of this game's result disagree.")).to_be_visible()
    loser.confirm(f"{one['black']} won")
    expect(phone.get_by_text("Both players have confirmed it, so it is rated.")).to_be_visible()

    expect(desk.locator("tr[data-open]")).to_have_count(2)
    fits_and_is_accessible(desk)
    desk.context.set_offline(True)
    desk.keyboard.type("3b\n")
    expect(desk.get_by_role("alert")).to_contain_text("Enter this again. Round 1, table 3")
    desk.context.set_offline(False)
    desk.keyboard.type("9b\n")
    expect(desk.locator("#understood")).to_have_text("This round has no table 9.")
    desk.get_by_label("Table and winner").clear()
    desk.keyboard.type("3b\n3w\nbf\n")
    expect(wall.get_by_text("Round 2 of 2")).to_be_visible()
    expect(phone.get_by_role("link", name=re.compile("My next game: table"))).to_be_visible()
    results = {p["game"]: (p["winner"], p["reason"]) for p in cup.now()["rounds"][0]["pairings"]}
    assert results[two["game"]] == ("black", "forfeit")
    assert results[three["game"]] == ("white", "reported")
    expect(desk.get_by_role("alert")).to_have_count(0)

    walk_in = f"Doyle, Pat {secrets.token_hex(3)}"
    desk.get_by_label("Someone has just walked in").fill(walk_in)
    desk.keyboard.press("Enter")
    expect(wall.get_by_text(walk_in)).to_be_visible()
    ok(cup.direct("cancel", reason="Closing time"))


def test_a_tournament_is_made_for_real_boards_and_a_game_is_moved_to_one(visit, stack):
    cup = Cup(stack, "swiss", 2).start()
    (pairing,) = cup.running()
    player = visit(cup.player(pairing["black"])).open(f"/games/{pairing['game']}")
    director = visit(cup.director)
    page = director.open(f"{cup.path}/direct/{pairing['game']}")
    page.get_by_label("Table, if it has a number").fill("4")
    director.confirm("Move the game")
    expect(player.get_by_role("heading", name="Table 4")).to_be_visible()
    ok(cup.direct("cancel", reason="Closing time"))

    director.open("/tournaments/new").get_by_label("Name").first.fill("Club night")
    page.get_by_label("Played").first.select_option("true")
    expect(page.locator("[name=clock]")).to_be_hidden()
    director.press("Create the tournament")
    expect(page.get_by_role("link", name="Enter results")).to_be_visible()


def test_past_results_are_matched_and_imported(visit, api, ada):
    tag = secrets.token_hex(4)
    zoe, organiser = api.sign_up(f"Zoë M{tag}"), equip(visit(ada, **PHONE))
    page = organiser.open("/tournaments")
    page.get_by_role("link", name="Import past results").click()
    text = f"date,winner,loser\n03/04/2019,Zoe M{tag},<img src=x> {tag}\n"
    file = {"name": "old.csv", "mimeType": "text/csv", "buffer": text.encode()}
    page.get_by_label("File of results").set_input_files(file)
    expect(page.get_by_role("alert")).to_contain_text("could be 2019-04-03")
    page.get_by_label("Order of dates").select_option("dmy")
    organiser.press(f"Is it {zoe.name}?")
    expect(page.get_by_text("Has an account")).to_be_visible()
    fits_and_is_accessible(page)
    organiser.press("Import the tournament")
    expect(page.get_by_text("Played elsewhere")).to_contain_text(f"2019. Imported by {ada.name}")
    expect(page.get_by_role("row").nth(1)).to_contain_text(zoe.name)
    for tab in ("Pairings", "Log", "Direct", "Cross table"):
        page.get_by_role("link", name=tab, exact=True).click()
        expect(page.get_by_text("Played elsewhere")).to_be_visible()
    page.locator("a.score").first.click()
    expect(page.get_by_text("This game has no moves")).to_be_visible()
