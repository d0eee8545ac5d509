import re

from playwright.sync_api import expect

from tests.support.client import Client, ok
from tests.support.organiser import Cup
from tests.support.visitor import Visitor


def test_the_form_proposes_a_countdown_and_the_board_shows_it(visit, stack):
    cup = Cup(stack, "swiss", 2, countdown=600, clock={"initial": 300}).start()
    director = visit(cup.director)
    expect(director.open("/tournaments/new").locator("[name=countdown]")).to_have_value("15")
    page = director.open(f"/games/{cup.running()[0]['game']}")
    expect(page.locator("#seat-black .clock")).to_have_text(re.compile(r"5:00starts in \d+ s"))
    ok(cup.direct("cancel", reason="Done"))


def test_a_director_replays_a_round(visit, stack):
    cup = Cup(stack, "swiss", 4).start()
    cup.finish_round()
    assert len(cup.now()["rounds"]) == 2
    director = visit(cup.director)
    page = director.open(f"{cup.path}/direct")
    page.get_by_text("Play a whole round again").click()
    page.locator("form[data-api$='/rounds/1/replay']").get_by_label("Public reason").fill("Proxy")
    director.confirm("Replay round 1")
    expect(page.get_by_text("Round 1 has started again.")).to_be_visible()
    assert (len(cup.now()["rounds"]), cup.points()) == (1, [0] * 4)
    ok(cup.direct("cancel", reason="Done"))


def test_the_page_gives_back_the_time_of_an_outage(slow_stack, browser):
    ada, bob = (Client(slow_stack.url).sign_up() for _ in range(2))
    game = ada.start_game(bob, clock={"initial": 600})
    slow_stack.skip(hours=1, was_up=False)
    visitor = Visitor(browser, slow_stack.url, ada)
    clock = visitor.open(f"/games/{game['id']}").locator("#seat-black .clock")
    expect(clock).to_have_text(re.compile(r"^[89]:\d\d$"))
    visitor.leave()
