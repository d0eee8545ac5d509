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
