"""Every writing route, tried by a stranger, another player and another tournament's director."""

import json
from collections import defaultdict

from tests.support.client import PASSWORD, ok
from tests.support.scene import Scene

BOARD = {"variant": "standard", "size": 7}
POSITION = {**BOARD, "black": {}, "white": {}, "to_move": "black", "rack": "CAT", "pool": ""}
WHY = {"reason": "because"}
ABOUT_A_PLAYER = {"player": "PLAYER", **WHY}
CODE = {"code": "guessed", "password": PASSWORD}


def refused(body=None, status=403):
    """It is somebody else's."""
    return body, (401, status, status)


def own(body, status):
    """It needs a token, and acts only for its holder."""
    return body, (401, status, status)


def public(body, status):
    return body, (status, status, status)


# The body, and the statuses for a stranger, a fellow entrant, and a director of something else.
TABLE = {
    "POST /players": public({"name": "PLAYER", "password": PASSWORD}, 409),
    "POST /guests": public(None, 201),
    "POST /tokens": public({"name": "PLAYER", "password": "guessed"}, 401),
    "POST /claim": public(CODE, 422),
    "POST /claim/preview": public({"code": "guessed"}, 422),
    "POST /tournaments/import": own(None, 422),
    "POST /tournaments/import/preview": own(None, 422),
    "POST /tournaments/{id}/games/{game}/report": refused({"winner": "black"}),
    "POST /tournaments/{id}/games/{game}/over-the-board": refused(),
    "POST /reset": public(CODE, 422),
    "POST /confirm": public({"code": "guessed"}, 422),
    "POST /unsubscribe": public({"code": "guessed"}, 422),
    "POST /reset-requests": public({"name": "PLAYER"}, 409),
    "DELETE /tokens/{token_id}": refused(status=404),
    "PUT /me/account": own({"name": "PLAYER", "password": PASSWORD}, 409),
    "PUT /me/password": own({"current": "guessed", "password": PASSWORD}, 403),
    "POST /inbox/read": own({}, 204),
    "PUT /me/email": own({"address": "a@club.test", "password": PASSWORD}, 409),
    "PATCH /me/email": own({"enabled": False}, 200),
    "DELETE /me/email": own(None, 200),
    "DELETE /me/email/pending": own(None, 200),
    "PATCH /me/vacation": own({}, 200),
    "PUT /me/ladder": own({"version": "1"}, 403),
    "DELETE /me/ladder": own(None, 204),
    "POST /games": own({"opponent": "PLAYER", **BOARD}, 201),
    "POST /games/{id}/accept": refused(),
    "POST /games/{id}/decline": refused(),
    "POST /games/{id}/cancel": refused(),
    "POST /games/{id}/resign": refused(),
    "POST /games/{id}/rematch": refused(),
    "POST /games/{id}/moves": refused({"move": "A:a1", "ply": 0}),
    "POST /games/{id}/review": own(None, 409),
    "POST /positions": public({"position": POSITION}, 200),
    "POST /analysis": own({"position": POSITION}, 200),
    "POST /problems/{id}/attempts": public({"moves": ["A:a1"]}, 404),
    "POST /me/solved": own({"problems": []}, 200),
    "POST /tournaments": own({"name": "Cup", "format": "swiss", **BOARD}, 201),
    "PATCH /tournaments/{id}": refused({"name": "Mine"}),
    "POST /tournaments/{id}/check-in": refused(ABOUT_A_PLAYER),
    "POST /tournaments/{id}/skip": refused({"round": 2, **ABOUT_A_PLAYER}),
    "POST /tournaments/{id}/start": refused(),
    "POST /tournaments/{id}/cancel": refused(WHY),
    "PUT /tournaments/{id}/co-directors": refused({"players": ["PLAYER"]}),
    "POST /tournaments/{id}/admit": refused(ABOUT_A_PLAYER),
    "POST /tournaments/{id}/remove": refused(ABOUT_A_PLAYER),
    "POST /tournaments/{id}/forbid": refused({"players": ["PLAYER", "bot-club"]}),
    "PUT /tournaments/{id}/pairings": refused({"pairings": [{"black": "PLAYER"}]}),
    "POST /tournaments/{id}/pairings/approve": refused({"round": 1}),
    "POST /tournaments/{id}/pairings/redo": refused(),
    "POST /tournaments/{id}/pause": refused(),
    "POST /tournaments/{id}/resume": refused(),
    "POST /tournaments/{id}/clocks/stop": refused({"round": 1}),
    "POST /tournaments/{id}/clocks/restart": refused({"round": 1}),
    "POST /tournaments/{id}/games/{game}/time": refused({"seconds": 60, **WHY}),
    "POST /tournaments/{id}/games/{game}/ruling": refused({"winner": "black", **WHY}),
    "POST /tournaments/{id}/games/{game}/annul": refused(WHY),
    "POST /tournaments/{id}/rounds/{round}/replay": refused(WHY),
    "POST /tournaments/{id}/roster": refused(),
    "POST /tournaments/{id}/roster/preview": refused(),
    "POST /tournaments/{id}/announcements": refused({"text": "Mine"}),
    "PATCH /tournaments/{id}/announcements/{number}": refused({"pinned": False}),
    "DELETE /tournaments/{id}/announcements/{number}": refused(),
    "POST /tournaments/{id}/calls": refused({"game": "GAME"}),
    "DELETE /tournaments/{id}/calls/{number}": refused(),
    "POST /tournaments/{id}/claims": refused(),
    "POST /tournaments/{id}/withdraw": own(None, 200),
    "POST /tournaments/{id}/join": own(None, 200),
    "POST /leagues": own({"name": "League", **BOARD}, 201),
    "PATCH /leagues/{id}": refused({"name": "Mine"}),
    "PUT /leagues/{id}/seeding": refused({"players": ["PLAYER"]}),
    "POST /leagues/{id}/start": refused(),
    "PUT /leagues/{id}/co-directors": refused({"players": ["PLAYER"]}),
    "POST /leagues/{id}/remove": refused(ABOUT_A_PLAYER),
    "POST /leagues/{id}/admit": refused(ABOUT_A_PLAYER),
    "POST /leagues/{id}/cancel": refused(WHY),
    "POST /leagues/{id}/roster": refused(),
    "POST /leagues/{id}/roster/preview": refused(),
    "POST /leagues/{id}/announcements": refused({"text": "Mine"}),
    "PATCH /leagues/{id}/announcements/{number}": refused({"pinned": False}),
    "DELETE /leagues/{id}/announcements/{number}": refused(),
    "POST /leagues/{id}/claims": refused(),
    "POST /leagues/{id}/join": own(None, 200),
    "POST /leagues/{id}/confirm": own(None, 200),
    "POST /leagues/{id}/withdraw": own(None, 200),
    "DELETE /me": own({"password": "guessed"}, 403),
    "DELETE /tokens/current": own(None, 204),
}


def test_the_table_has_every_writing_route(api):
    documented = {
        f"{method.upper()} {path.removeprefix('/api/v1')}"
        for path, operations in api.read("/openapi.json")["paths"].items()
        for method in operations.keys() & {"post", "put", "patch", "delete"}
    }
    assert sorted(documented ^ TABLE.keys()) == []


def test_nobody_writes_what_is_not_theirs(stack):
    scene = Scene(stack)
    victim = scene.player
    seats = scene.cup.game_of(victim)
    fellow = next(p for p in scene.cup.players if p.name not in (seats["black"], seats["white"]))
    rival = scene.anyone.sign_up()
    own_cup = ok(rival.post("/tournaments", name="Other", format="swiss", **BOARD), 201)["id"]
    token_id = victim.read("/tokens")["items"][0]["token_id"]
    games = [scene.game["id"], scene.invitation["id"], scene.cup_game]

    def what_is_theirs():
        logs = [f"/tournaments/{scene.cup.id}/log", f"/leagues/{scene.league}/log"]
        logs += [path.replace("/log", "/announcements") for path in logs]
        logs += [f"/tournaments/{scene.cup.id}/calls"]
        return [victim.read(path) for path in ("/me", "/tokens", *logs)] + [
            victim.read(f"/games/{id}")["version"] for id in games
        ]

    before, statuses = what_is_theirs(), defaultdict(tuple)
    ruling = f"/tournaments/{own_cup}/games/{scene.cup_game}/ruling"
    assert rival.post(ruling, winner="black", **WHY).status_code == 404
    for route, (body, _) in TABLE.items():
        method, path = route.split()
        path = path.format_map(
            defaultdict(lambda: "0", scene.parameters_of(path), token_id=token_id)
        )
        for actor in (scene.anyone, fellow, rival):
            sent = json.dumps(body or {}).replace("PLAYER", victim.name)
            sent = sent.replace("GAME", scene.cup_game)
            statuses[route] += (actor.request(method, path, data=sent).status_code,)
    assert statuses == {route: expected for route, (_, expected) in TABLE.items()}
    assert what_is_theirs() == before
