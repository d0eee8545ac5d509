import re

from playwright.sync_api import expect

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
