import secrets
from urllib.parse import quote

import pytest

from tests.support.client import PASSWORD, Client, at_once, ok, refused


def test_a_new_player_has_a_starting_rating(api, ada):
    profile = api.read(f"/players/{ada.name.upper()}")
    assert profile == ada.read("/me")
    assert profile["name"] == ada.name
    assert profile["ratings"]["prime"] == {
        "rating": 1500,
        "deviation": 350,
        "games": 0,
        "provisional": True,
    }


def test_names_are_unique_whatever_their_case_or_composition(api):
    suffix = secrets.token_hex(3)
    api.sign_up(f" Zoë  Müller {suffix}")
    for twin in ("ZOË MÜLLER", "Zoe\u0308 Mu\u0308ller", "\uff3aoë müller"):
        assert "taken" in refused(
            api.post("/players", name=f"{twin} {suffix}", password=PASSWORD), 409
        )
    assert api.read(f"/players/{quote(f'zoë müller {suffix}')}")["name"] == f"Zoë Müller {suffix}"


def test_of_simultaneous_sign_ups_for_one_name_one_wins(api):
    name = secrets.token_hex(6)
    answers = at_once(*[lambda: api.post("/players", name=name, password=PASSWORD)] * 8)
    assert sorted(answer.status_code for answer in answers) == [201] + [409] * 7


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("bot-mine", "reserved"),
        ("BOT-novice", "reserved"),
        (" bot\u2010x", "reserved"),
        ("b\u200bot-x", "U+200B"),
        ("\u3164", "U+3164"),
        ("two\nlines", "U+000A"),
        ("..", "letter or digit"),
        ("a/b", "slash"),
        ("x" * 61, "at most 60"),
    ],
)
def test_a_bad_name_is_refused(api, name, cause):
    assert cause in refused(api.post("/players", name=name, password=PASSWORD), 422)


def test_neither_password_nor_token_is_stored_readably(stack, ada):
    ((player, token, password_hash),) = stack.sql(
        "SELECT players::text, tokens::text, password_hash"
        " FROM players JOIN tokens ON player = players.id WHERE name = %s",
        ada.name,
    )
    assert password_hash.startswith("$argon2id$")
    for secret in (PASSWORD, ada.token, ada.token.encode().hex()):
        assert secret not in player + token


def test_signing_in_gives_a_token_that_can_be_revoked_alone(api, ada, bob):
    session = ok(api.post("/tokens", name=ada.name.upper(), password=PASSWORD, label="phone"), 201)
    phone = Client(api.url, session["token"])
    assert phone.read("/me")["name"] == ada.name
    assert [token["label"] for token in ada.read("/tokens")["items"]] == [None, "phone"]
    refused(bob.request("DELETE", f"/tokens/{session['token_id']}"), 404)
    for _ in range(2):
        assert ada.request("DELETE", f"/tokens/{session['token_id']}").status_code == 204
    assert "revoked" in refused(phone.get("/me"), 401)
    assert len(ada.read("/tokens")["items"]) == 1


def test_signing_out_twice_is_no_error(ada):
    assert [ada.request("DELETE", "/tokens/current").status_code for _ in range(2)] == [204, 204]
    refused(ada.get("/me"), 401)


def test_a_wrong_password_an_unknown_name_and_a_house_bot_get_one_answer(api, ada):
    tries = [
        (ada.name, "wrong password"),
        ("nobody at all", PASSWORD),
        ("bot-club", ""),
        ("x y", ""),
    ]
    details = {refused(api.post("/tokens", name=n, password=p), 401) for n, p in tries}
    assert details == {"the name or the password is wrong"}


def test_players_are_listed_by_name_a_page_at_a_time(api):
    prefix = f"{secrets.token_hex(3)}%"
    names = [api.sign_up(f"{prefix}{letter}").name for letter in "aBcDe"]
    assert len(api.read("/players", prefix=prefix, limit=2)["items"]) == 2
    assert [p["name"] for p in api.read_all("/players", prefix=prefix.upper(), limit=2)] == names
    assert [p["name"] for p in api.read_all("/players", house="true")] == [
        f"bot-{level}" for level in ("casual", "champion", "club", "expert", "master", "novice")
    ]
