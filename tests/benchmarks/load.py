"""Moves accepted a second, in many games at once, against a bare route under the same server."""

import asyncio
import json
import sys
import tempfile
import threading
import time
from collections import deque
from pathlib import Path
from random import Random
from statistics import median, quantiles
from urllib.parse import urlsplit

import psutil

from tests.support.client import Client
from tests.support.stack import ROOT, Service, Stack, eventually
from wyps import Position
from wyps._events import fair_bag
from wyps._services.stack import ports

ROUNDS = 3
GAMES = 100
CONNECTIONS = 16


def planned(connection, players, random):
    """A new game's requests, to its end. With its seed, the client has nothing left to work out."""
    black, white = random.sample(players, 2)
    game = black.start_game(white, size=10, rated=True, clock={"initial": 3600})
    id, position, moves, requests = game["id"], Position.from_json(game["position"]), [], deque()
    (seed,) = connection.execute("SELECT seed FROM seeds WHERE game = %s", (id,)).fetchone()
    while not position.reason:
        move = max(random.choices(position.moves(4), k=3), key=lambda move: len(move.path))
        body = json.dumps({"move": move, "ply": len(moves)})
        requests.append(
            f"POST /api/v1/games/{id}/moves HTTP/1.1\r\nHost: wyps\r\n"
            f"Authorization: Bearer {(black, white)[len(moves) % 2].token}\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        moves.append(move)
        position = position.play(move)
        position = position.refill(
            fair_bag.draw(seed, id, moves, position.unseen, position.draws_due)
        )
    return requests


async def send_all(url, games, latest):
    """Each game has one request in flight at most, and then goes to the back of the line."""
    line, seconds = deque(map(deque, games)), []

    async def connection():
        reader, writer = await asyncio.open_connection("127.0.0.1", urlsplit(url).port)
        while line:
            game, began = line.popleft(), time.perf_counter()
            writer.write(game.popleft())
            head = await reader.readuntil(b"\r\n\r\n")
            body = await reader.readexactly(int(head.split(b"Content-Length: ")[1].split()[0]))
            assert head.startswith(b"HTTP/1.1 201"), body
            latest.append((time.perf_counter(), body))
            seconds.append(time.perf_counter() - began)
            if game:
                line.append(game)
        writer.close()

    began = time.perf_counter()
    await asyncio.gather(*(connection() for _ in range(CONNECTIONS)))
    return len(seconds) / (time.perf_counter() - began), seconds


def sample_lag(stack, latest, lags, done):
    """From a move's answer until the projection shows it."""
    with stack.connect() as connection:
        while not done.wait(0.05):
            if latest:
                answered, body = latest.pop()
                receipt = json.loads(body)["receipt"]
                shows_it = "SELECT FROM games WHERE stream = %(stream)s AND version >= %(version)s"
                while not connection.execute(shows_it, receipt).rowcount:
                    time.sleep(0.01)
                lags.append(time.perf_counter() - answered)


def cpu_seconds(stack):
    used = {}
    for part in stack.status()["processes"]:
        parent = psutil.Process(part["pid"])
        family = [parent, *parent.children()]
        used[part.get("queue", part["role"])] = sum(sum(p.cpu_times()[:4]) for p in family)
    return used


def spread(seconds):
    cuts = quantiles(seconds, n=100, method="inclusive")
    return f"median {1000 * cuts[49]:.0f} ms, p99 {1000 * cuts[98]:.0f} ms"


def compare(stack, bare_url):
    random, players = Random(1), [Client(stack.url).sign_up() for _ in range(30)]
    ratios, bare_times, move_times, lags, cpu = [], [], [], [], {}
    stored = "SELECT pg_database_size(current_database())"
    size_before = stack.sql(stored)[0][0]
    for _ in range(ROUNDS):
        with stack.connect() as connection:
            games = [planned(connection, players, random) for _ in range(GAMES)]
        stack.settle()
        bare_rate, seconds = asyncio.run(send_all(bare_url, games, deque(maxlen=1)))
        bare_times += seconds
        latest, done, before = deque(maxlen=1), threading.Event(), cpu_seconds(stack)
        sampler = threading.Thread(target=sample_lag, args=(stack, latest, lags, done))
        sampler.start()
        try:
            rate, seconds = asyncio.run(send_all(stack.url, games, latest))
        finally:
            done.set()
        ended = time.perf_counter()
        stack.settle()
        print(
            f"{len(seconds)} moves: {rate:.0f} a second, against {bare_rate:.0f}; "
            f"the workers were done {time.perf_counter() - ended:.1f} s later",
            flush=True,
        )
        sampler.join()
        move_times += seconds
        ratios.append(rate / bare_rate)
        for part, used in cpu_seconds(stack).items():
            cpu[part] = cpu.get(part, 0) + used - before[part]
    print(f"ratio {median(ratios):.2f} (from {min(ratios):.2f} to {max(ratios):.2f})")
    print(f"a move: {spread(move_times)}; the bare route: {spread(bare_times)}")
    print(f"projection lag: {spread(lags)}")
    each = ", ".join(f"{part} {1000 * used / len(move_times):.2f}" for part, used in cpu.items())
    print(f"milliseconds of CPU a move: {each}")
    stack.sql("DROP TABLE bare")
    grown = (stack.sql(stored)[0][0] - size_before) / (ROUNDS * GAMES)
    print(f"a game: {len(move_times) / (ROUNDS * GAMES):.1f} moves, {grown / 1000:.1f} kB stored")


def main():
    with (
        tempfile.TemporaryDirectory() as scratch,
        Stack(Path(scratch, "data"), env={"WYPS_RATE_LIMITS": "off"}) as stack,
    ):
        stack.sql(
            "CREATE TABLE bare (game text, version int, move text, PRIMARY KEY (game, version))"
        )
        address = f"127.0.0.1:{ports.free_port(None)}"
        env = {"WYPS_DATABASE_URL": stack.database_url, "WYPS_REDIS_URL": stack.redis_url}
        command = ("-m", "tests.benchmarks.bare_route", address)
        with Service(stack.log, *command, program=sys.executable, env=env, cwd=ROOT) as bare:
            eventually(lambda: psutil.Process(bare.process.pid).children())
            compare(stack, f"http://{address}")
