import re
import secrets

import pytest
from playwright.sync_api import expect

from tests.support.client import PASSWORD
from tests.support.stack import eventually
from tests.support.visitor import PHONE


@pytest.fixture
def stack(slow_stack):
    return slow_stack


def test_a_player_follows_the_links_in_their_mail(visit, post_office, ada, bob):
    address, typo = (f"{secrets.token_hex(4)}@club.test" for _ in range(2))
    player, stranger = visit(ada, **PHONE), visit(**PHONE)

    def last_link(number):
        (message,) = eventually(lambda: post_office.to(address)[number:])
        return re.findall(r"http\S+", message.get_content())[-1]

    def give(new):
        form = player.open("/settings").locator("#email")
        form.get_by_label("Address").fill(new)
        form.get_by_label("Your password").fill(PASSWORD)
        player.press("Send a link to confirm it")
        expect(form).to_contain_text(new)
        return form

    give(address)
    stranger.open(last_link(0))
    stranger.press("Confirm")
    expect(stranger.page.locator("main")).to_contain_text(f"{address} is confirmed")
    form = give(typo)
    expect(form).to_contain_text(address)
    player.press("Keep the old address")
    expect(form).not_to_contain_text(typo)

    bob.challenge(ada.name)
    stranger.open(last_link(1))
    stranger.press("Stop the mail")
    expect(stranger.page.locator("main")).to_contain_text("no more mail")
    assert ada.read("/me/email")["enabled"] is False

    stranger.open("/forgot").get_by_label("Name or e-mail address").fill(address)
    stranger.press("Mail me a link")
    assert "/reset#" in last_link(2)
