from playwright.sync_api import expect

from tests.support.accessibility import equip, serious_findings
from tests.support.client import ok, refused
from tests.support.moderators import new_moderator
from tests.support.organiser import Cup
from tests.support.visitor import PHONE

INSULT = "You <img src=x> fool"
SMALLEST_PHONE = PHONE | {"viewport": {"width": 320, "height": 568}}


def look_over(page):
    assert serious_findings(page) == [], page.url
    assert not page.evaluate("document.documentElement.scrollWidth > 320"), page.url
    assert not page.locator("img[src=x]").count()


def test_an_insult_in_a_game_is_reported_and_dealt_with_on_a_phone(visit, stack, ada):
    cup = Cup(stack, "swiss", name=INSULT)
    troll = cup.director
    game = troll.start_game(ada)
    chat = f"/games/{game['id']}/messages"
    player = equip(visit(ada, **SMALLEST_PHONE))
    page = player.open(f"/games/{game['id']}")
    page.get_by_label("Message", exact=True).fill("Good luck")
    player.press("Send")
    expect(page.locator("#chat li")).to_have_count(1)
    page.get_by_label("Message", exact=True).fill("Half a thou")
    page.evaluate("scrollTo(0, 0)")
    ok(troll.post(chat, text=INSULT), 201)
    expect(page.locator("#chat li").last).to_contain_text(INSULT)
    expect(page.locator("#toast")).to_contain_text("has written to you")
    expect(page.get_by_label("Message", exact=True)).to_have_value("Half a thou")
    look_over(page)

    page.locator("#chat").get_by_role("link", name="Report").click()
    page.get_by_label("What is wrong?").fill("An insult")
    look_over(page)
    player.press("Send the report")
    expect(page.get_by_text("It is waiting for a moderator.")).to_be_visible()
    player.open(f"/players/{troll.name}")
    player.press("Block")
    expect(page.get_by_role("button", name="Unblock")).to_be_visible()
    refused(troll.post(chat, text=INSULT), 403)
    player.open("/settings").get_by_label("Who may challenge you").select_option("known")
    player.press("Save")
    expect(page.locator("#toast")).to_contain_text("saved")
    assert ada.read("/me/preferences")["challenges"] == "known"
    assert page.goto("/moderation").status == 403
    player.open(f"/games/{game['id']}")

    moderator = equip(visit(new_moderator(stack), **SMALLEST_PHONE))
    desk = moderator.open(f"/moderation/players/{troll.name}")
    look_over(desk)
    desk.get_by_role("link", name="Deal with it").click()
    moderator.press("Hide", desk.get_by_role("listitem").filter(has_text=INSULT))
    expect(page.locator("#chat li").last).to_contain_text("hidden by a moderator")
    look_over(moderator.open(f"/moderation{cup.path}"))
    moderator.open(f"/moderation/players/{troll.name}")
    desk.locator("#abuse").get_by_label("Public reason").fill("Insults")
    moderator.confirm("Sanction for abuse")
    expect(desk.get_by_role("button", name="Lift the sanction")).to_be_visible()
    assert cup.now()["status"] == "cancelled"
    desk.get_by_label("Answer to the reporter").fill("They are sanctioned")
    moderator.press("Close")
    expect(desk.locator("#reports .outcome")).to_contain_text("They are sanctioned")
    moderator.press("Hide the name")
    expect(desk.get_by_role("heading", level=1)).to_contain_text("hidden-")
    for path in ("/moderation?status=closed", "/moderation/players?name=hidden", "/moderation/log"):
        look_over(moderator.open(path))

    player.open("/inbox").get_by_text("has dealt with your report").click()
    expect(page.get_by_text("They are sanctioned")).to_be_visible()
