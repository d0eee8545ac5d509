"""Embedded pages, and the previews of links."""

from html.parser import HTMLParser
from io import BytesIO

from PIL import Image

from tests.support.client import PASSWORD, ok
from tests.support.feeds import fetch
from tests.support.organiser import Cup
from wyps._services.web.http.cookies import SESSION


def preview_of(stack, path):
    tags = {}

    class Reader(HTMLParser):
        def handle_starttag(self, tag, attributes):
            if tag == "meta" and "content" in (given := dict(attributes)):
                tags[given.get("property") or given["name"]] = given["content"]

    Reader().feed(fetch(stack, path).text)
    return tags


def test_an_embed_is_the_same_for_a_director_a_player_and_a_stranger(stack, api):
    swiss, cup = Cup(stack, "swiss", 2).start(), Cup(stack, "knockout")
    for player in swiss.players:
        cup.enter(player)
    cup.start()
    terms = {"name": "League", "variant": "standard", "size": 7}
    league = f"/leagues/{ok(swiss.director.post('/leagues', **terms), 201)['id']}"
    for player in swiss.players:
        ok(player.post(f"{league}/join"))
    ok(swiss.director.post(f"{league}/start"))
    (game,) = swiss.running()
    tabs = [swiss.path + tab for tab in ("", "/pairings", "/boards", "/crosstable")]
    for path in (*tabs, cup.path, league, f"/games/{game['game']}"):
        page = fetch(stack, f"/embed{path}").text
        assert page.lstrip().startswith("<!doctype html>")
        assert game["black"] in page
        assert "<form" not in page
        for someone in (swiss.director, swiss.player(game["black"])):
            cookies = {SESSION: someone.token, "wyps_theme": "dark"}
            assert fetch(stack, f"/embed{path}", **cookies).text == page, path
        assert f"src=&#34;{stack.url}/embed{path}&#34;" in fetch(stack, path).text
    assert 'class="bracket"' in fetch(stack, f"/embed{cup.path}").text
    assert 'data-theme="dark"' in fetch(stack, f"/embed{cup.path}?theme=dark").text


def test_an_erased_name_leaves_an_embedded_game_at_once(stack, ada, bob):
    game = ada.start_game(bob)
    ok(bob.post(f"/games/{game['id']}/resign"))
    assert bob.name in fetch(stack, f"/embed/games/{game['id']}").text
    assert bob.request("DELETE", "/me", json={"password": PASSWORD}).status_code == 204
    assert bob.name not in fetch(stack, f"/embed/games/{game['id']}").text


def test_an_error_is_a_small_page_that_can_be_framed_too(stack, ada):
    for path in ("/embed/tournaments/nothing", "/embed/settings"):
        response = fetch(stack, path, **{SESSION: ada.token})
        assert (response.status_code, "Nothing here" in response.text) == (404, True)
        assert "frame-ancestors" not in response.headers["Content-Security-Policy"]
        assert "Set-Cookie" not in response.headers
        assert (ada.name in response.text, "<nav" in response.text) == (False, False)


def test_a_link_has_a_title_a_sentence_and_a_picture(stack, ada, bob):
    name = 'Rooks "&" <Pawns>\''
    cup = Cup(stack, "swiss", 1, name=name, description="Bring\n<tea>.")
    club = f"/clubs/{ok(ada.post('/clubs', name=name), 201)['id']}"
    game = ada.move(ada.start_game(bob))
    pictures = set()
    for path, title, sentence in (
        (cup.path, name, "Swiss of 1 player · Open · The 2009 rules, size 7. Bring <tea>."),
        (club, name, "A WYPS club of 1 member"),
        (f"/players/{ada.name}", ada.name, "A player of WYPS"),
        (f"/games/{game['id']}", f"{ada.name} \N{EN DASH} {bob.name}", "In play, after 1 move"),
    ):
        tags = preview_of(stack, path)
        assert (tags["og:title"], tags["og:url"]) == (title, stack.url + path)
        assert tags["og:description"].startswith(sentence)
        assert tags["twitter:card"] == "summary_large_image"
        pictures.add(stack.page(tags["og:image"].removeprefix(stack.url)).content)
    images = [Image.open(BytesIO(picture)) for picture in pictures]
    assert [(image.format, image.size) for image in images] == [("PNG", (1200, 630))] * 2


def test_a_secret_link_has_the_preview_of_any_other_page(stack):
    plain = preview_of(stack, "/rules")
    assert "og:url" not in plain
    for path in ("/claim", "/reset", "/confirm", "/unsubscribe", "/invitation"):
        assert preview_of(stack, f"{path}?code=secret") == plain
