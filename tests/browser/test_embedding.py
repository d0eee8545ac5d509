"""A club's own site, on another origin, shows our tables and reads our API."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.support.organiser import Cup

READ = """async ([address, options]) => {
  const response = await fetch(address, options).catch(() => null);
  return response && [response.status, Boolean(response.headers.get("X-Request-ID"))];
}"""
FIRST_EVENT = """(address) => new Promise((resolve) => {
  const source = new EventSource(address);
  source.onmessage = ({ data }) => (source.close(), resolve(JSON.parse(data).id));
})"""


@pytest.fixture
def club_site():
    """On the platform's host, so that a browser shares its cookies and connections with it."""

    class Page(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(self.server.html.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Page) as server:
        server.url = f"http://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.shutdown()


def test_seven_embeds_stay_live_beside_a_signed_in_tab(stack, visit, club_site, bob):
    cup = Cup(stack, "round-robin", 2).start()
    (pairing,) = cup.running()
    black, game = cup.player(pairing["black"]), f"/games/{pairing['game']}"
    visitor = visit(cup.director)
    own = visitor.open(cup.path)
    own.locator("summary", has_text="Embed").click()
    snippet = own.get_by_role("button", name="Copy the snippet").get_attribute("data-copy")
    paths = [cup.path, f"{cup.path}/boards", game] * 2 + [cup.path]
    club_site.html = "".join(snippet.replace(cup.path, path) for path in paths)
    club_site.html = club_site.html.replace('loading="lazy"', "")
    club_site.html += f'<iframe src="{stack.url}{cup.path}"></iframe>'

    page, faults = visitor.context.new_page(), []
    page.on("pageerror", faults.append)
    page.goto(club_site.url)
    *frames, ordinary = (page.frame_locator(f"iframe >> nth={n}") for n in range(8))
    black.move(cup.game(pairing))
    for frame in (*frames[1:3], *frames[4:6]):
        expect(frame.locator(".stone").first).to_be_attached()
    expect(ordinary.locator("#about")).to_have_count(0)

    # The signed-in tab still hears its own news.
    own.bring_to_front()
    bob.challenge(cup.director.name)
    expect(own.locator("#bell b")).to_be_visible()
    page.bring_to_front()
    cup.player(pairing["white"]).move(cup.game(pairing))
    black.post(f"{game}/resign")
    for frame in frames[::3]:
        expect(frame.locator(".heading .tag")).to_have_text("Finished")
    with visitor.context.expect_page() as opened:
        frames[0].get_by_role("link", name=pairing["white"]).click()
    expect(opened.value).to_have_url(f"{stack.url}/players/{pairing['white']}")

    api = f"{stack.url}/api/v1"
    assert page.evaluate(READ, [api + cup.path, {"headers": {"If-None-Match": '"x"'}}]) == [200, 1]
    assert page.evaluate(READ, [f"{api}/games/nothing", {}]) == [404, True]
    assert page.evaluate(FIRST_EVENT, f"{api}{game}/stream") == pairing["game"]
    with_cookies = {"credentials": "include"}
    for path in (cup.path, "/me"):
        assert page.evaluate(READ, [api + path, with_cookies]) is None
    assert faults == []
