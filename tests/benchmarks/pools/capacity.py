"""The people whom one core serves: a turn's measured cost, in a simulated line."""

import heapq
import time
from bisect import bisect
from random import Random

from tests.benchmarks.pools.hosts import workers_of
from tests.benchmarks.pools.people import PAUSE_SECONDS, p95, pause
from wyps._engine.bots.levels import LEVELS
from wyps._services.bots.commands import seconds_under_load

GAMES, LONGEST_WAIT, SIMULATED_TURNS = 20, 2, 20_000


def cost_of_a_turn(hosts, level):
    """A worker's processor seconds, with a line that holds it to the level's least effort."""
    pool = hosts.start_pool("servers", 1)
    (worker,) = workers_of(pool)
    since, before = hosts.now(), sum(worker.cpu_times()[:2])
    hosts.queue_games(level, GAMES)
    while len(hosts.awaited()) > GAMES // 2:
        time.sleep(0.2)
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
        spare = 0 if LEVELS[level].positions else seconds_under_load(1, len(line), 1)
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
