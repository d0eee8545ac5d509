import pytest
import requests

from tests.support.client import PASSWORD, Client, ok, refused


@pytest.fixture
def browser(stack):
    with requests.Session() as session:
        session.trust_env = False
        session.headers["Accept"] = "text/html"
        yield session


def sign_in(browser, account):
    return browser.put(
        f"{account.url}/session", headers={"Authorization": f"Bearer {account.token}"}
    )


def proof(browser):
    return {"X-CSRF-Token": browser.cookies["wyps_csrf"]}


def test_the_cookie_is_hidden_from_scripts_and_the_token_they_saw_is_revoked(browser, stack, ada):
    session, _ = sign_in(browser, ada).raw.headers.getlist("Set-Cookie")
    assert all(part in session for part in ("wyps_session=", "HttpOnly", "SameSite=Lax"))
    assert ok(browser.get(f"{stack.url}/api/v1/me"))["name"] == ada.name
    refused(ada.get("/me"), 401)


def test_a_cookie_alone_changes_nothing(browser, stack, ada):
    sign_in(browser, ada)
    vacation = f"{stack.url}/api/v1/me/vacation"
    for headers in ({}, {"X-CSRF-Token": "é"}, {"Authorization": "Basic eDp5"}):
        assert "our pages" in refused(
            browser.patch(vacation, json={"away": True}, headers=headers), 403
        )
    assert browser.delete(f"{stack.url}/session").status_code == 403
    assert browser.put(f"{stack.url}/session", headers=proof(browser)).status_code == 401
    assert ok(browser.get(vacation))["away_since"] is None
    assert ok(browser.patch(vacation, json={"away": True}, headers=proof(browser)))["away_since"]


def test_a_planted_proof_is_refused_and_a_lost_one_is_replaced(browser, stack, ada):
    sign_in(browser, ada)
    read = f"{stack.url}/api/v1/inbox/read"
    del browser.cookies["wyps_csrf"]
    planted = {"headers": {"X-CSRF-Token": "mine"}, "cookies": {"wyps_csrf": "mine"}}
    refused(browser.post(read, **planted), 403)
    browser.get(f"{stack.url}/rules")
    assert browser.post(read, headers=proof(browser)).status_code == 204


def test_signing_out_revokes_the_session(browser, stack, ada):
    sign_in(browser, ada)
    stolen = Client(stack.url, browser.cookies["wyps_session"])
    assert browser.delete(f"{stack.url}/session", headers=proof(browser)).status_code == 204
    assert not browser.cookies
    refused(stolen.get("/me"), 401)


@pytest.mark.parametrize("away", ["//club.test", "/\\club.test", "/\t/club.test", "javascript:1"])
def test_signing_in_leads_only_to_our_own_pages(browser, stack, away):
    assert 'data-then="/"' in browser.get(f"{stack.url}/sign-in", params={"next": away}).text


def test_a_guest_keeps_the_account_once_under_a_free_name(stack, api, ada):
    account = ok(api.post("/guests"), 201)
    guest = Client(stack.url, account["token"], account["name"])
    assert guest.read("/me")["guest"]
    refused(api.post("/tokens", name=guest.name, password=""), 401)
    assert "taken" in refused(
        guest.put("/me/account", name=ada.name.upper(), password=PASSWORD), 409
    )
    refused(guest.put("/me/account", name="bot-guest", password=PASSWORD), 422)
    assert not ok(guest.put("/me/account", name=f"{ada.name} II", password=PASSWORD))["guest"]
    refused(guest.put("/me/account", name=f"{ada.name} III", password=PASSWORD), 409)
