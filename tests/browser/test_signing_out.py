from urllib.parse import parse_qs, quote, urlsplit

from playwright.sync_api import expect

from tests.support.client import PASSWORD, ok


def test_a_player_whose_sign_in_has_ended_is_asked_before_becoming_a_guest(visit, ada):
    player = visit(ada)
    page = player.open("/play")
    ok(ada.put("/me/password", current=PASSWORD, password=PASSWORD))
    player.press("Start")
    expect(page.get_by_role("dialog")).to_contain_text("Your sign-in has ended")
    player.press("Sign in")
    expect(page).to_have_url("/sign-in?next=%2Fplay")
    page.goto("/play")
    player.press("Start")
    player.press("Be a new guest")
    expect(page.locator(".menu summary")).to_contain_text("Guest ")


def test_back_after_signing_out_shows_nothing_of_the_account(visit, ada):
    player = visit(ada)
    page = player.open("/settings")
    page.locator(".menu summary").click()
    player.press("Sign out")
    expect(page).to_have_url("/")
    page.go_back()
    expect(page).to_have_url("/sign-in?next=%2Fsettings")
    assert ada.name not in page.content()


def sign_in(player, account):
    player.page.get_by_label("Name").fill(account.name)
    player.page.get_by_label("Password").fill(PASSWORD)
    player.press("Sign in")


def test_a_refused_form_offers_signing_in_which_comes_back_to_the_same_address(visit, api, ada):
    other = api.sign_up(f"Zoë #1? {ada.name}")
    profile = f"/players/{quote(other.name)}?result=won"
    player = visit(ada)
    page = player.open("/settings")
    ok(ada.put("/me/password", current=PASSWORD, password=PASSWORD))
    player.press("Save", page.locator("#reach"))
    player.press("Sign in again")
    expect(page).to_have_url("/sign-in?next=%2Fsettings")

    private = profile.replace("?", "/fair-play?")
    assert parse_qs(urlsplit(player.open(private).url).query) == {"next": [private]}
    invitation = f"/games/{other.challenge(ada.name)['id']}"
    expect(player.open(invitation).get_by_role("link", name="Sign in to answer")).to_be_visible()
    player.open(profile).get_by_role("link", name="Sign in").click()
    sign_in(player, ada)
    expect(page).to_have_url(profile)
