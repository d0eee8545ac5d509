import json
from copy import deepcopy
from datetime import datetime, timedelta

import pytest
import requests

from tests.support.client import PASSWORD, Client, ok, refused
from tests.support.forgery import fault_in, first, signed_afresh
from tests.support.moderators import new_moderator, notices, upload
from tests.support.organiser import Cup

BOARD = {"name": "Evening", "variant": "standard", "size": 7}


@pytest.fixture(params=["tournaments", "leagues"])
def kind(request):
    return request.param


def create(director, kind, **terms):
    terms = BOARD | ({"format": "swiss"} if kind == "tournaments" else {}) | terms
    return f"/{kind}/{ok(director.post(f'/{kind}', **terms), 201)['id']}"


def page(client, path):
    with requests.Session() as session:
        session.trust_env = False
        headers = {"Authorization": f"Bearer {client.token}"} if client.token else {}
        answer = session.get(client.url + path, headers=headers, timeout=60)
    assert answer.status_code == 200
    return answer.text


def test_invitations_by_name_link_and_roster(api, ada, bob, kind):
    path, carl, dora = create(ada, kind, invitation_only=True), api.sign_up(), api.sign_up()
    assert "is by invitation" in refused(bob.post(f"{path}/join"), 403)
    for visitor in (api, bob):
        assert "is by invitation: ask a director" in page(visitor, path)
        assert f"{path}/join" not in page(visitor, path)

    for _ in range(2):
        assert ok(ada.post(f"{path}/invite", players=[bob.name]))["invited"] == [bob.name]
    assert [n["text"] for n in notices(bob, "invited")] == [
        f"{ada.name} has invited you to Evening."
    ]
    assert f"{path}/join" in page(bob, path)
    assert ok(ada.post(f"{path}/uninvite", player=bob.name))["invited"] == []
    assert "taken back" in refused(bob.post(f"{path}/join"), 403)
    ok(bob.put(f"/me/blocks/{ada.name}"))
    assert "cannot invite" in refused(ada.post(f"{path}/invite", players=[bob.name]), 403)

    code = ok(ada.post(f"{path}/invitation-link"))["link"].partition("#")[2]
    refused(carl.post(f"{path}/join", code="guessed"), 403)
    for _ in range(2):
        assert ok(carl.post(f"{path}/join", code=code))["players"] == 1
    ok(upload(ada, path, dora.name))
    assert [line["what"] for line in api.read_all(f"{path}/log")][1:] == [
        f"invited {bob.name}",
        f"took back the invitation of {bob.name}",
        f"entered {dora.name}, seeded at 1500",
    ]


def test_a_description_is_text_that_can_change_and_be_hidden_or_erased(stack, api, ada, kind):
    text = f"<b>Tea</b> by {ada.name}.\n\nhttps://club.test/?a=1&b=2 javascript:alert(1)"
    path = create(ada, kind, description="Soon.", min_rating=1600)
    assert ok(ada.patch(path, description=text, min_rating=None))["description"] == text
    shown = page(api, path)
    assert "&lt;b&gt;Tea" in shown
    assert 'href="https://club.test/?a=1&amp;b=2" rel="nofollow noopener ugc"' in shown
    assert 'href="javascript' not in shown
    changes = api.read_all(f"{path}/log")[-1]["changes"]
    assert [(c["label"], c["old"], c["new"]) for c in changes] == [
        ("Description", "Soon.", text),
        ("Lowest rating", "1600", "not set"),
    ]
    assert not stack.sql("SELECT FROM events WHERE canonical LIKE '%%club.test/?a%%'")
    assert "Soon." in json.dumps(ada.read("/me/data"))

    moderator, named = new_moderator(stack), {kind[:-1]: path.rpartition("/")[2]}
    ok(moderator.post("/hide", **named))
    assert ok(ada.patch(path, description=text))["description"] == "[hidden by a moderator]"
    ok(moderator.post("/hide", hidden=False, **named))
    assert ada.request("DELETE", "/me", json={"password": PASSWORD}).status_code == 204
    assert "Tea</b> by erased-" in api.read(path)["description"]


def test_an_unlisted_one_is_found_only_by_its_own_people(stack, api, ada, bob, kind):
    path, stranger, guest = create(ada, kind, unlisted=True), api.sign_up(), api.sign_up()
    ok(bob.post(f"{path}/join"))
    ok(ada.post(f"{path}/invite", players=[guest.name]))
    stack.settle()
    for who, finds in ((api, False), (stranger, False), (ada, True), (bob, True), (guest, True)):
        assert bool(who.read_all(f"/{kind}", director=ada.name)) == finds
        assert (path in page(who, f"/{kind}")) == finds
    assert path not in page(api, "/")
    assert 'name="robots" content="noindex"' in page(api, f"{path}/log")
    ok(ada.patch(path, unlisted=False))
    stack.settle()
    assert api.read_all(f"/{kind}", player=bob.name)
    assert "noindex" not in page(api, path)


def test_a_finished_tournament_can_be_unlisted_with_its_trophies(stack, api):
    cup = Cup(stack, "round-robin", 2).start()
    cup.play_out()
    winner = cup.players[0]
    ok(cup.direct("final"))
    ok(cup.director.patch(cup.path, unlisted=True))
    stack.settle()
    for who, finds in ((api, False), (winner, True)):
        assert bool(who.read_all(f"/players/{winner.name}/trophies")) == finds
        assert (cup.path in page(who, f"/players/{winner.name}")) == finds


def test_the_next_edition_keeps_its_terms_and_its_people(stack, api, ada, bob):
    terms = {"invitation_only": True, "max_rating": 1600, "description": "Weekly."}
    when = {"repeat": "weekly", "starts_at": stack.time_in(3600)}
    path = create(ada, "tournaments", players=["bot-master"], **terms, **when)
    ok(upload(ada, path, bob.name))
    ok(ada.post(f"{path}/start"))
    stack.settle()
    (following,) = api.read_all("/tournaments", director=ada.name, status="open")
    assert {term: following[term] for term in terms} == terms
    assert ok(bob.post(f"/tournaments/{following['id']}/join"))["players"] == 2
    for id in (path, f"/tournaments/{following['id']}"):
        ok(ada.post(f"{id}/cancel", reason="Done"))


def test_verify_catches_an_entry_that_the_terms_forbid(api, ada, bob, kind, stack):
    path = create(ada, kind)
    for player in (bob, api.sign_up()):
        ok(player.post(f"{path}/join"))
    ok(ada.post(f"{path}/start"))
    stack.settle()
    record = api.read(f"{path}/record" if kind == "tournaments" else f"{path}/seasons/1/record")
    for terms, words in (
        ({"invitation_only": True}, "is by invitation"),
        ({"max_rating": 1499}, "rated 1499 or less"),
        ({"approval": True}, "no director approved that entry"),
    ):
        forged = deepcopy(record)
        forged["events"][0]["body"]["terms"] |= terms
        assert words in fault_in(signed_afresh(forged))
    joined = record["events"][1]
    body = {"player": joined["body"]["player"], "invitation": "personal", "act": None}
    record["events"].insert(1, joined | {"type": "invitation-set", "body": body})
    assert "no director gave that invitation" in fault_in(signed_afresh(record))


def test_a_leagues_director_admits_and_refuses(api, ada, bob):
    path, carl = create(ada, "leagues", approval=True), api.sign_up()
    for player in (bob, carl):
        league = ok(player.post(f"{path}/join"))
    assert ([p["name"] for p in league["pending"]], league["members"]) == (
        [bob.name, carl.name],
        [],
    )
    assert "awaits approval" in page(bob, path)
    assert [notice["read"] for notice in notices(ada, "entry-waiting")] == [False, False]
    ok(ada.post(f"{path}/admit", player=bob.name))
    league = ok(ada.post(f"{path}/remove", player=carl.name, reason="Full"))
    assert (league["pending"], league["players"]) == ([], 1)
    assert [notice["read"] for notice in notices(ada, "entry-waiting")] == [True, True]
    assert notices(bob, "entered")
    assert "has removed you" in page(carl, path)


def test_workers_start_a_leagues_rounds_by_its_timetable(slow_stack):
    stack, api = slow_stack, Client(slow_stack.url)
    director, members = api.sign_up(), {p.name: p for p in (api.sign_up() for _ in range(3))}
    opening = datetime.fromisoformat(stack.time_in(3600))
    rule = {"round_days": [f"{opening:%A}".lower()], "round_time": f"{opening:%H:%M}"}
    path = create(director, "leagues", group_size=3, seasons=1, unlisted=True, **rule)
    for member in members.values():
        ok(member.post(f"{path}/join"))
    expected = api.read(f"{path}/fixtures")["rounds"]
    assert "Expected dates" in page(api, f"{path}/fixtures")
    ok(director.post(f"{path}/start"))

    def rounds():
        stack.settle()
        return api.read(f"{path}/fixtures")["rounds"]

    def started():
        return [round["round"] for round in rounds() if round["started_at"]]

    planned, dates = rounds(), api.read(path)["round_starts"]
    assert [r["starts_at"] for r in planned] == dates == [r["starts_at"] for r in expected[:3]]
    assert started() == []
    assert api.read_all("/tournaments", director=director.name) == []
    stack.skip(hours=1.1)
    (game,) = (pairing for pairing in rounds()[0]["pairings"] if pairing["game"])
    assert (game["black"], game["white"]) in [
        (p["black"], p["white"]) for p in planned[0]["pairings"]
    ]
    ok(members[game["black"]].post(f"/games/{game['game']}/resign"))
    assert started() == [1]

    sooner = (datetime.fromisoformat(dates[0]) + timedelta(hours=2)).isoformat()
    late = stack.time_in(100 * 86_400)
    (season,) = ok(director.patch(path, round_starts=[dates[0], sooner, late], unlisted=False))[
        "seasons"
    ]
    division = api.read(f"/tournaments/{season['divisions'][0]['tournament']}")
    assert division["deadline"] == season["deadline"] > late
    assert all(notices(member, "timetable-changed") for member in members.values())
    assert "Round 2</a> starts" in page(api, path)
    ok(members[game["white"]].post(f"{path}/withdraw", after_season=True))
    assert api.read(f"/players/{game['white']}/calendar")["items"]
    stack.skip(hours=2)
    assert started() == [1, 2]
    assert len(api.read_all("/tournaments", director=director.name)) == 1
    assert "won by resignation" in page(api, f"{path}/fixtures")

    record = api.read(f"{path}/seasons/1/record")
    forged = deepcopy(record)
    first(forged, "season-started")["body"]["round_starts"][2] += 86_400_000
    assert "when the timetable says" in fault_in(signed_afresh(forged))
    forged = deepcopy(record)
    first(forged, "terms-changed")["body"]["terms"]["round_starts"][1] += 86_400_000
    assert "keeps the old dates" in fault_in(signed_afresh(forged))
    ok(director.post(f"{path}/cancel", reason="Done"))


def test_a_championships_stages_take_whom_its_list_let_in(stack, api, ada):
    """Every stage is verified afterwards, and none of these players could have joined."""
    terms = {"invitation_only": True, "approval": True, "min_rating": 1800, "unlisted": True}
    stages = {"sections": [{"name": "A"}, {"name": "B"}], "playoff": {"top": 1, "together": True}}
    path = create(ada, "tournaments", over_the_board=True, rounds=1, **terms, **stages)
    ok(upload(ada, path, *(api.sign_up().name for _ in range(4))))
    ok(ada.post(f"{path}/start"))
    stack.settle()
    for section in api.read(f"{path}/sections")["sections"]:
        section = f"/tournaments/{section['tournament']}"
        (pairing,) = api.read(section)["rounds"][0]["pairings"]
        ok(ada.post(f"{section}/games/{pairing['game']}/report", winner="black"))
    stack.settle()
    playoff = api.read(f"/tournaments/{api.read(path)['playoffs'][0]}")
    assert (playoff["players"], playoff["unlisted"]) == (2, True)
    assert api.read_all("/tournaments", director=ada.name) == []
