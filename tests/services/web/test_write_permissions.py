"""Every writing route, tried by each kind of stranger, and by a moderator."""

import json
from collections import defaultdict

from tests.support.client import PASSWORD, ok
from tests.support.moderators import new_moderator, sanction, upload
from tests.support.scene import Scene
from wyps._services.players import administration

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


# The body, and the statuses for a stranger, a fellow entrant, and a director of something else,
# who is also a named organiser and was once a moderator.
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
    "POST /games/{id}/messages": refused({"text": "Mine"}),
    "PUT /me/blocks/{name}": own(None, 200),
    "DELETE /me/blocks/{name}": own(None, 200),
    "PATCH /me/preferences": own({}, 200),
    "POST /reports": own(ABOUT_A_PLAYER, 201),
    "POST /reports/{number}/close": refused(),
    "POST /players/{name}/sanctions": refused({"kind": "abuse", **WHY}),
    "POST /players/{name}/sanctions/{sanction}/lift": refused(WHY),
    "POST /players/{name}/suspend": refused(),
    "POST /players/{name}/reinstate": refused(),
    "POST /players/{name}/free-name": refused(),
    "POST /players/{name}/fair-play": refused(),
    "POST /hide": refused({"player": "PLAYER", "hidden": False}),
    "POST /games/{id}/review": own(None, 409),
    "POST /positions": public({"position": POSITION}, 200),
    "POST /analysis": own({"position": POSITION}, 200),
    "POST /problems/{id}/attempts": public({"moves": ["A:a1"]}, 404),
    "POST /me/solved": own({"problems": []}, 200),
    "POST /tournaments": own({"name": "Cup", "format": "swiss", **BOARD}, 201),
    "PATCH /tournaments/{id}": refused({"name": "Mine"}),
    "POST /tournaments/{id}/check-in": refused(ABOUT_A_PLAYER),
    "POST /tournaments/{id}/skip": refused({"round": 2, **ABOUT_A_PLAYER}),
    "POST /tournaments/{id}/sit-out": refused(ABOUT_A_PLAYER),
    "POST /tournaments/{id}/start": refused(),
    "POST /tournaments/{id}/cancel": refused(WHY),
    "PUT /tournaments/{id}/co-directors": refused({"players": ["PLAYER"]}),
    "POST /tournaments/{id}/invite": refused({"players": ["PLAYER"]}),
    "POST /tournaments/{id}/uninvite": refused(ABOUT_A_PLAYER),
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
    "POST /tournaments/{id}/final": refused(),
    "POST /tournaments/{id}/appeals": ({"version": 1, **WHY}, (401, 201, 403)),
    "POST /tournaments/{id}/roster": refused(),
    "POST /tournaments/{id}/roster/preview": refused(),
    "POST /tournaments/{id}/announcements": refused({"text": "Mine"}),
    "PATCH /tournaments/{id}/announcements/{number}": refused({"pinned": False}),
    "DELETE /tournaments/{id}/announcements/{number}": refused(),
    "POST /tournaments/{id}/calls": refused({"game": "GAME"}),
    "DELETE /tournaments/{id}/calls/{number}": refused(),
    "POST /tournaments/{id}/claims": refused(),
    "POST /tournaments/{id}/playoff": refused({"top": 2}),
    "POST /tournaments/{id}/sections/move": refused({"player": "PLAYER", "section": 1}),
    **{
        f"{method} /{kind}/{{id}}/teams{path}": refused(body)
        for kind in ("tournaments", "leagues")
        for method, path, body in (
            ("POST", "", {"name": "Mine", "players": ["PLAYER"]}),
            ("PATCH", "/{team}", {"name": "Mine"}),
            ("PUT", "/{team}/line-up", {"players": ["PLAYER"]}),
            ("POST", "/{team}/withdraw", None),
            ("POST", "/{team}/remove", WHY),
            ("POST", "/{team}/return", None),
        )
    },
    "POST /tournaments/{id}/withdraw": own(None, 200),
    "POST /tournaments/{id}/join": own(None, 200),
    "POST /clubs": own({"name": "Club"}, 201),
    "PATCH /clubs/{id}": refused({"name": "Mine"}),
    "POST /clubs/{id}/join": own(None, 200),
    "POST /clubs/{id}/leave": own(None, 200),
    **{
        f"POST /clubs/{{id}}/{act}": refused(ABOUT_A_PLAYER)
        for act in ("admit", "invite", "refuse", "remove", "name-officer", "unname-officer")
    },
    **{
        f"POST /clubs/{{id}}/{act}": refused()
        for act in ("close", "reopen", "roster", "roster/preview", "claims")
    },
    "POST /clubs/{id}/announcements": refused({"text": "Mine"}),
    "PATCH /clubs/{id}/announcements/{number}": refused({"pinned": False}),
    "DELETE /clubs/{id}/announcements/{number}": refused(),
    "POST /invitations/preview": public({"code": "guessed"}, 422),
    **{
        f"{method} /{kind}/{{id}}/invitation-link": refused()
        for kind in ("clubs", "tournaments", "leagues")
        for method in ("POST", "DELETE")
    },
    "POST /series": own({"name": "Series"}, 201),
    "PATCH /series/{id}": refused({"name": "Mine"}),
    "PUT /series/{id}/co-directors": refused({"players": ["PLAYER"]}),
    **{
        f"POST /series/{{id}}/{act}": refused({"tournament": "CUP"})
        for act in ("add", "take-out", "unfollow", "endorse")
    },
    **{f"POST /series/{{id}}/{act}": refused(ABOUT_A_PLAYER) for act in ("remove", "admit")},
    **{f"POST /series/{{id}}/{act}": refused(WHY) for act in ("finish", "reopen", "cancel")},
    "POST /leagues": own({"name": "League", **BOARD}, 201),
    "PATCH /leagues/{id}": refused({"name": "Mine"}),
    "PUT /leagues/{id}/seeding": refused({"players": ["PLAYER"]}),
    "POST /leagues/{id}/start": refused(),
    "PUT /leagues/{id}/co-directors": refused({"players": ["PLAYER"]}),
    "POST /leagues/{id}/remove": refused(ABOUT_A_PLAYER),
    "POST /leagues/{id}/invite": refused({"players": ["PLAYER"]}),
    "POST /leagues/{id}/uninvite": refused(ABOUT_A_PLAYER),
    "POST /leagues/{id}/admit": refused(ABOUT_A_PLAYER),
    "POST /leagues/{id}/cancel": refused(WHY),
    "POST /leagues/{id}/final": refused(),
    "POST /leagues/{id}/appeals": refused({"version": 1, **WHY}),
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

# What is refused to a moderator too: playing and speaking for others, and handing out accounts.
NOT_FOR_MODERATORS = {
    *(
        f"POST /games/{{id}}/{act}"
        for act in ("accept", "decline", "cancel", "resign", "rematch", "moves", "messages")
    ),
    *(
        f"POST /{kind}/{{id}}/{act}"
        for kind in ("tournaments", "leagues")
        for act in ("roster", "roster/preview", "claims", "appeals")
    ),
    *(f"POST /clubs/{{id}}/{act}" for act in ("roster", "roster/preview", "claims")),
    "POST /tournaments/{id}/games/{game}/report",
    "POST /tournaments/{id}/calls",
    "POST /tournaments/{id}/playoff",
    "PUT /me/ladder",
    "DELETE /tournaments/{id}/calls/{number}",
}


def status_for(actor, route, scene, **known):
    method, path = route.split()
    path = path.format_map(defaultdict(lambda: "0", scene.parameters_of(path), **known))
    sent = json.dumps(TABLE[route][0] or {}).replace("PLAYER", scene.player.name)
    sent = sent.replace("CUP", scene.cup.id)
    return actor.request(method, path, data=sent.replace("GAME", scene.cup_game)).status_code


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
    rival = new_moderator(stack)
    with stack.connect() as connection:
        administration.set_role(connection, rival.name, "moderator", held=False)
        administration.set_role(connection, rival.name, "organiser", held=True)
    own_cup = ok(rival.post("/tournaments", name="Other", format="swiss", **BOARD), 201)["id"]
    token_id = victim.read("/tokens")["items"][0]["token_id"]
    games = [scene.game["id"], scene.invitation["id"], scene.cup_game]

    def what_is_theirs():
        logs = [f"/tournaments/{scene.cup.id}/log", f"/leagues/{scene.league}/log"]
        logs += [path.replace("/log", "/announcements") for path in logs]
        logs += [f"/tournaments/{scene.cup.id}/calls", f"/games/{scene.game['id']}/messages"]
        logs += ["/me/blocks", "/me/preferences", f"/players/{victim.name}/sanctions"]
        return [victim.read(path) for path in ("/me", "/tokens", *logs)] + [
            victim.read(f"/games/{id}")["version"] for id in games
        ]

    before, statuses = what_is_theirs(), defaultdict(tuple)
    ruling = f"/tournaments/{own_cup}/games/{scene.cup_game}/ruling"
    assert rival.post(ruling, winner="black", **WHY).status_code == 404
    for route in TABLE:
        for actor in (scene.anyone, fellow, rival):
            statuses[route] += (status_for(actor, route, scene, token_id=token_id),)
    assert statuses == {route: expected for route, (_, expected) in TABLE.items()}
    assert what_is_theirs() == before


def test_a_moderator_overrules_but_acts_for_no_player_and_not_while_suspended(stack):
    scene, moderator = Scene(stack), new_moderator(stack)
    guarded = [route for route, (body, due) in TABLE.items() if (body, due) == refused(body)]
    # These two ask for the caller's own password.
    guarded = [route for route in guarded if route not in ("PUT /me/password", "DELETE /me")]
    guarded.append("POST /tournaments/{id}/appeals")
    with stack.connect() as connection:
        administration.set_suspended(connection, moderator.name, suspended=True)
        assert {status_for(moderator, route, scene) for route in guarded} == {403}
        administration.set_suspended(connection, moderator.name, suspended=False)
    statuses = {route: status_for(moderator, route, scene) for route in guarded}
    assert {route for route, status in statuses.items() if status == 403} == NOT_FOR_MODERATORS
    assert max(statuses.values()) < 500


def test_a_director_with_a_sanction_for_abuse_directs_nothing(stack):
    scene = Scene(stack)
    sanction(new_moderator(stack), scene.director, "abuse")
    directing = [
        route
        for route, (body, due) in TABLE.items()
        if route.split()[1].startswith(
            ("/tournaments/{id}", "/series/{id}", "/clubs/{id}", "/leagues/{id}")
        )
        if (body, due) == refused(body) and "/roster" not in route
    ]
    statuses = {route: status_for(scene.director, route, scene) for route in directing}
    assert {route: status for route, status in statuses.items() if status != 403} == {
        # The game is not at a real board.
        "POST /tournaments/{id}/games/{game}/report": 409,
        "DELETE /tournaments/{id}/calls/{number}": 200,
    }
    assert upload(scene.director, scene.cup.path, "Late Comer").status_code == 403
