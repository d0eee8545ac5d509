from tests.support.client import PASSWORD, Client, at_once, ok, refused
from wyps._services.core.backend import Backend
from wyps._services.core.settings import Settings
from wyps._services.games import challenges, rematches
from wyps._services.players import queries as players


def finished(ada, bob, **terms):
    game = ada.start_game(bob, **terms)
    return ok(bob.post(f"/games/{game['id']}/resign"))


def test_two_who_ask_together_get_one_game_on_the_same_terms(ada, bob):
    game = finished(ada, bob, variant="modern", exchange=False, clock={"initial": 600})
    path = f"/games/{game['id']}/rematch"
    refused(ada.get(path), 404)
    answers = at_once(*[lambda p=player: ok(p.post(path)) for player in (ada, bob, ada, bob)])
    rematch = ada.read(path)
    assert {answer["id"] for answer in answers} == {rematch["id"]}
    assert (rematch["status"], rematch["black"], rematch["white"]) == (
        "playing",
        bob.name,
        ada.name,
    )
    assert (rematch["position"]["exchange"], rematch["clock"]["initial"]) == (False, 600)


def test_an_offer_that_comes_while_one_is_being_made_is_accepted(stack, ada, bob, monkeypatch):
    id, issue = finished(ada, bob)["id"], challenges.issue

    def overtaken(*arguments):
        ok(bob.post(f"/games/{id}/rematch"))
        return issue(*arguments)

    monkeypatch.setattr(challenges, "issue", overtaken)
    with Backend(Settings(stack.database_url, stack.redis_url, stack.data)) as backend:
        backend.transact(lambda t: rematches.ask(t, id, players.id_of(t.begin(), ada.name)))
    assert ada.read(f"/games/{id}/rematch")["status"] == "playing"


def test_a_rematch_is_offered_to_a_guest_who_took_a_name_and_again_once_declined(api, ada):
    account = ok(api.post("/guests"), 201)
    guest = Client(api.url, account["token"], account["name"])
    path = f"/games/{finished(ada, guest)['id']}/rematch"
    ok(guest.put("/me/account", name=f"{ada.name} II", password=PASSWORD))
    first = ok(ada.post(path))
    assert (first["status"], first["black"]) == ("invited", f"{ada.name} II")
    ok(guest.post(f"/games/{first['id']}/decline"))
    second = ok(ada.post(path))
    assert (second["status"], second["id"] == first["id"]) == ("invited", False)


def test_a_running_game_has_no_rematch(ada, bob):
    assert "its end" in refused(ada.post(f"/games/{ada.start_game(bob)['id']}/rematch"), 409)
