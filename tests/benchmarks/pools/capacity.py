"""The people whom one core serves: a turn's measured cost, in a simulated line."""

import heapq
import time
from bisect import bisect
from functools import partial
from random import Random

from tests.benchmarks.pools.hosts import workers_of
from tests.benchmarks.pools.people import PAUSE_SECONDS, p95, pause
from wyps import think
from wyps._engine.bots.levels import LEVELS
from wyps._services.bots.commands import seconds_under_load
from wyps._services.games import commands, queries
from wyps._services.players import commands as accounts

GAMES, MOVES = 16, 160
LONGEST_WAIT, SIMULATED_TURNS = 2, 20_000


def cost_of_a_turn(hosts, level):
    """A worker's processor seconds, with a line that holds it to the level's least effort.

    The opponent plays as `club` does, and a game that ends is replaced.
    """
    pool, person = (
        hosts.start_pool("servers", 1),
        accounts.register(hosts.connection, f"{level} fan"),
    )
    (worker,) = workers_of(pool)
    since, before, ids, moves = hosts.now(), sum(worker.cpu_times()[:2]), set(), 0
    while moves < MOVES:
        if len(ids) < GAMES:
            ids.update(hosts.start_games(f"bot-{level}", person, GAMES - len(ids)))
        time.sleep(0.05)
        for id in ids - hosts.awaited():
            game = queries.current(hosts.connection, id)
            if game.is_over:
                ids.remove(id)
            else:
                move = think(game.position, "club").move
                hosts.backend.transact(
                    partial(commands.play, id=id, player=person, text=move, ply=game.ply)
                )
                moves += 1
    seconds, turns = sum(worker.cpu_times()[:2]) - before, len(hosts.replies_since(since))
    pool.stop()
    hosts.drop_turns()
    return seconds / turns


def p95_wait(level, cost, people):
    """Costs vary exponentially, which is more than they do. The champion uses any time to spare."""
    random, free_at, waits = Random(1), 0, []
    coming, line = sorted(random.uniform(0, PAUSE_SECONDS) for _ in range(people)), []
    while len(waits) < SIMULATED_TURNS:
        start = free_at if line else max(free_at, coming[0])
        while coming and coming[0] <= start:
            line.append(heapq.heappop(coming))
        asked = line.pop(0)
        allowed = seconds_under_load(1, len(line), 1, start - asked)
        spare = 0 if LEVELS[level].positions else allowed
        free_at = start + max(spare, random.expovariate(1 / cost))
        waits.append(free_at - asked)
        heapq.heappush(coming, free_at + pause(random))
    return p95(waits)


def people_by_level(hosts, _):
    print("level     ms a turn  people")
    for level in LEVELS:
        cost = cost_of_a_turn(hosts, level)

        def wait(people, level=level, cost=cost):
            return p95_wait(level, cost, people)

        people = bisect(range(1, 10_000), LONGEST_WAIT, key=wait)
        print(f"{level:9} {1000 * cost:9.1f} {people:7}", flush=True)
