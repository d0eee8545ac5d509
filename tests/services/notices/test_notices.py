import re
import secrets

import pytest
import requests

from tests.support.client import PASSWORD, ok, refused
from tests.support.organiser import Cup
from tests.support.stack import eventually

HOUR = 3600


@pytest.fixture
def stack(slow_stack):
    return slow_stack


def code_in(message):
    return re.search(r"/(?:confirm|reset)#(\S+)", message.get_content())[1]


def give_address(player, post_office):
    address = f"{secrets.token_hex(4)}@club.test"
    mailbox = ok(player.put("/me/email", address=address, password=PASSWORD))
    assert mailbox["pending" if mailbox["confirmed"] else "address"] == address
    (message,) = eventually(lambda: post_office.to(address))
    return address, code_in(message)


@pytest.fixture
def mail(stack, api, ada, post_office):
    """Everything that Ada's confirmed address has been sent since it was confirmed."""
    address, code = give_address(ada, post_office)
    assert ok(api.post("/confirm", code=code))["confirmed"]

    def received():
        stack.settle()
        return post_office.to(address)[1:]

    return received


def kinds(stack, player, **query):
    stack.settle()
    return [notice["kind"] for notice in player.read_all("/inbox", limit=1, **query)]


def test_the_inbox_follows_a_game(stack, ada, bob):
    game = bob.challenge(ada.name, colour="white", clock={"initial": 10 * HOUR})
    assert (kinds(stack, ada), kinds(stack, bob)) == (["invitation"], [])
    game = ok(ada.post(f"/games/{game['id']}/accept"))
    stack.skip(hours=8.9)
    assert kinds(stack, ada) == ["your-move", "invitation"]
    assert ada.post("/inbox/read").status_code == 204
    stack.skip(hours=0.2)
    assert kinds(stack, ada, unread="true") == ["time-low"]
    ada.move(game)
    assert (kinds(stack, ada), kinds(stack, bob)) == (["invitation"], ["your-move"])
    (notice,) = bob.read("/inbox")["items"]
    assert (notice["game"], notice["text"]) == (game["id"], f"It is your move against {ada.name}.")
    ada.post("/inbox/read", ids=[notice["id"]])
    assert kinds(stack, bob, unread="true") == ["your-move"]


def test_moves_come_as_one_digest(stack, ada, bob, mail):
    games = [ada.start_game(bob) for _ in range(3)]
    bob.move(ada.move(games[0]))
    ada.move(games[1])
    assert mail() == []
    stack.skip(hours=0.3)
    (digest,) = mail()
    assert digest["Subject"] == "WYPS: your move in 2 games"
    assert [game["id"] in digest.get_content() for game in games] == [True, False, True]
    bob.move(ada.game(games[1]))
    stack.skip(hours=11)
    assert len(mail()) == 1
    stack.skip(hours=1.1)
    assert len(mail()) == 2


def test_invitations_pairings_and_low_time_are_mailed_at_once(stack, ada, bob, mail):
    bob.challenge(ada.name)
    assert "has invited you" in mail()[-1].get_content()
    cup = Cup(stack, "swiss", name="Cüp\r\nBcc: x@club.test")
    cup.enter(ada)
    cup.enter(bob)
    cup.start()
    assert f"is paired: you play {bob.name}" in mail()[-1].get_content()
    assert mail()[-1]["Bcc"] is None
    stack.skip(hours=4.6 / 60)
    assert "Your time is running low" in mail()[-1].get_content()
    assert len(mail()) == 3


def test_mail_goes_only_to_a_confirmed_address_and_can_be_turned_off(
    stack, api, ada, bob, mail, post_office
):
    unconfirmed, stale_code = give_address(bob, post_office)
    assert ok(ada.patch("/me/email", enabled=False))["enabled"] is False
    ada.challenge(bob.name)
    bob.challenge(ada.name)
    assert api.post("/reset-requests", name=bob.name).status_code == 202
    assert (mail(), len(post_office.to(unconfirmed))) == ([], 1)
    give_address(bob, post_office)
    refused(api.post("/confirm", code=stale_code), 422)
    refused(bob.put("/me/email", address="a@club.test", password="wrong"), 403)
    refused(bob.put("/me/email", address="a@club.test\nBcc: b@club.test", password=PASSWORD), 422)


def test_a_password_is_reset_by_a_link_that_works_once_and_expires(stack, api, ada, mail):
    for name in (ada.name, "nobody at all"):
        assert api.post("/reset-requests", name=name).status_code == 202
    (expired,) = mail()
    stack.skip(hours=1.1)
    refused(api.post("/reset", code=code_in(expired), password="a new password"), 422)
    api.post("/reset-requests", name=ada.name)
    code = code_in(mail()[-1])
    ok(api.post("/reset", code=code, password="a new password"))
    refused(api.post("/reset", code=code, password="a third password"), 422)
    refused(ada.get("/me"), 401)
    ok(api.post("/tokens", name=ada.name, password="a new password"), 201)


def test_a_mail_server_that_is_down_delays_nothing_else(stack, ada, bob, mail, post_office):
    post_office.close()
    try:
        bob.challenge(ada.name)
        eventually(
            lambda: stack.sql("SELECT 1 FROM jobs WHERE queue = 'mail' AND error IS NOT NULL")
        )
        assert ada.play_out(ada.challenge("bot-club"))["status"] == "finished"
        assert "invitation" in kinds(stack, ada)
    finally:
        post_office.open()
    assert len(eventually(mail)) == 1


def test_an_address_that_is_refused_for_good_is_not_tried_for_ever(stack, ada):
    ok(ada.put("/me/email", address="gone@club.test", password=PASSWORD))
    eventually(lambda: not stack.sql("SELECT 1 FROM jobs WHERE kind = 'mail-confirmation'"))
    assert ada.read("/me/email")["confirmed"] is False


def test_a_relay_that_refuses_us_loses_no_mail_and_is_seen(stack, api, ada, mail, post_office):
    post_office.replies["RCPT"] = "554 5.7.1 <ada@club.test>: Relay access denied"
    try:
        api.post("/reset-requests", name=ada.name)
        failing = "SELECT error FROM jobs WHERE kind = 'mail-reset' AND error IS NOT NULL"
        ((error,),) = eventually(lambda: stack.sql(failing))
        assert error.endswith("554 5.7.1 <ADDRESS>: Relay access denied")
        eventually(lambda: stack.metric("wyps_mail_total", outcome="refused"))
    finally:
        post_office.replies.clear()
    (message,) = eventually(mail)
    ok(api.post("/reset", code=code_in(message), password="a new password"))


def test_mail_links_to_pages_and_stops_with_one_click(stack, api, ada, bob, mail):
    game = bob.challenge(ada.name)
    (message,) = mail()
    page, unsubscribe = re.findall(r"http\S+", message.get_content())
    assert page == f"{stack.url}/games/{game['id']}"
    assert message["List-Unsubscribe"] == f"<{unsubscribe}>"
    for link in (page, unsubscribe):
        assert stack.page(link.removeprefix(stack.url)).text.lower().startswith("<!doctype html")
    assert ada.read("/me/email")["enabled"] is True

    click = dict([message["List-Unsubscribe-Post"].split("=")])
    assert click == {"List-Unsubscribe": "One-Click"}
    with requests.Session() as program:
        program.trust_env = False
        assert program.post(unsubscribe[:-1], click).status_code == 422
        for _ in range(2):
            assert program.post(unsubscribe, click, allow_redirects=False).status_code == 200
    bob.challenge(ada.name)
    assert len(mail()) == 1

    code = unsubscribe.partition("=")[2]
    assert code not in str(ada.read("/me/data"))
    ok(ada.patch("/me/email", enabled=True))
    assert api.post("/unsubscribe", code=code).status_code == 204
    assert ada.read("/me/email")["enabled"] is False


@pytest.mark.parametrize("field", ["name", "address"])
def test_a_reset_can_be_asked_for_by_address(api, ada, mail, field):
    for address in ("nobody@club.test", f" {ada.read('/me/email')['address'].upper()}"):
        assert api.post("/reset-requests", **{field: address}).status_code == 202
    (message,) = mail()
    assert ada.name in message.get_content()
    refused(api.post("/reset-requests"), 422)


def test_a_confirmed_address_stays_until_the_new_one_is_confirmed(
    stack, api, ada, mail, post_office
):
    old = ada.read("/me/email")["address"]
    typo, typos_code = give_address(ada, post_office)
    api.post("/reset-requests", address=typo)
    api.post("/reset-requests", name=ada.name)
    (reset,) = mail()
    assert len(post_office.to(typo)) == 1

    kept = ok(ada.request("DELETE", "/me/email/pending"))
    assert kept == {"address": old, "confirmed": True, "enabled": True, "pending": None}
    refused(api.post("/confirm", code=typos_code), 422)

    new, code = give_address(ada, post_office)
    assert ok(api.post("/confirm", code=code)) == kept | {"address": new}
    refused(api.post("/reset", code=code_in(reset), password="a new password"), 422)
