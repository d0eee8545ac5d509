import re

import pytest
from playwright.sync_api import expect

from tests.support.client import ok
from tests.support.visitor import DESKTOP, PHONE


def test_a_weekly_league_by_invitation_from_the_form_to_its_fixtures(visit, stack, api, ada, bob):
    director, guest = visit(ada, timezone_id="Europe/Berlin"), visit(bob, **PHONE)
    page = director.open("/leagues/new")
    page.get_by_label("Name").first.fill("Tuesdays")
    page.get_by_role("radio", name="Weekly rounds").check()
    page.get_by_text("Description and who can enter").click()
    page.get_by_label("Description").fill("Bring a board.\n\nSee https://club.test/rules")
    page.get_by_label("By invitation only").check()
    page.get_by_label("Weeks apart").fill("2")
    director.press("Create the league")
    expect(page.get_by_role("alert")).to_contain_text("“A season lasts at most”: round 9 would")
    expect(page.locator("[name=season_length]")).to_be_visible()
    page.get_by_label("Weeks apart").fill("1")
    director.press("Create the league")
    expect(page.locator("#conditions")).to_contain_text("on Tuesday at 19:00 (Europe/Berlin)")
    path = page.url.removeprefix(stack.url).removesuffix("/direct")

    expect(guest.open(path).locator("#cannot-join")).to_contain_text("by invitation")
    expect(guest.page.locator("#description p")).to_have_count(2)
    page.get_by_text("Invitations", exact=True).click()
    page.get_by_label("Whom to invite").fill(bob.name)
    director.press("Invite")
    guest.press("Join")
    director.press("Join")
    expect(page.locator("#about")).to_contain_text("2 members")
    director.confirm("Start season 1")
    expect(page.locator("#progress")).to_contain_text("Division 1")
    page.get_by_text("Timetable", exact=True).click()
    page.get_by_label("Round 1").fill(f"{stack.time_in(30 * 86_400)[:10]}T12:00")
    director.press("Save the dates")
    expect(page.locator("#toast")).to_have_text("Saved.")
    (date,) = api.read(path)["round_starts"]
    assert date.startswith(stack.time_in(30 * 86_400)[:10])
    guest.page.get_by_role("link", name="Fixtures").click()
    expect(guest.page.locator("#tab time")).to_have_attribute("datetime", date)
    expect(guest.page.locator("#tab")).to_contain_text(f"{bob.name} against {ada.name}")


@pytest.mark.parametrize(("device", "lowest"), [(DESKTOP, 1200), (PHONE, 1200)])
def test_a_simple_tournament_stays_short(visit, ada, device, lowest):
    page = visit(ada, **device).open("/tournaments/new")
    assert page.locator("main :is(input, select, textarea):visible").count() <= 16
    assert page.get_by_role("button", name="Create the tournament").bounding_box()["y"] < lowest


def test_a_preset_keeps_what_was_set_by_hand_and_a_wrong_field_opens_its_fold(visit, api, ada):
    director = visit(ada)
    page = director.open("/tournaments/new")
    page.get_by_label("Name").first.fill("Presets")
    page.get_by_label("Played").first.select_option("true")
    page.get_by_role("radio", name="Arena").check()
    expect(page.locator("[name=clock] :checked")).to_contain_text("5\xa0min")
    page.locator("[name=clock]").select_option(index=2)
    page.get_by_role("radio", name="Knockout").check()
    page.get_by_label("Played").first.select_option("false")
    fold = page.get_by_text("Description and who can enter")
    fold.click()
    page.get_by_label("Lowest rating").fill("-1")
    fold.click()
    director.press("Create the tournament")
    page.get_by_label("Lowest rating").fill("1200")
    director.press("Create the tournament")
    expect(page.locator("#conditions")).to_contain_text("for players rated 1200 or more")
    made = api.read(page.url.removeprefix(api.url).removesuffix("/direct"))
    assert (made["format"], made["clock"]["initial"], made["first_move_within"]) == (
        "knockout",
        1800,
        300,
    )


# The kind, a preset, what else is chosen, and terms that must come of it.
COMBINATIONS = [
    ("tournaments", "Swiss", {}, {"format": "swiss", "boards": None}),
    ("tournaments", "Round robin", {}, {"format": "round-robin"}),
    ("tournaments", "Knockout", {"third_place": True}, {"third_place": True}),
    ("tournaments", "Arena", {}, {"format": "arena", "duration": 3600}),
    ("tournaments", "Teams", {}, {"format": "round-robin", "boards": 4}),
    ("tournaments", "Teams", {"format": "swiss"}, {"format": "swiss", "boards": 4}),
    ("tournaments", "Championship", {}, {"format": "swiss", "sections": []}),
    ("tournaments", "Championship", {"_sections": "2", "playoff.top": ""}, {"playoffs": []}),
    ("tournaments", "Championship", {"format": "round-robin", "_sections": "3"}, {"cycles": 1}),
    ("leagues", "Correspondence", {}, {"all_at_once": True, "round_days": []}),
    ("leagues", "Weekly rounds", {}, {"all_at_once": False, "round_days": ["tuesday"]}),
    ("leagues", "Teams", {"over_the_board": "true"}, {"boards": 4, "round_days": ["tuesday"]}),
]


@pytest.mark.slow
def test_every_preset_goes_with_a_club_and_the_terms_of_entry(visit, api, ada):
    director, club = visit(ada), ok(ada.post("/clubs", name="Riverside"), 201)["id"]
    for kind, preset, chosen, terms in COMBINATIONS:
        page = director.open(f"/{kind}/new?club={club}")
        page.get_by_label("Name").first.fill(preset)
        # Nothing of the other presets may be left behind.
        for other in page.locator("[name=_preset]").all():
            other.check()
        page.get_by_role("radio", name=re.compile(f"^{preset}")).check()
        page.get_by_text("Description and who can enter").click()
        for name, value in (chosen | {"invitation_only": True, "unlisted": True}).items():
            field = page.locator(f"[name='{name}']:enabled")
            field.check() if value is True else field.select_option(value)
        page.get_by_label("Highest rating").fill("1900")
        director.press(f"Create the {kind[:-1]}")
        expect(page.locator("#conditions, .refusal")).to_contain_text("rated 1900 or less")
        made = api.read(page.url.removeprefix(api.url).removesuffix("/direct"))
        terms = terms | {"club": club, "invitation_only": True, "unlisted": True}
        assert {term: made[term] for term in terms} == terms, preset
