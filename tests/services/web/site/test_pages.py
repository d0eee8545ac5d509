from xml.etree import ElementTree

import pytest
import requests

from tests.support.client import PASSWORD, ok, refused
from tests.support.organiser import Cup
from wyps._services.web.site import tables


def fetch(account, path, **headers):
    with requests.Session() as session:
        session.trust_env = False
        cookies = {"wyps_session": account.token} if account.token else {}
        headers = {"Accept": "text/html"} | headers
        return session.get(account.url + path, headers=headers, cookies=cookies, timeout=30)


def test_pages_allow_nothing_inline_and_nothing_from_elsewhere(api):
    policy = fetch(api, "/").headers["Content-Security-Policy"]
    sources = {source for rule in policy.split("; ") for source in rule.split()[1:]}
    assert (sources, policy.split("; ")[0]) == ({"'self'", "'none'"}, "default-src 'none'")


@pytest.mark.parametrize(
    ("path", "status", "says"),
    [
        ("/nowhere", 404, "There is nothing at this address."),
        ("/players/<b>nobody", 404, "no player called &lt;b&gt;nobody"),
        ("/players?variant=chess", 404, "The variant must be"),
        ("/games?status=lost", 422, "must be one of"),
        ("/games?after=x", 422, "not the `next`"),
        ("/learn/9", 404, "has 4 steps"),
        ("/analysis?position=[", 422, "cannot be set up"),
        ("/analysis?variant=modern&size=16", 422, "played on size 7, 10 or 13"),
        ("/analysis?game=x/stream", 404, "no such game"),
        ("/rules?%00", 400, "NUL"),
    ],
)
def test_a_bad_address_gets_a_page_that_says_why(ada, path, status, says):
    page = fetch(ada, path)
    assert (page.status_code, page.headers["Content-Type"][:9]) == (status, "text/html")
    assert says in page.text
    assert fetch(ada, path, Accept="*/*").json()["status"] == status


def test_a_boards_picture_shows_the_ply_that_is_asked_for(api, ada, bob):
    first = ada.move(ada.start_game(bob))
    bob.move(first)
    address = f"/games/{first['id']}/board.svg?ply=1"
    picture = fetch(api, address)
    stones = ElementTree.fromstring(picture.content).iterfind(".//{*}g[@transform]/{*}text")
    assert sorted(stone.text for stone in stones) == sorted(first["position"]["black"].values())
    assert "light-dark" not in picture.text
    assert fetch(api, address, **{"If-None-Match": picture.headers["ETag"]}).status_code == 304


def test_a_call_is_private_and_goes_with_the_account_as_do_announcements(stack, api):
    cup = Cup(stack, "round-robin", 2).start()
    caller, opponent = cup.players
    game = cup.game_of(caller)["game"]
    for _ in range(2):
        ok(caller.post(f"{cup.path}/calls", game=game, message="He hums."), 201)
        ok(cup.direct("announcements", text="No humming."), 201)
    assert [call["message"] for call in cup.director.read(f"{cup.path}/calls")["items"]] == [
        "He hums."
    ]
    assert opponent.read(f"{cup.path}/calls")["items"] == []
    refused(api.get(f"{cup.path}/calls"), 401)
    assert [n["kind"] for n in cup.director.read("/inbox")["items"]] == ["director-called"]
    assert [n["kind"] for n in opponent.read("/inbox")["items"]].count("announcement") == 1

    for account in (caller, cup.director):
        assert account.request("DELETE", "/me", json={"password": PASSWORD}).status_code == 204
    stack.settle()
    assert stack.sql("SELECT id FROM director_calls WHERE game = %s", game) == []
    for path in (f"/games/{game}", cup.path, f"{cup.path}/log", f"/players/{opponent.name}"):
        page = fetch(opponent, path)
        assert page.status_code == 200
        assert not any(gone in page.text for gone in (caller.name, cup.director.name, "humming"))
    assert api.read("/players", prefix="erased-")["items"] == []


def test_a_bracket_shows_byes_and_who_waits_for_whom_and_the_winner_gets_a_trophy(stack, api):
    cup = Cup(stack, "knockout", 3).start()
    first, second, third = (player.name for player in cup.players)
    semis, (final,) = tables.bracket(cup.now())
    assert [(match.players, match.winner) for match in semis] == [
        ([first], first),
        ([second, third], None),
    ]
    assert (final.players, final.games) == ([first], [])
    assert "To be decided" in fetch(api, cup.path).text
    cup.play_out()
    places = [[t["rank"] for t in api.read_all(f"/players/{p.name}/trophies")] for p in cup.players]
    assert places == [[1], [2], []]


def test_a_tie_is_explained_by_the_first_tie_break_that_differs():
    rows = [
        {
            "rank": rank,
            "player": player,
            "points": points,
            "tiebreaks": {"buchholz": bh, "wins": wins},
        }
        for rank, player, points, bh, wins in [
            (1, "A", 3, 5, 1),
            (2, "B", 2, 7, 1),
            (3, "C", 2, 6, 2),
            (4, "D", 2, 6, 1),
            (4, "E", 2, 6, 1),
        ]
    ]
    whys = [row["why"] for row in tables.explained(rows, ["buchholz", "wins"])]
    assert whys == [None, "Ahead of C on Buchholz", "Ahead of D on wins", "Level with E", None]
