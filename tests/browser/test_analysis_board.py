import json
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.support.positions import standard


def shown(page):
    return [page.locator(part).all_text_contents() for part in (".stone", "#supply", "#moves li")]


def play(page, move):
    count = page.locator("#moves li").count()
    page.get_by_label("Word", exact=True).fill(move)
    page.keyboard.press("Enter")
    expect(page.locator("#moves li")).to_have_count(count + 1)


def play_a_stone(page, cell):
    play(page, f"{page.locator('#supply button').first.inner_text()} {cell}")


@pytest.mark.slow
def test_a_copied_link_gives_the_senders_stones_line_and_place_in_it(visit):
    sender, short = (
        visit(permissions=["clipboard-read", "clipboard-write"]),
        standard(7, rack="AT", pool="").to_json(),
    )
    page = sender.open(f"/analysis?{urlencode({'position': json.dumps(short)})}")
    expect(page.locator("#toast")).to_contain_text("The racks were short")
    play(page, "at a1 a2")
    play_a_stone(page, "c5")
    play_a_stone(page, "d5")
    page.get_by_label("One move back").click()
    sender.press("Copy a link to this board")
    expect(page.locator("#toast")).to_have_text("Copied.")
    received = visit().open(page.evaluate("navigator.clipboard.readText()"))
    for key in ("Shift", "End", "Home"):
        for each in (page, received):
            each.keyboard.press(key)
        assert shown(received) == shown(page)


def test_a_branch_keeps_the_games_moves_before_it(visit, ada, bob):
    game = ada.move(bob.move(ada.move(ada.start_game(bob))))
    page = visit().open(f"/analysis?game={game['id']}&ply=2")
    expect(page.locator("#moves li")).to_have_count(2)
    page.get_by_label("One move back").click()
    page.get_by_label("Word", exact=True).fill(page.locator("#supply button").first.inner_text())
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    page.wait_for_url("**/analysis?game=*&ply=1&moves=*")
    before = shown(page)
    page.reload()
    assert shown(page) == before
    expect(page.locator("#moves button").first).to_have_attribute("title", game["moves"][0])


def test_a_half_built_position_lasts_and_is_the_one_that_the_engine_is_asked_about(visit, ada):
    analyst = visit(ada)
    page = analyst.open("/analysis")
    play_a_stone(page, "g7")
    page.get_by_text("Set up a position").click()
    analyst.press("Clear the board")
    page.locator("[name=rack]").fill("tons")
    page.locator("[name=pool]").fill("rain")
    page.get_by_label("To move").select_option("black")
    for row in range(1, 7):
        analyst.cell(f"a{row}").click()
    page.get_by_text("Set up a position").click()
    for key in ("End", "ArrowLeft"):
        page.keyboard.press(key)
    page.get_by_label("After every move").check()
    expect(page.locator(".stone.black")).to_have_count(6)
    page.reload()
    expect(analyst.status).to_contain_text("Setting up")
    analyst.press("Ask the engine")
    expect(page.locator("#advice")).to_contain_text("Black 100%, White 0%")

    page.get_by_text("Set up a position").click()
    analyst.press("Clear the board")
    analyst.press("Discard it")
    expect(page.locator(".stone.black")).to_have_count(6)
