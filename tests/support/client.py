"""The API as a script would use it."""

import json
import secrets
import threading
from concurrent.futures import ThreadPoolExecutor

import requests

from tests.support.stack import eventually
from wyps import Position

PASSWORD = "correct horse"


class Client:
    def __init__(self, url, token=None, name=None):
        self.url, self.token, self.name = url, token, name

    def request(self, method, path, headers=None, **options):
        bearer = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        with requests.Session() as session:
            session.trust_env = False
            return session.request(
                method,
                f"{self.url}/api/v1{path}",
                headers=bearer | (headers or {}),
                timeout=60,
                **options,
            )

    def get(self, path, **query):
        return self.request("GET", path, params=query)

    def post(self, path, **body):
        return self.request("POST", path, json=body)

    def patch(self, path, **body):
        return self.request("PATCH", path, json=body)

    def put(self, path, **body):
        return self.request("PUT", path, json=body)

    def read(self, path, **query):
        return ok(self.get(path, **query))

    def read_all(self, path, **query):
        page = self.read(path, **query)
        return page["items"] + (
            self.read_all(path, **query | {"after": page["next"]}) if page["next"] else []
        )

    def sign_up(self, name=None):
        name = name or f"player-{secrets.token_hex(4)}"
        account = ok(self.post("/players", name=name, password=PASSWORD), 201)
        return Client(self.url, account["token"], account["name"])

    def challenge(self, opponent, **terms):
        terms = {"variant": "standard", "size": 7, "colour": "black"} | terms
        return ok(self.post("/games", opponent=opponent, **terms), 201)

    def start_game(self, opponent, **terms):
        return ok(opponent.post(f"/games/{self.challenge(opponent.name, **terms)['id']}/accept"))

    def game(self, game):
        return self.read(f"/games/{game['id']}")

    def send(self, game, move):
        return self.post(f"/games/{game['id']}/moves", move=move, ply=game["ply"])

    def move(self, game):
        return ok(self.send(game, longest_move(game)), 201)

    def await_turn(self, game):
        def mine_or_over():
            now = self.game(game)
            is_mine = now[now["position"]["to_move"]] == self.name
            return (now["status"] != "playing" or is_mine) and now

        return eventually(mine_or_over)

    def await_end(self, game):
        return eventually(lambda: (now := self.game(game))["status"] != "playing" and now)

    def play_out(self, game):
        while (game := self.await_turn(game))["status"] == "playing":
            self.move(game)
        return game

    def follow(self, game, last_seen=None):
        """The stream's events, as (id, game). It is connected before this returns."""
        headers = {} if last_seen is None else {"Last-Event-ID": str(last_seen)}
        response = self.request("GET", f"/games/{game['id']}/stream", headers, stream=True)
        assert response.headers["Content-Type"].startswith("text/event-stream")

        def events():
            with response:
                for line in response.iter_lines(chunk_size=None, decode_unicode=True):
                    if line.startswith("id: "):
                        id = int(line[4:])
                    elif line.startswith("data: "):
                        yield id, json.loads(line[6:])

        return events()


def ok(response, status=200):
    assert response.status_code == status, response.text
    return response.json()


def refused(response, status):
    """The detail of an error with this status."""
    error = ok(response, status)
    assert response.headers["Content-Type"] == "application/problem+json"
    assert error["status"] == status
    assert error["title"]
    return error["detail"]


def legal_moves(game):
    return Position.from_json(game["position"]).moves()


def longest_move(game):
    return max(legal_moves(game), key=lambda move: len(move.word))


def at_once(*actions):
    barrier = threading.Barrier(len(actions))

    def run(action):
        barrier.wait()
        return action()

    with ThreadPoolExecutor(len(actions)) as pool:
        return list(pool.map(run, actions))
