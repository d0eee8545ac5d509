"""What one new account can do to a club, and how each of those things is stopped or undone."""

import secrets
from dataclasses import replace
from pathlib import Path

import pytest

from tests.support.client import PASSWORD, Client, at_once, ok, refused
from tests.support.moderators import notices, sanction, upload
from tests.support.organiser import Cup
from wyps._services.core.settings import Settings
from wyps._services.core.texts import HIDDEN
from wyps._services.games.consent import MOST_PENDING
from wyps._services.players import administration
from wyps._services.web.app import create_app

BOARD = {"variant": "standard", "size": 7}


def new_name():
    return f"Future {secrets.token_hex(4)}"


def is_free(api, name):
    return api.get(f"/players/{name}").status_code == 404


def test_a_flood_of_challenges_is_capped_and_a_block_ends_it(stack, api, ada, bob):
    answers = at_once(*[lambda: ada.post("/games", opponent=bob.name, **BOARD)] * 30)
    statuses = sorted(answer.status_code for answer in answers)
    assert statuses == [201] * MOST_PENDING + [429] * (30 - MOST_PENDING)
    assert all(answer.headers["Retry-After"] for answer in answers if not answer.ok)
    ok(ada.post(f"/games/{next(a for a in answers if a.ok).json()['id']}/cancel"))
    # The request that reaches the limit can be sent again.
    again = {"json": {"opponent": bob.name, **BOARD}, "headers": {"Idempotency-Key": "once"}}
    assert len({ok(ada.request("POST", "/games", **again), 201)["id"] for _ in range(2)}) == 1
    open_challenge = bob.challenge(None)
    stack.settle()

    assert [each["name"] for each in ok(bob.put(f"/me/blocks/{ada.name}"))["items"]] == [ada.name]
    stack.settle()
    assert api.read("/games", player=ada.name, status="invited")["items"] == []
    assert notices(bob, "invitation") == []
    refused(ada.post("/games", opponent=bob.name, **BOARD), 403)
    refused(ada.post(f"/games/{open_challenge['id']}/accept"), 403)
    assert bob.name not in ada.get("/me/data").text
    assert ok(bob.request("DELETE", f"/me/blocks/{ada.name}"))["items"] == []
    ada.challenge(bob.name)
    refused(bob.put(f"/me/blocks/{bob.name}"), 422)


def test_a_player_chooses_who_may_challenge_them(stack, api, ada, bob):
    ada.move(bob.move(bob.start_game(ada)))
    stack.settle()
    guest, stranger = Client(api.url, ok(api.post("/guests"), 201)["token"]), api.sign_up()
    statuses = {}
    for choice in ("everyone", "accounts", "known", "nobody"):
        assert ok(ada.patch("/me/preferences", challenges=choice))["entries"] == "everyone"
        tries = (each.post("/games", opponent=ada.name, **BOARD) for each in (guest, stranger, bob))
        statuses[choice] = [answer.status_code for answer in tries]
    assert statuses == {
        "everyone": [201, 201, 201],
        "accounts": [403, 201, 201],
        "known": [403, 403, 201],
        "nobody": [403, 403, 403],
    }


def test_nobody_is_entered_against_their_will(stack, api, ada):
    earlier = Cup(stack, "round-robin", field=2).start()
    earlier.play_out()
    director, (regular, blocker) = earlier.director, earlier.players
    for player in (regular, ada):
        ok(player.patch("/me/preferences", entries="known"))
    ok(blocker.put(f"/me/blocks/{director.name}"))
    name = new_name()
    for kind, terms in (("tournaments", {"format": "swiss"}), ("leagues", {})):
        path = f"/{kind}/{ok(director.post(f'/{kind}', name='Next', **terms, **BOARD), 201)['id']}"
        why = refused(upload(director, path, name, regular.name, blocker.name, ada.name), 403)
        assert [each.name in why for each in (regular, blocker, ada)] == [False, True, True]
        assert is_free(api, name)
        refused(director.put(f"{path}/co-directors", players=[blocker.name]), 403)
        ok(ada.post(f"{path}/join"))
        assert ok(upload(director, path, regular.name, ada.name))["players"] == 2
    results = f"Round,Black,White,Result\n1,{name},{blocker.name},1-0\n".encode()
    imported = director.request("POST", "/tournaments/import", params=BOARD, data=results)
    assert blocker.name in refused(imported, 403)


def test_a_sanction_for_abuse_undoes_what_the_account_did(stack, api, moderator, bob, terminal):
    insult, name = f"Fools {secrets.token_hex(4)}", new_name()
    weekly = {"repeat": "weekly", "starts_at": stack.time_in(3600)}
    cup = Cup(stack, "swiss", name=insult, **weekly)
    troll = cup.director
    ok(upload(troll, cup.path, bob.name, name))
    ok(cup.direct("announcements", text=f"You {insult}"), 201)
    league = f"/leagues/{ok(troll.post('/leagues', name=insult, **BOARD), 201)['id']}"
    others = Cup(stack, "swiss", name="A decent cup")
    ok(others.director.put(f"{others.path}/co-directors", players=[troll.name]))
    ok(troll.patch(others.path, max_players=8, reason=insult))
    game = troll.start_game(bob)
    chat = f"/games/{game['id']}/messages"
    ok(troll.post(chat, text=insult), 201)
    challenges = [troll.challenge(bob.name), troll.challenge(None)]
    stack.settle()
    paths = (cup.path, f"{cup.path}/announcements", f"{cup.path}/record", league, chat, "/inbox")
    paths += (f"{others.path}/log", f"/tournaments?director={troll.name}")

    def showing_the_insult():
        shown = {path: bob.get(path).text for path in paths} | {"page": stack.page(cup.path).text}
        return [path for path, text in shown.items() if insult in text]

    assert showing_the_insult() == [*paths, "page"]
    lift = sanction(moderator, troll, "abuse")
    stack.settle()

    assert showing_the_insult() == []
    assert [bob.game(each)["reason"] for each in challenges] == ["cancelled"] * 2
    assert notices(bob, "invitation") == notices(bob, "entered") == []
    theirs = api.read_all("/tournaments", director=troll.name)
    assert {each["name"]: each["status"] for each in theirs} == {
        HIDDEN: "cancelled",
        "A decent cup": "open",
    }
    assert api.read(league)["reason"] == "a moderator cancelled it: Seen and judged"
    api.sign_up(name)
    assert "as a moderator" in terminal("verify", api.read(f"{cup.path}/record"))
    for answer in (
        troll.post("/games", opponent=bob.name, **BOARD),
        troll.post("/tournaments", name=insult, format="swiss", **BOARD),
        troll.post(f"{others.path}/announcements", text=insult),
        troll.patch(others.path, name=insult),
        troll.post(f"{others.path}/claims"),
        troll.post(chat, text=insult),
    ):
        assert "sanction for abuse" in refused(answer, 403)
    (message,), (note,) = (bob.read(path)["items"] for path in (chat, f"{cup.path}/announcements"))
    for named in ({"message": message["id"]}, {"announcement": note["id"]}):
        assert "lift the sanction" in refused(moderator.post("/hide", hidden=False, **named), 409)

    ok(moderator.post("/hide", tournament=cup.id))
    ok(moderator.post(lift, reason="They have apologised"))
    assert (api.read(cup.path)["name"], api.read(league)["name"]) == (HIDDEN, insult)
    assert bob.read(chat)["items"][0]["text"] == insult
    troll.challenge(bob.name)


def test_a_name_from_a_roster_is_freed_when_its_last_competition_ends(stack, api):
    unused, shared, claimed, playing = names = [new_name() for _ in range(4)]
    first, second = Cup(stack, "swiss"), Cup(stack, "round-robin", field=1)
    codes = {c["name"]: c["code"] for c in ok(upload(first.director, first.path, *names))["claims"]}
    ok(api.post("/claim", code=codes[claimed], password=PASSWORD))
    league = f"/leagues/{ok(first.director.post('/leagues', name='L', **BOARD), 201)['id']}"
    ok(upload(first.director, league, shared))
    ok(upload(second.director, second.path, playing))
    second.start().now()
    ok(second.direct("cancel", reason="Rain"))
    # A challenge to the account does not keep the name.
    held = first.director.challenge(unused)

    ok(first.direct("cancel", reason="Rain"))
    assert [is_free(api, name) for name in names] == [True, False, False, False]
    assert api.game(held)["reason"] == "declined"
    refused(api.post("/claim", code=codes[unused], password=PASSWORD), 422)
    ok(first.director.post(f"{league}/cancel", reason="Rain"))
    assert [is_free(api, name) for name in names] == [True, True, False, False]


def test_a_moderator_frees_a_name_at_once(stack, api, moderator, ada):
    waiting, playing = new_name(), new_name()
    cup, running = Cup(stack, "swiss"), Cup(stack, "round-robin", field=1)
    ok(upload(cup.director, cup.path, waiting))
    ok(upload(running.director, running.path, playing))
    running.start().now()
    assert moderator.post(f"/players/{waiting}/free-name").status_code == 204
    assert (cup.now()["players"], api.sign_up(waiting).name) == (0, waiting)
    refused(moderator.post(f"/players/{ada.name}/free-name"), 409)
    assert "has a game" in refused(moderator.post(f"/players/{playing}/free-name"), 409)
    assert running.now()["players"] == 2
    ok(moderator.post("/hide", player=playing))
    assert is_free(api, playing)


@pytest.mark.parametrize(
    ("limits", "statuses"),
    [({"organising": "named"}, [403, 200, 403]), ({"rosters": "named"}, [201, 403, 403])],
)
def test_an_operator_limits_organising_or_rosters_to_named_accounts(stack, limits, statuses):
    cup = Cup(stack, "swiss")
    settings = replace(Settings(stack.database_url, stack.redis_url, Path(stack.data)), **limits)
    app = create_app(settings)
    client, token = app.test_client(), {"Authorization": f"Bearer {cup.director.token}"}

    def tried():
        results = f"Round,Black,White,Result\n1,{new_name()},{new_name()},1-0\n"
        requests = (
            ("/leagues", {"json": {"name": "League", **BOARD}}),
            (f"{cup.path}/roster", {"data": f"Name\n{new_name()}"}),
            ("/tournaments/import", {"data": results, "query_string": BOARD}),
        )
        answers = (client.post(f"/api/v1{path}", headers=token, **more) for path, more in requests)
        return [answer.status_code for answer in answers]

    with app.backend, app.for_moves:
        assert tried() == statuses
        with stack.connect() as connection:
            administration.set_role(connection, cup.director.name, "organiser", held=True)
        assert tried() == [201, 200, 201]
