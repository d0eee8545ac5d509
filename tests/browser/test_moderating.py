import pytest
from playwright.sync_api import expect

from tests.support.accessibility import equip, serious_findings
from tests.support.client import ok, refused
from tests.support.moderators import new_moderator
from tests.support.organiser import Cup, pairings
from tests.support.visitor import PHONE

INSULT = "You <img src=x> fool"
SMALLEST_PHONE = PHONE | {"viewport": {"width": 320, "height": 568}}


def look_over(page):
    assert serious_findings(page) == [], page.url
    assert not page.evaluate("document.documentElement.scrollWidth > 320"), page.url
    assert not page.locator("img[src=x]").count()


@pytest.mark.slow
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


@pytest.mark.slow
def test_a_reversal_is_seen_appealed_and_overruled_on_a_phone(visit, stack):
    cup = Cup(stack, "round-robin", field=2).start()
    (pairing,), (winner, loser) = pairings(cup.play_out()), cup.players
    seats = {pairing[colour]: colour for colour in ("black", "white")}
    ok(cup.direct(f"games/{pairing['game']}/ruling", winner=seats[loser.name], reason=INSULT))
    director = visit(cup.director, **SMALLEST_PHONE)
    director.open(f"{cup.path}/direct")
    director.confirm("Declare the results final")
    expect(director.page.get_by_role("heading", name="The results are final")).to_be_visible()

    player = equip(visit(winner, **SMALLEST_PHONE))
    page = player.open(cup.path)
    top = page.locator("tbody tr").first
    expect(page.locator("#rulings-notice")).to_contain_text("Rulings changed the podium.")
    expect(top).to_contain_text(loser.name)
    page.get_by_role("link", name="See the table as it was played").click()
    expect(top).to_contain_text(winner.name)
    player.open(f"/games/{pairing['game']}").get_by_role("link", name="or appeal").click()
    page.get_by_text("Appeal", exact=True).click()
    page.get_by_label("Why is this wrong?").fill("I won")
    look_over(page)
    player.context.set_offline(True)
    player.press("Send the appeal")
    expect(page.get_by_role("alert")).to_contain_text("did not answer")
    player.context.set_offline(False)
    page.get_by_role("button", name="Send the appeal").dblclick()
    expect(page.get_by_text("It is waiting for a moderator.")).to_be_visible()
    page.get_by_role("link", name="See it").click()
    assert [appeal["reason"] for appeal in winner.read("/me/reports")["items"]] == ["I won"]

    moderator = visit(new_moderator(stack), **SMALLEST_PHONE)
    desk = moderator.open(f"/moderation/players/{cup.director.name}")
    desk.get_by_role("link", name="Deal with it").click()
    form = desk.locator("form", has_text="Make the ruling")
    form.locator("[name=winner]").select_option(seats[winner.name])
    form.get_by_label("Public reason").fill("The appeal is upheld")
    moderator.confirm("Make the ruling")
    expect(page.get_by_text("The appeal is upheld")).to_be_visible()
    assert cup.now()["podium"] == [winner.name]
