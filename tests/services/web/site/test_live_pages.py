"""What pages follow, and what is kept of them between requests."""

import json
import re
import secrets

import pytest
import requests

from tests.services.web.site.test_pages import fetch
from tests.support.client import PASSWORD, Client, ok
from tests.support.organiser import Cup
from tests.support.stack import wyps
from wyps._services.web.live.subjects import without_results
from wyps._services.web.site.snapshots import Snapshot


def follows(page):
    return json.loads(re.search(r"data-follows='(.*?)'", page.text)[1])


def listen(account, followed):
    """The stream's events, as (name, data)."""
    session = requests.Session()
    session.trust_env = False
    response = session.get(
        f"{account.url}/live",
        params={"follow": [f"{name}:{stamp}" for name, stamp in followed.items()]},
        cookies={"wyps_session": account.token} if account.token else {},
        stream=True,
        timeout=30,
    )

    def events():
        with session, response:
            name = "message"
            for line in response.iter_lines(chunk_size=None, decode_unicode=True):
                if line.startswith("event: "):
                    name = line[7:]
                elif line.startswith("data: "):
                    yield name, json.loads(line[6:])
                    name = "message"

    return events()


def first(events, name, condition=lambda data: True):
    pings = 0
    for kind, data in events:
        if kind == name and condition(data):
            return data
        assert (pings := pings + (kind == "ping")) < 3, f"no such {name} came"
    raise AssertionError("the stream ended")


def names_in(page):
    return re.findall(r'<td class="wide"><a class="player"[^>]*><bdi>(.*?)</bdi>', page.text)


def my_row(page):
    return re.findall(r'<tr class="me.*?<bdi>(.*?)</bdi>', page.text, re.DOTALL)


def crowd(director, path, size):
    """Enters accounts by falling rating, and gives their names and a client for the last."""
    last = Client(director.url).sign_up()
    names = [*(f"entrant-{secrets.token_hex(4)}" for _ in range(size - 1)), last.name]
    roster = "name,rating\n" + "".join(f"{name},{2500 - n}\n" for n, name in enumerate(names))
    assert director.request("POST", f"{path}/roster", data=roster.encode()).ok
    return names, last


def test_one_stream_carries_a_game_its_tournament_and_the_players_news(stack):
    cup = Cup(stack, "round-robin", 2)
    black, white = cup.players
    events = listen(white, follows(fetch(white, cup.path)))
    assert first(events, "news")["games"] == []
    cup.start()
    (begun,) = first(events, "news", lambda news: news["games"])["games"]
    assert (begun["tournament"], begun["playing"], begun["turn"]) == (cup.id, True, False)

    game = cup.game(cup.game_of(white))
    followed = follows(fetch(white, cup.path)) | {f"game/{game['id']}": game["version"]}
    events = listen(white, followed)
    black.move(game)
    assert first(events, "message")["ply"] == 1
    ok(cup.direct("announcements", text="Welcome"), 201)
    change = first(events, "changed")
    assert follows(fetch(white, cup.path)) == {change["subject"]: change["stamp"]}
    # Whoever comes back is told what they have missed.
    assert first(listen(white, followed), "changed")["stamp"] == change["stamp"]
    assert white.request("DELETE", "/me", json={"password": PASSWORD}).status_code == 204
    assert first(events, "news", lambda news: news is None) is None


@pytest.mark.parametrize(
    "query",
    ["follow=game/x", "follow=secrets/x:1", "&".join(f"follow=game/{n}:1" for n in range(51))],
)
def test_a_stream_refuses_what_it_cannot_follow(api, query):
    refusal = fetch(api, f"/live?{query}", Accept="*/*")
    assert (refusal.status_code, refusal.json()["detail"][:7]) == (400, "follow:")


def test_long_tables_open_at_the_visitors_row_and_mark_it_for_them_alone(stack, api):
    cup = Cup(stack, "swiss")
    names, last = crowd(cup.director, cup.path, 102)
    assert my_row(fetch(last, cup.path)) == [last.name]
    cup.start().now()
    for path in (cup.path, f"{cup.path}/crosstable"):
        everyone = names_in(fetch(api, f"{path}?page=all"))
        assert sorted(everyone) == sorted(names)
        own = fetch(last, path)
        number = 1 + everyone.index(last.name) // 50
        assert (names_in(own), my_row(own)) == (everyone[50 * (number - 1) :][:50], [last.name])
        theirs = fetch(api, f"{path}?page={number}")
        assert (names_in(theirs), my_row(theirs)) == (names_in(own), [])
        assert names_in(fetch(api, path)) == everyone[:50]
        assert names_in(fetch(api, f"{path}?page=99")) == everyone[100:]
        assert fetch(api, f"{path}?page=x").status_code == 422
    for tab in ("pairings", "boards"):
        assert f"<bdi>{last.name}</bdi>" in fetch(last, f"{cup.path}/{tab}").text
        assert last.name not in fetch(api, f"{cup.path}/{tab}").text
    assert ">Rule<" in fetch(cup.director, f"{cup.path}/pairings").text
    assert ">Rule<" not in fetch(api, f"{cup.path}/pairings").text
    ok(cup.direct("cancel", reason="Enough."))


@pytest.mark.parametrize(
    ("stamp", "age", "lag", "serves"),
    [
        ("a_7", 50, 0, True),
        ("a_7", 61, 0, False),
        ("a_8", 0, 0, False),
        ("a_8", 2, 3, True),
        ("a_8", 4, 3, False),
        ("b_7", 0, 3, False),
    ],
)
def test_a_snapshot_may_lack_recent_results_and_nothing_else(stamp, age, lag, serves):
    snapshot = Snapshot("a_7", without_results("a_7"))
    snapshot.made -= age
    assert snapshot.serves(stamp, without_results(stamp), lag) is serves


def test_only_a_result_leaves_the_rest_of_a_tournaments_stamp_alone(stack, api):
    def stamp():
        stack.settle()
        return follows(fetch(api, cup.path))[f"tournament/{cup.id}"]

    cup = Cup(stack, "swiss", 4).start()
    started = stamp()
    ok(cup.players[0].post(f"/games/{cup.game(cup.game_of(cup.players[0]))['id']}/resign"))
    assert started != stamp()
    assert without_results(started) == without_results(stamp())
    ok(cup.direct("cancel", reason="Enough."))
    assert without_results(started) != without_results(stamp())


def test_a_league_opens_at_the_visitors_division(stack, api, ada):
    terms = {"name": "Ladder", "variant": "standard", "size": 7, "group_size": 3}
    path = f"/leagues/{ok(ada.post('/leagues', **terms), 201)['id']}"
    names, last = crowd(ada, path, 54)
    ok(ada.post(f"{path}/start"))
    stack.settle()
    own, theirs = fetch(last, path), fetch(api, path)
    assert (my_row(own), len(names_in(own)), len(names_in(theirs))) == ([last.name], 6, 48)
    assert sorted(names_in(own) + names_in(theirs)) == sorted(names)
    division = api.read(path)["seasons"][0]["divisions"][-1]["tournament"]
    game = api.read("/games", tournament=division, player=last.name)["items"][0]
    ok(last.post(f"/games/{game['id']}/resign"))
    stack.settle()
    assert "<b>1</b></td>" not in own.text
    assert "<b>1</b></td>" in fetch(last, path).text
    ok(ada.post(f"{path}/cancel", reason="Enough."))


def test_nothing_that_is_kept_outlives_a_rename_or_an_erasure(stack, api):
    cup = Cup(stack, "knockout", 4).start()
    renamed, erased = cup.players[:2]
    game = cup.game(cup.game_of(renamed))
    watching = api.follow(game)
    paths = [cup.path + tab for tab in ("", "/pairings", "/boards", "/crosstable")] + ["/games"]
    assert all(renamed.name in fetch(api, path).text for path in paths)
    name = f"renamed-{secrets.token_hex(4)}"
    assert wyps("admin", "rename", renamed.name, name, "--data", stack.data).returncode == 0
    for page in (fetch(api, path).text for path in paths):
        assert (name in page, renamed.name in page) == (True, False)
    assert renamed.name in next(watching)[1].values()
    assert name in next(api.follow(game))[1].values()

    ok(cup.direct("cancel", reason="Enough."))
    stack.settle()
    assert all(erased.name in fetch(api, path).text for path in paths[:4])
    assert erased.request("DELETE", "/me", json={"password": PASSWORD}).status_code == 204
    assert not any(erased.name in fetch(api, path).text for path in paths)
