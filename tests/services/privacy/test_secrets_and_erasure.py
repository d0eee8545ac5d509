import re
import secrets
from base64 import b64encode

import requests

from tests.support.client import PASSWORD, Client, ok, refused
from tests.support.organiser import Cup
from tests.support.stack import eventually


def test_nothing_reveals_the_seed_of_a_running_game(stack, api):
    cup = Cup(stack, "round-robin", 2).start()
    (pairing,) = cup.running()
    mover = cup.player(pairing["black"])
    game = mover.move(cup.game(pairing))
    ((seed,),) = stack.sql("SELECT seed FROM seeds WHERE game = %s", game["id"])
    ids = {"games": game["id"], "tournaments": cup.id, "players": mover.name}
    said = [str(next(mover.follow(game))), mover.send(game, "QZ:a1").text, str(game)]
    for path, methods in api.read("/openapi.json")["paths"].items():
        path = path.removeprefix("/api/v1")
        path = re.sub(r"^/(\w+)/\{\w+\}", lambda m: f"/{m[1]}/{ids.get(m[1], 'english')}", path)
        if "get" in methods and not path.endswith("/stream"):
            said.append(mover.get(path.replace("{format}", "trf")).text)
    with requests.Session() as browser:
        browser.trust_env = False
        pages = ["/", "/metrics", *(f"/{kind}/{id}" for kind, id in ids.items())]
        said += [browser.get(stack.url + page).text for page in pages]
    said.append(stack.log.read_text())

    assert sum(game["commitment"] in text for text in said) >= 6
    for form in (seed.hex(), b64encode(seed).decode(), repr(seed)[2:-1]):
        assert not [text for text in said if form in text]
    assert ok(mover.post(f"/games/{game['id']}/resign"))["seed"] == seed.hex()


def tables_holding(stack, text):
    tables = stack.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
    query = "SELECT 1 FROM {} AS t WHERE t::text ILIKE %s"
    return {table for (table,) in tables if stack.sql(query.format(table), f"%{text}%")}


def test_a_player_downloads_their_data_and_erases_their_account(terminal, slow_stack, post_office):
    stack, api = slow_stack, Client(slow_stack.url)
    ada, bob = api.sign_up(), api.sign_up()
    address = f"{secrets.token_hex(4)}@club.test"
    ok(ada.put("/me/email", address=address, password=PASSWORD))
    eventually(lambda: post_office.to(address))
    cup = Cup(stack, "round-robin", name=f"{ada.name.upper()}'s farewell")
    weekly = {"size": 7, "repeat": "weekly", "starts_at": stack.time_in(3600)}
    own = ok(ada.post("/tournaments", name="Mine", format="swiss", variant="prime", **weekly), 201)
    cup.enter(ada), cup.enter(bob), cup.start()
    (pairing,) = cup.running()
    ok(cup.direct(f"games/{pairing['game']}/time", seconds=60, reason=f"{ada.name} was ill"))
    running, invited = bob.move(ada.move(ada.start_game(bob))), bob.challenge(ada.name)
    stack.settle()

    data = ada.read("/me/data")
    assert (data["account"]["name"], data["mailboxes"][0]["address"]) == (ada.name, address)
    assert set(data["games"]) == {pairing["game"], running["id"], invited["id"]}
    assert (set(data["tournaments"]), data["texts"]) == ({cup.id, own["id"]}, ["Mine"])
    assert not re.search(r"argon2|\\x", str(data))

    refused(ada.request("DELETE", "/me"), 422)
    refused(ada.request("DELETE", "/me", json={"password": "not mine at all"}), 403)
    assert tables_holding(stack, ada.name) == {"players", "texts"}
    assert ada.request("DELETE", "/me", json={"password": PASSWORD}).status_code == 204
    stack.settle()

    assert tables_holding(stack, ada.name) == tables_holding(stack, address) == set()
    assert address not in stack.log.read_text()
    refused(ada.get("/me"), 401)
    kept = {game["id"]: game for game in api.read_all("/games", player=bob.name)}
    alias = kept[running["id"]]["black"]
    assert [kept[id]["reason"] for id in (running["id"], invited["id"], pairing["game"])] == [
        "resignation",
        "declined",
        "forfeit",
    ]
    assert api.read(f"/players/{bob.name}")["ratings"]["standard"]["games"] == 1
    assert [t["status"] for t in api.read_all("/tournaments", director=alias)] == ["cancelled"]
    said = terminal("verify", api.read(f"{cup.path}/record"))
    assert f"{alias}'s farewell" in said
    assert f"Reason: {alias} was ill" in said
    terminal("verify", api.get(f"/players/{bob.name}/history").content, "--receipt", running)
    assert "erased" in refused(bob.post("/games", variant="prime", size=7, opponent=alias), 422)
    assert api.read("/games", player=api.sign_up(ada.name).name)["items"] == []


def test_a_guest_needs_no_password_to_go(api):
    guest = Client(api.url, ok(api.post("/guests"), 201)["token"])
    assert guest.request("DELETE", "/me").status_code == 204
    refused(guest.get("/me"), 401)


def test_a_name_of_one_word_is_replaced_only_in_texts_by_or_about_its_owner(terminal, stack, api):
    may = api.sign_up("May")
    cup = Cup(stack, "round-robin", 3, name="May Open")
    cup.enter(may), cup.start()
    own = ok(
        may.post("/tournaments", name="May's cup", format="swiss", variant="prime", size=7), 201
    )
    hers = cup.game_of(may)
    (other,) = (pairing for pairing in cup.running() if pairing != hers)
    ok(cup.direct(f"games/{hers['game']}/time", seconds=60, reason="May was ill"))
    ok(cup.direct(f"games/{other['game']}/time", seconds=60, reason="It is May Day"))
    ok(cup.direct("announcements", text="You may start in May"), 201)
    opponent = cup.player(hers["white"] if hers["black"] == "May" else hers["black"])
    opponent.post(f"{cup.path}/calls", game=hers["game"], message="May is gone")
    cup.player(other["black"]).post(f"{cup.path}/calls", game=other["game"], message="May I go?")

    assert may.request("DELETE", "/me", json={"password": PASSWORD}).status_code == 204
    alias = re.fullmatch(r"(erased-\w+)'s cup", api.read(f"/tournaments/{own['id']}")["name"])[1]
    assert cup.now()["name"] == "May Open"
    assert {line["reason"] for line in cup.log()} - {None} == {f"{alias} was ill", "It is May Day"}
    assert api.read(f"{cup.path}/announcements")["items"][0]["text"] == "You may start in May"
    calls = stack.sql("SELECT message FROM director_calls WHERE tournament = %s", cup.id)
    assert set(calls) == {(f"{alias} is gone",), ("May I go?",)}
    assert "May Open" in terminal("verify", api.read(f"{cup.path}/record"))
