"""A club is founded, gains members by request and by link, and holds a tournament."""

import secrets

from playwright.sync_api import expect

from tests.support.client import PASSWORD, ok
from tests.support.visitor import PHONE


def test_a_club_gains_members_and_holds_a_tournament_for_them(visit, ada, bob):
    officer, applicant, newcomer = visit(ada), visit(bob, **PHONE), visit(**PHONE)
    page = officer.open("/clubs/new")
    page.get_by_label("Name").fill("Riverside")
    officer.press("Found the club")
    page.wait_for_url("**/manage")
    club = page.url.removesuffix("/manage")

    applicant.open(club)
    applicant.press("Ask to join")
    officer.press("Admit")
    expect(applicant.page.get_by_role("button", name="Leave")).to_be_visible()

    page.get_by_text("Invitation link", exact=True).click()
    officer.press("Make a link")
    link, name = page.locator("#invitation-link code").inner_text(), f"Cy {secrets.token_hex(3)}"
    expect(newcomer.open(link).locator("#invited")).to_contain_text("the club Riverside")
    newcomer.page.get_by_role("link", name="Create an account").click()
    newcomer.page.get_by_label("Name").fill(name)
    newcomer.page.get_by_label("Password").fill(PASSWORD)
    newcomer.press("Create the account")
    newcomer.press("Accept and join")
    newcomer.page.wait_for_url(club)
    expect(page.locator("#about")).to_contain_text("3 members")

    officer.open(club).get_by_role("link", name="Create a tournament").click()
    page.get_by_label("Name", exact=False).first.fill("Club night")
    officer.press("Create the tournament")
    page.wait_for_url("**/direct")
    expect(page.locator("#about")).to_contain_text("Hosted by Riverside, for its members")
    applicant.confirm("Leave")
    applicant.press("Ask to join")
    expect(applicant.page.locator("#about")).to_contain_text("You have asked")
    applicant.page.get_by_role("link", name="Club night").click()
    expect(applicant.page.locator("#cannot-join")).to_contain_text("for the club's members")
    ok(ada.post(f"{club.removeprefix(officer.url)}/admit", player=bob.name))
    expect(applicant.page.get_by_role("button", name="Join")).to_be_visible()
    newcomer.page.get_by_role("link", name="Club night").click()
    newcomer.press("Join")
    expect(newcomer.page.locator("#my-place")).to_contain_text(name)
