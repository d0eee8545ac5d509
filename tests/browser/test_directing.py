"""What a director and a competition's visitor see, and that an act applies to it."""

import secrets

from playwright.sync_api import expect

from tests.support.client import ok
from tests.support.organiser import Cup


def test_approving_starts_the_pairings_on_the_screen_and_no_others(visit, stack):
    cup = Cup(stack, "swiss", 4, review_pairings=True).start()
    a, b, c, d = (player.name for player in cup.players)
    cup.now()
    director = visit(cup.director)
    page = director.open(f"{cup.path}/direct")
    page.get_by_label("White on board 1").fill("")
    expect(page.locator("#unseated")).to_contain_text(c)

    seats = [{"black": a, "white": d}, {"black": b, "white": c}]
    ok(cup.director.request("PUT", f"{cup.path}/pairings", json={"pairings": seats}))
    late = cup.enter()
    director.confirm("Approve these pairings")
    expect(page.get_by_role("alert")).to_contain_text("have changed since you saw them")
    assert cup.now()["rounds"] == []

    director.press("Undo my changes")
    expect(page.locator("#seating")).to_contain_text("can still be played is kept")
    expect(page.locator("#unseated")).to_contain_text(late.name)
    page.get_by_label("Black on board 3").fill(late.name)
    expect(page.locator("#unseated")).to_be_hidden()
    director.press("Approve these pairings")
    expect(page.locator("#toast")).to_have_text("Round 1 is approved.")
    assert cup.seeds(1) == [(1, 4), (2, 3), (5, 0)]


def test_refusals_use_the_forms_own_words_and_an_emptied_term_is_saved(visit, stack, api, ada):
    director = visit(ada, timezone_id="Europe/Berlin")
    page = director.open("/tournaments/new")
    page.get_by_label("Name").fill("Words")
    page.get_by_text("Rules, rating and house bots").click()
    page.get_by_label("Full board").check()
    expect(page.locator("[name=size]:visible")).to_have_count(2)
    page.get_by_role("radio", name="Round robin").check()
    page.get_by_label("Stop after round").fill("3")
    page.get_by_text("Schedule, entries and tie-breaks").click()
    page.get_by_label("I review each round's pairings").check()
    page.locator("[name=rest]").fill("999999")
    director.press("Create the tournament")
    alert = page.get_by_role("alert")
    expect(alert).to_have_text("“Rest between rounds”: must be from 0 seconds to 366 days.")
    page.locator("[name=rest]").fill("")
    page.get_by_label("Start all games at once").check()
    director.press("Create the tournament")
    expect(alert).to_contain_text(
        "“I review each round's pairings”: with “Start all games at once”"
    )
    page.get_by_label("Start all games at once").uncheck()
    director.press("Create the tournament")

    expect(page.locator("#conditions")).to_contain_text("3 rounds")
    expect(page.locator("#conditions")).to_contain_text("first move within 5 min")
    page.get_by_text("Terms and schedule").click()
    page.locator("[name=rounds]").fill("")
    director.press("Save the terms")
    expect(page.locator("#toast")).to_have_text("Saved.")
    saved = api.read(page.url.removeprefix(stack.url).removesuffix("/direct"))
    assert (saved["planned_rounds"], saved["timezone"]) == (None, "Europe/Berlin")


def test_a_start_says_who_is_left_out_and_a_claim_link_whose_it_is(visit, stack):
    cup, name = Cup(stack, "swiss", 2, check_in=True), f"Zoë {secrets.token_hex(3)}"
    for player in cup.players:
        ok(player.post(f"{cup.path}/check-in"))
    listed = cup.director.request("POST", f"{cup.path}/roster", data=f"name\n{name}\n".encode())
    director = visit(cup.director)
    page = director.open(f"{cup.path}/direct")
    director.press("Start the tournament")
    expect(page.get_by_role("dialog")).to_contain_text(f"with 2 players? Left out: {name}.")
    page.goto(ok(listed)["claims"][0]["link"])
    expect(page.locator("#claimed")).to_contain_text(f"entered {name} in Cup.")
    page.goto("/claim#spent")
    expect(page.locator("#claimed")).to_contain_text("has been used, replaced or has expired")


def test_a_late_correction_warns_first_is_confirmed_in_place_and_marks_the_bracket(visit, stack):
    cup = Cup(stack, "knockout", 4, countdown=0).start()
    first, _, third, _ = cup.players
    semi_final = cup.game_of(first)["game"]
    cup.finish_round()
    ok(third.post(f"{cup.path}/withdraw"))
    first.move(cup.game(cup.game_of(first)))
    director = visit(cup.director)
    page = director.open(f"{cup.path}/direct/{semi_final}")
    expect(page.locator("#rulings .notice")).to_contain_text("can no longer change who went")
    page.get_by_label("Winner").select_option("white")
    page.get_by_label("Public reason").first.fill("An appeal.")
    director.confirm("Make the ruling")
    expect(page.get_by_label("Rulings on this game")).to_contain_text("white wins")
    director.open(cup.path)
    expect(page.locator(".overturned")).to_contain_text(f"{first.name} had gone through")
    expect(page.locator(".match .tag")).to_have_text("withdrew")
    director.open(f"{cup.path}/log")
    expect(page.locator("#tab li").first).to_contain_text("corrected the result")


def test_pages_fit_the_smallest_phone_whatever_the_names(visit, stack, api):
    cup = Cup(stack, "swiss", 4, review_pairings=True, name="W" * 100)
    cup.enter(api.sign_up("W" * 32 + secrets.token_hex(4)))
    ok(cup.players[0].post(f"{cup.path}/skip", round=2))
    cup.start().now()
    ok(cup.direct("pairings/approve", round=1))
    cup.finish_round()
    cup.now()
    page = visit(cup.director, viewport={"width": 320, "height": 568}).page
    tabs = ["", "/pairings", "/boards", "/log", "/direct", "/proposal", "/crosstable"]
    for path in ["/tournaments/new", "/leagues/new", *(cup.path + tab for tab in tabs)]:
        assert page.goto(path).status == 200, path
        page.evaluate("document.querySelectorAll('main details').forEach((d) => (d.open = true))")
        assert page.evaluate("document.documentElement.scrollWidth") <= 320, path
    points = page.locator(".cross tbody td:last-child").first.bounding_box()
    assert points["x"] + points["width"] <= 320
    page.goto(f"{cup.path}/proposal")
    expect(page.locator("#tab")).to_contain_text(f"Sitting out: {cup.players[0].name}")
    ok(cup.direct("cancel", reason="rain"))
    page.goto(f"{cup.path}/direct")
    expect(page.locator("#roster")).to_contain_text("Make new claim links")


def test_a_call_in_a_division_reaches_the_leagues_page(visit, stack, api, ada, bob):
    terms = {"name": "Ladder", "variant": "standard", "size": 7, "players": ["bot-novice"]}
    path = f"/leagues/{ok(ada.post('/leagues', **terms), 201)['id']}"
    ok(bob.post(f"{path}/join"))
    ok(ada.post(f"{path}/start"))
    stack.settle()
    division = f"/tournaments/{api.read(path)['seasons'][0]['divisions'][0]['tournament']}"
    game = api.read(division)["rounds"][0]["pairings"][0]["game"]
    director = visit(ada)
    page = director.open(path)
    ok(bob.post(f"{division}/calls", game=game, message="Help!"), 201)
    expect(page.locator(".urgent")).to_contain_text("Help!")
    director.press("Dealt with")
    expect(page.locator(".urgent")).to_have_count(0)


def test_a_new_analysis_board_is_offered_in_its_variants_sizes(visit):
    page = visit().open("/analysis")
    page.get_by_text("Set up a position").click()
    page.locator("select[name=variant]").select_option("full-board")
    expect(page.locator("select[name=size] option")).to_have_text(["7", "10"])
