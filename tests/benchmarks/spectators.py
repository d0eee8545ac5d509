"""How long a move takes to reach 2,000 spectators of one game, against a single one."""

import asyncio
import resource
import tempfile
import time
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

import psutil

from tests.support.client import Client, legal_moves, ok
from tests.support.stack import Stack

MOVES = 10


async def watch(stack, ada, bob, crowd):
    game = ada.start_game(bob, size=13)

    async def seen(reader, version):
        await reader.readuntil(f"id: {version}\n".encode())
        await reader.readuntil(b"\n\n")
        return time.perf_counter()

    async def join():
        reader, writer = await asyncio.open_connection("127.0.0.1", urlsplit(stack.url).port)
        writer.write(f"GET /api/v1/games/{game['id']}/stream HTTP/1.1\r\nHost: w\r\n\r\n".encode())
        await seen(reader, game["version"])
        return reader, writer

    began = time.perf_counter()
    spectators = await asyncio.gather(*(join() for _ in range(crowd)))
    joining, slowest = time.perf_counter() - began, []
    for ply in range(MOVES):
        move = legal_moves(game)[0]
        waiting = asyncio.gather(*(seen(reader, game["version"] + 1) for reader, _ in spectators))
        await asyncio.sleep(0.2)
        began = time.perf_counter()
        game = ok(await asyncio.to_thread((ada, bob)[ply % 2].send, game, move), 201)
        slowest.append(max(await waiting) - began)
    ((connections,),) = stack.sql("SELECT count(*) FROM pg_stat_activity WHERE datname = 'wyps'")
    (web,) = psutil.Process(stack.pid("web")).children()
    print(
        f"{crowd} joined in {joining:.1f} s. From sending a move until the last had it: median "
        f"{1000 * median(slowest):.0f} ms, at most {1000 * max(slowest):.0f} ms. The platform held "
        f"{connections} database connections. Web process: {web.memory_info().rss >> 20} MiB."
    )
    for _, writer in spectators:
        writer.close()


def main():
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 4096) if most > 0 else 4096, most))
    with tempfile.TemporaryDirectory() as scratch, Stack(Path(scratch, "data")) as stack:
        ada, bob = (Client(stack.url).sign_up() for _ in range(2))
        for crowd in (1, 2000):
            asyncio.run(watch(stack, ada, bob, crowd))
