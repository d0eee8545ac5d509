"""Reports and the queue, and the tools that answer them."""

from urllib.parse import urlencode

import pytest
import requests

from tests.support.client import PASSWORD, ok, refused
from tests.support.moderators import new_moderator, notices
from tests.support.organiser import Cup
from wyps._services.core.texts import HIDDEN
from wyps._services.moderation.reports import MOST_OPEN

BOARD = {"variant": "standard", "size": 7}


def page_for(account, path):
    with requests.Session() as session:
        session.trust_env = False
        session.headers["Authorization"] = f"Bearer {account.token}"
        answer = session.get(account.url + path, timeout=60)
    assert answer.status_code == 200, path
    return answer.text


def test_each_kind_of_thing_is_reported_queued_and_answered(stack, moderator, ada):
    cup = Cup(stack, "swiss", name="Rude cup")
    rude = cup.director
    league = ok(rude.post("/leagues", name="Rude league", **BOARD), 201)["id"]
    (note,) = ok(cup.direct("announcements", text="Rude note"), 201)["items"]
    game = rude.start_game(ada)["id"]
    (message,) = ok(rude.post(f"/games/{game}/messages", text="Rude word"), 201)["items"]
    ok(moderator.post("/reports", game=game, reason="I am curious"), 201)
    refused(moderator.get(f"/games/{game}/messages"), 403)
    subjects = {"player": rude.name, "game": game, "tournament": cup.id, "league": league}
    subjects |= {"message": message["id"], "announcement": note["id"]}
    for reason in ("Rude", "Very rude"):
        for kind, id in subjects.items():
            ok(ada.post("/reports", reason=reason, **{kind: id}), 201)
    ok(rude.patch(cup.path, name="Polite cup"))

    queue = moderator.read_all("/reports", player=rude.name, limit=4)
    assert [report["kind"] for report in queue] == list(subjects)
    assert {(report["reporter"], report["reason"]) for report in queue} == {(ada.name, "Very rude")}
    quotes = [report["quote"] for report in queue]
    assert quotes == [None, None, "Rude cup", "Rude league", "Rude word", "Rude note"]
    assert moderator.read(f"/games/{game}/messages")["items"] == [message]
    refused(rude.get("/reports"), 403)
    assert rude.read("/me/reports")["items"] == []

    close = f"/reports/{queue[0]['id']}/close"
    for _ in range(2):
        ok(moderator.post(close, answer="They have been warned"))
    refused(new_moderator(stack).post(close), 409)
    assert len(moderator.read_all("/reports", player=rude.name)) == len(queue) - 1
    assert len(notices(ada, "report-answered")) == 1
    assert ada.read_all("/me/reports")[-1]["answer"] == "They have been warned"


@pytest.mark.parametrize(
    ("named", "cause"),
    [
        ({}, "exactly one"),
        ({"game": "a", "league": "b"}, "exactly one"),
        ({"player": "no one"}, "no player"),
        ({"tournament": "none"}, "no tournament"),
        ({"message": "none"}, "no such message"),
        ({"announcement": 2**40}, "no such announcement"),
    ],
)
def test_a_report_names_one_real_thing(moderator, named, cause):
    assert cause in refused(moderator.post("/reports", reason="Why", **named), 422)


def test_one_player_cannot_flood_the_queue(ada):
    games = [ada.challenge(None)["id"] for _ in range(MOST_OPEN + 1)]
    statuses = [ada.post("/reports", game=game, reason="Why").status_code for game in games]
    assert statuses == [201] * MOST_OPEN + [409]
    for game in games:
        ok(ada.post(f"/games/{game}/cancel"))


def test_moderators_answer_to_each_other_and_to_the_operator(stack, moderator, ada):
    other = new_moderator(stack)
    report = ok(ada.post("/reports", player=other.name, reason="Unfair"), 201)
    assert (
        other.read("/reports", player=other.name)["items"] == notices(other, "report-filed") == []
    )
    refused(other.post(f"/reports/{report['id']}/close"), 404)
    assert moderator.read("/reports", player=other.name)["items"] == [report]
    refused(other.post(f"/players/{moderator.name}/suspend"), 403)
    refused(other.post(f"/players/{moderator.name}/sanctions", kind="abuse", reason="No"), 403)
    refused(other.post("/hide", player=moderator.name), 403)

    ok(other.post(f"/players/{ada.name}/suspend", reason="Spite"))
    assert "suspended" in refused(ada.get("/me"), 403)
    ok(moderator.post(f"/players/{ada.name}/reinstate"))
    ok(ada.get("/me"))
    lines = moderator.read("/moderation/log", limit=2)["items"]
    assert [(line["by"], line["action"], line["player"], line["reason"]) for line in lines] == [
        (moderator.name, "reinstated", ada.name, None),
        (other.name, "suspended", ada.name, "Spite"),
    ]


def test_a_hidden_name_is_gone_from_everywhere_and_can_come_back(stack, api, moderator):
    cup = Cup(stack, "round-robin", field=2).start()
    rude, _ = cup.players
    cup.now()
    assert rude.name in stack.page(cup.path).text
    alias = ok(moderator.post("/hide", player=rude.name))["player"]
    assert ok(moderator.post("/hide", player=alias))["player"] == alias
    assert rude.name not in stack.page(cup.path).text + api.get(f"{cup.path}/record").text
    assert ok(api.post("/tokens", name=rude.name, password=PASSWORD), 201)["name"] == alias
    assert alias in notices(rude, "name-hidden")[0]["text"]
    assert ok(moderator.post("/hide", player=alias, hidden=False))["player"] == rude.name

    alias = ok(moderator.post("/hide", player=rude.name))["player"]
    api.sign_up(rude.name)
    assert "taken" in refused(moderator.post("/hide", player=alias, hidden=False), 409)


def test_each_kind_of_text_is_hidden_and_shown_again(stack, api, moderator, ada, terminal):
    cup = Cup(stack, "swiss", name="Foul first name")
    version = ok(cup.director.patch(cup.path, name="Foul name", reason="Foul reason"))["version"]
    (note,) = ok(cup.direct("announcements", text="Foul note"), 201)["items"]
    chat = f"/games/{cup.director.start_game(ada)['id']}/messages"
    (message,) = ok(cup.director.post(chat, text="Foul word"), 201)["items"]
    texts = [{"tournament": cup.id}, {"tournament": cup.id, "entry": version}]
    texts += [{"announcement": note["id"]}, {"message": message["id"]}]

    def shown():
        paths = [cup.path + tail for tail in ("", "/log", "/announcements", "/record")]
        seen = [ada.get(path).text for path in (*paths, chat)]
        return "".join([*seen, stack.page(f"{cup.path}/log").text])

    stack.settle()
    assert "Foul" in shown()
    for named in texts:
        assert ok(moderator.post("/hide", **named))["player"] == cup.director.name
    assert ok(cup.director.patch(cup.path, name="Foul name"))["name"] == HIDDEN
    assert "Foul" not in shown()
    terminal("verify", api.read(f"{cup.path}/record"))
    for named in texts:
        ok(moderator.post("/hide", hidden=False, **named))
    assert HIDDEN not in shown()
    refused(moderator.post("/hide", tournament=cup.id, entry=1), 422)


def test_erasing_an_account_named_after_a_word_leaves_other_reports_alone(api, moderator, ada, bob):
    troll = api.sign_up("insulted")
    ok(ada.post("/reports", player=bob.name, reason="He insulted me"), 201)
    ok(moderator.post(f"/players/{bob.name}/suspend", reason="He insulted her"))
    assert troll.request("DELETE", "/me", json={"password": PASSWORD}).status_code == 204
    assert ada.read("/me/reports")["items"][0]["reason"] == "He insulted me"
    assert moderator.read("/moderation/log")["items"][0]["reason"] == "He insulted her"


def test_the_page_of_each_kind_of_thing_leads_to_its_report(stack, moderator, ada):
    cup = Cup(stack, "round-robin", field=2, over_the_board=True).start()
    league = ok(cup.director.post("/leagues", name="League", **BOARD), 201)["id"]
    (note,) = ok(cup.direct("announcements", text="Note"), 201)["items"]
    at_a_board, online = cup.running()[0]["game"], cup.director.start_game(cup.players[0])["id"]
    for page, subject in {
        cup.path: f"tournament={cup.id}",
        f"{cup.path}/log": f"announcement={note['id']}",
        f"/leagues/{league}": f"league={league}",
        f"/games/{at_a_board}": f"game={at_a_board}",
        f"/games/{online}": f"game={online}",
        f"/players/{cup.director.name}": urlencode({"player": cup.director.name}),
    }.items():
        assert f'href="/report?{subject}"' in page_for(ada, page)
        assert "Send the report" in page_for(ada, f"/report?{subject}")
        tools = "/moderation" + page.removesuffix("/log")
        assert f'href="{tools}"' in page_for(moderator, page)
        assert "Moderat" in page_for(moderator, tools)
