"""A round whose players all come through one proxy, which fails for longer than their clocks."""

import socket
import threading
import time
from contextlib import suppress
from urllib.parse import urlsplit

import requests

from tests.support.client import Client, ok
from tests.support.organiser import Cup, pairings
from tests.support.stack import eventually
from wyps import Position

_PLAYERS = 8
_PLAY_SECONDS = 12


class Proxy:
    """When it is `cut` every connection closes. When it is `frozen` none hears of anything."""

    def __init__(self, url):
        self._server = urlsplit(url).hostname, urlsplit(url).port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        self._sockets, self._is_cut, self._flowing = [], False, threading.Event()
        self._flowing.set()
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                if self._is_cut:
                    near.close()
                    continue
                far = socket.create_connection(self._server)
                self._sockets += [near, far]
                for ends in ((near, far), (far, near)):
                    threading.Thread(target=self._pump, args=ends, daemon=True).start()

    def _pump(self, source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                self._flowing.wait()
                sink.sendall(data)
        with suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)

    def cut(self):
        self._is_cut = True
        while self._sockets:
            with suppress(OSError), self._sockets.pop() as end:
                end.shutdown(socket.SHUT_RDWR)

    def freeze(self):
        self._flowing.clear()

    def mend(self):
        self._is_cut = False
        self._flowing.set()

    def close(self):
        self.mend()
        self.cut()
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()


def _play(id, seats, stop):
    """One stone a move, so that the game lasts."""
    while not stop.wait(0.3):
        with suppress(requests.RequestException):
            game = next(iter(seats.values())).get(f"/games/{id}").json()
            if game.get("status") == "playing":
                move = Position.from_json(game["position"]).moves(1)[0]
                seats[game["position"]["to_move"]].send(game, move)


def outage(stack, how, clock):
    """Yields a sentence for each thing that goes wrong. `how` is `cut` or `freeze`."""
    time_control = dict.fromkeys(("initial", "increment", "cap"), clock)
    cup = Cup(stack, "swiss", _PLAYERS, size=13, rounds=2, clock=time_control, countdown=5)
    proxy, stop = Proxy(stack.url), threading.Event()
    through = {p.name: Client(proxy.url, p.token, p.name) for p in cup.players}
    streams = [player.request("GET", "/me/stream", stream=True) for player in through.values()]
    try:
        cup.start()
        for pairing in eventually(lambda: pairings(cup.anyone.read(cup.path)), 60):
            seats = {colour: through[pairing[colour]] for colour in ("black", "white")}
            threading.Thread(target=_play, args=(pairing["game"], seats, stop), daemon=True).start()
        time.sleep(_PLAY_SECONDS)
        getattr(proxy, how)()
        time.sleep(clock + 5)
        yield from _is_held(cup)
        proxy.mend()
        ok(cup.direct("resume"))
        time.sleep(3)
        for game in map(cup.game, pairings(cup.anyone.read(cup.path))):
            if game["reason"] in ("time", "forfeit") or game["clock"]["held_by"]:
                yield f"game {game['id']} did not go on after the proxy's outage ({how})"
    finally:
        stop.set()
        proxy.close()
        for stream in streams:
            stream.close()
        ok(cup.direct("cancel", reason="The outage is over"))


def _is_held(cup):
    now = cup.anyone.read(cup.path)
    if not (
        now["interrupted_at"] and len(now["rounds"]) == 1 and now["rounds"][0]["clocks_stopped"]
    ):
        yield f"tournament {cup.id} was not held while its proxy was down"
    if "play-interrupted" not in [
        notice["kind"] for notice in cup.director.read("/inbox")["items"]
    ]:
        yield f"the director of tournament {cup.id} was not told that its players had dropped"
