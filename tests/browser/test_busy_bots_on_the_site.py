import re

from playwright.sync_api import expect

from tests.support.client import ok
from tests.support.overload import overloaded_bots
from tests.support.visitor import PHONE


def test_a_refused_game_says_why_and_the_same_button_works_later(visit, stack):
    guest = visit(**PHONE)
    page = guest.open("/")
    with overloaded_bots(stack):
        guest.press("Play a bot now")
        expect(page.get_by_text(re.compile("too busy to play another game"))).to_be_in_viewport()
    guest.press("Play a bot now")
    expect(guest.status).to_contain_text("Your move")


def test_a_declined_challenge_says_why_and_leads_to_another(visit, ada, bob):
    game, challenger = ada.challenge(bob.name), visit(ada, **PHONE)
    page = challenger.open(f"/games/{game['id']}")
    ok(bob.post(f"/games/{game['id']}/decline", cause="size"))
    expect(challenger.status).to_contain_text("They do not play on this size")
    page.get_by_role("link", name="Challenge again").click()
    expect(page.get_by_label("Their name")).to_have_value(bob.name)
