import pytest

from tests.support import other_browsers
from tests.support.client import Client, longest_move
from tests.support.stack import eventually
from wyps._services.stack import debian

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not debian.is_available(), reason="the browsers are Debian's"),
]


@pytest.mark.parametrize("start", [other_browsers.firefox, other_browsers.webkit])
def test_a_guest_plays_a_bot_to_the_end(start, stack, api, tmp_path):
    other_browsers.install()
    with start(tmp_path) as browser:
        browser.open(stack.url)
        browser.click(".hero button")
        eventually(lambda: "/games/" in browser.url)
        game = api.read(browser.url.removeprefix(stack.url))
        assert browser.style(".viewport .cells", "fill") == "rgb(233, 201, 138)"
        guest = Client(stack.url, name=game["black"])
        while (game := guest.await_turn(game))["status"] == "playing":
            eventually(lambda: len(browser.all("#moves li")) == game["ply"])
            move = longest_move(game)
            for cell in move.path:
                browser.click(f"[data-cell={cell}]")
            browser.type("#word", move.word.lower())
            browser.click("#play")
            played = eventually(lambda: api.game(game)["moves"][game["ply"] :])[0]
            assert played.replace("*", "") == move.replace("*", "")
        eventually(lambda: browser.all(".board .chain"))
        assert ("You won" if game["winner"] == "black" else "You lost") in browser.text("#status")
        for colour in ("black", "white"):
            assert len(browser.all(f".stone.{colour}")) == len(game["position"][colour])
