import secrets

from playwright.sync_api import expect

from tests.support.client import ok
from tests.support.organiser import Cup


def test_a_claim_link_gives_the_account_to_whoever_opens_it(stack, api, page):
    cup, name = Cup(stack, "swiss"), f"<i>Zoë {secrets.token_hex(3)}"
    roster = cup.director.request("POST", f"{cup.path}/roster", files={"file": f"name\n{name}"})
    for outcome in (f"Sign in as {name}.", "this link has been used"):
        page.goto("about:blank")
        page.goto(ok(roster)["claims"][0]["link"])
        page.get_by_label("Choose a password").fill("my own password")
        page.get_by_role("button", name="Claim your account").click()
        expect(page.get_by_role("status")).to_contain_text(outcome)
    ok(api.post("/tokens", name=name, password="my own password"), 201)
