import pytest

from tests.support.client import PASSWORD, Client, ok, refused
from tests.support.organiser import Cup
from tests.support.stack import wyps


def admin(stack, *arguments):
    done = wyps("admin", *arguments, "--data", stack.data)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@pytest.mark.slow
def test_a_suspended_account_can_do_nothing_until_it_is_reinstated(stack, api, ada, bob):
    game = ada.start_game(bob)
    admin(stack, "suspend", ada.name)
    assert "suspended" in refused(ada.send(game, "A:a1"), 403)
    assert "suspended" in refused(api.post("/tokens", name=ada.name, password=PASSWORD), 403)
    assert ada.name in admin(stack, "suspended").splitlines()
    admin(stack, "reinstate", ada.name)
    assert ada.move(game)["ply"] == 1


def test_an_offensive_name_is_gone_from_everywhere(stack, api):
    cup = Cup(stack, "round-robin", field=2).start()
    rude, other = cup.players
    game = cup.game_of(rude)["game"]
    new_name = f"Renamed {game}"
    admin(stack, "rename", rude.name, new_name)
    for path in (cup.path, f"/games/{game}", f"/games/{game}/record", "/inbox"):
        shown = other.get(path).text
        assert new_name in shown
        assert rude.name not in shown
    ok(api.post("/tokens", name=new_name, password=PASSWORD), 201)
    clash = wyps("admin", "rename", new_name, other.name.upper(), "--data", stack.data)
    assert (clash.returncode, "is taken" in clash.stderr) == (2, True)


def test_a_reset_shuts_out_the_old_password_and_gives_a_link(stack, api, ada):
    site, _, code = admin(stack, "reset-password", ada.name).partition("/reset#")
    assert site == stack.url
    refused(ada.get("/me"), 401)
    refused(api.post("/tokens", name=ada.name, password=PASSWORD), 401)
    token = ok(api.post("/reset", code=code, password="a new password"))["token"]
    assert Client(stack.url, token).read("/me")["name"] == ada.name


@pytest.mark.parametrize(("name", "cause"), [("no one", "no player"), ("bot-club", "house bot")])
def test_only_an_account_can_be_administered(stack, name, cause):
    done = wyps("admin", "suspend", name, "--data", stack.data)
    assert (done.returncode, cause in done.stderr) == (2, True)
