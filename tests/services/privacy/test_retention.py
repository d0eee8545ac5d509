import pytest

from tests.support.client import PASSWORD, Client, ok, refused
from tests.support.organiser import Cup


@pytest.fixture
def stack(slow_stack):
    return slow_stack


def test_challenges_expire_and_still_verify(stack, terminal, ada, bob):
    fast, untimed = (ada.challenge(bob.name, clock=clock) for clock in ({"initial": 600}, None))
    running = ada.start_game(bob, clock=None)

    def reasons():
        return [ada.game(game)["reason"] for game in (fast, untimed, running)]

    stack.skip(hours=22)
    assert reasons() == [None, None, None]
    stack.skip(hours=3)
    assert reasons() == ["expired", None, None]
    stack.skip(days=29)
    assert reasons() == ["expired", "expired", None]
    terminal("verify", ada.read(f"/games/{fast['id']}/record"))


def test_only_guests_who_left_no_trace_are_cleared(stack, api, ada):
    unused, played, left, away, named = guests = [
        Client(api.url, **{key: session[key] for key in ("token", "name")})
        for session in (ok(api.post("/guests"), 201) for _ in range(5))
    ]
    played.challenge(ada.name)
    cup = Cup(stack, "swiss")
    ok(cup.enter(left).post(f"{cup.path}/withdraw"))
    ok(away.patch("/me/vacation", automatic=False))
    assert named.put("/me/account", name=f"Once {named.name}", password=PASSWORD).ok
    ((id,),) = stack.sql("SELECT id FROM players WHERE name = %s", unused.name)

    stack.skip(days=29)
    assert all(guest.get("/me").ok for guest in guests)
    stack.skip(days=1.1)
    refused(unused.get("/me"), 401)
    refused(api.get(f"/players/{unused.name}"), 404)
    stack.skip(days=1.1)
    assert not stack.sql("SELECT 1 FROM players WHERE id = %s", id)
    assert all(player.get("/me").ok for player in (played, left, away, named, ada))


def test_revoked_tokens_and_old_notices_go_but_what_is_in_use_stays(stack, api, ada, bob):
    revoked = ok(api.post("/tokens", name=ada.name, password=PASSWORD), 201)["token_id"]
    assert ada.request("DELETE", f"/tokens/{revoked}").ok
    ada.start_game(bob, clock=None)
    cup = Cup(stack, "swiss")
    cup.enter(ada)
    ok(cup.direct("announcements", text="Welcome"), 201)

    def kinds():
        return {notice["kind"] for notice in ada.read_all("/inbox")}

    stack.skip(days=89)
    assert not stack.sql("SELECT 1 FROM tokens WHERE id = %s", revoked)
    assert kinds() >= {"your-move", "announcement"}
    stack.skip(days=1.1)
    assert kinds() == {"your-move"}
