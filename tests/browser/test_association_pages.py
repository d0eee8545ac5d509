"""The pages around an event: before it begins, on the wall, and once it is over."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.client import ok
from tests.support.clubs import Club
from tests.support.stages import Championship

pytestmark = pytest.mark.slow


def test_an_arena_lists_its_people_and_leaves_coming_up_when_it_is_ended(stack, visit, ada, bob):
    club = Club(ada, bob)
    path = club.host(format="arena", duration=3600, players=["bot-club"], bot_wait=600)
    director = visit(ada)
    page = director.open(path)
    expect(page.locator("#about")).to_contain_text("0 players so far")
    ok(ada.post(f"{path}/start"))
    ok(bob.post(f"{path}/join"))
    expect(page.locator("#tab tbody .player")).to_have_text([bob.name])
    expect(page.locator("#tab")).to_contain_text("House bots that fill in: bot-club")
    expect(page.locator("#tab")).not_to_contain_text("checked in")

    stack.settle()
    calendar = visit(bob).open(f"{club.path}/calendar")
    expect(calendar.locator("section", has_text="Coming up")).to_contain_text("Cup")
    director.open(f"{path}/direct")
    page.wait_for_timeout(3000)
    director.confirm("End now")
    expect(page.get_by_role("heading", name="It is over")).to_be_visible()
    arena = ada.read(path)
    assert arena["status"] == "finished"
    assert 2 <= arena["duration"] < 120
    expect(calendar.locator("section", has_text="Earlier")).to_contain_text("Cup")
    expect(calendar.locator("section", has_text="Coming up")).not_to_contain_text("Cup")


def test_going_back_keeps_the_sections_and_their_list_leads_to_their_projectors(stack, visit):
    event = Championship(stack, 4)
    director = visit(event.director)
    page = director.open("/tournaments/new")
    page.locator("[name=name]").fill("Open")
    page.get_by_role("radio", name="Championship").check()
    page.locator("[name=format]").select_option("round-robin")
    page.locator("[name=_sections]").select_option("Two")
    page.get_by_label("Section 2 is called").fill("Juniors")
    director.open("/tournaments")
    page.go_back()
    expect(page.locator("[name=_sections]")).to_have_value("2")
    director.press("Create the tournament")
    page.wait_for_url(re.compile("/direct$"))
    id = page.url.split("/")[-2]
    assert event.read(id)["format"] == "round-robin"

    event.seed(id, [2000, 1900, 1800, 1700])
    ok(event.direct(id, "start"))
    director.open(f"/tournaments/{id}/projector").get_by_role("link", name="Juniors").click()
    page.wait_for_url(f"**/tournaments/{event.sections(id)[1]}/projector")
    expect(page.get_by_role("heading", name="Find your name")).to_be_visible()
    expect(director.open("/tournaments/new").locator("[name=name]")).to_have_value("")
