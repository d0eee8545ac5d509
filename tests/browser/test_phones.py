import json
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.support.client import ok
from tests.support.positions import standard
from tests.support.visitor import PHONE


@pytest.mark.parametrize(("width", "height"), [(375, 667), (320, 568), (667, 375), (844, 340)])
def test_all_that_a_move_needs_is_on_the_screen_at_once(visit, width, height):
    phone = visit(**PHONE | {"viewport": {"width": width, "height": height}})
    position = standard(7, white={"b4": "A", "c5": "T"}, rack="CENS", pool="RIOD").to_json()
    page = phone.open(f"/analysis?{urlencode({'position': json.dumps(position)})}")
    for cell in ("b3", "b4", "c5"):
        phone.cell(cell).tap()
    page.locator("#supply button", has_text="C").tap()
    expect(page.locator("#turning")).to_contain_text("Turn which?")
    assert page.evaluate("[scrollY, document.documentElement.scrollWidth]") == [0, width]
    for part in (".viewport", "#supply", "#turning", "#play", "#stepper"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    page.get_by_label("Clear the move").tap()
    expect(page.locator(".stone.draft")).to_have_count(0)


def test_a_finished_games_step_buttons_are_under_its_board_and_digits_get_their_keyboard(
    visit, ada, bob
):
    game = ada.start_game(bob, variant="arithmetic", rated=True)
    page = visit(ada, **PHONE).open(f"/games/{game['id']}")
    expect(page.locator("#word")).to_have_attribute("inputmode", "numeric")
    bob.move(ada.move(game))
    ok(bob.post(f"/games/{game['id']}/resign"))
    expect(page.locator("#ratings li")).to_have_text(
        [f"{ada.name} 1500 → 1662 +162", f"{bob.name} 1500 → 1338 \N{MINUS SIGN}162"]
    )
    board, buttons = (page.locator(part).bounding_box() for part in (".viewport", "#stepper"))
    assert 0 <= buttons["y"] - board["y"] - board["height"] < 20
