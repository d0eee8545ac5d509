from tests.support.client import PASSWORD, Client, at_once, ok, refused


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
