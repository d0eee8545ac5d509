"""How soon a pool's new worker takes a turn, and the memory that it adds."""

import time

from tests.benchmarks.pools.hosts import megabytes, workers_of
from tests.support.stack import eventually

MOST = 4


def new_workers(hosts, _):
    pool = hosts.start_pool("servers", MOST)
    print(f"a pool of one: {megabytes([pool]):.0f} MB")
    for wanted in range(2, MOST + 1):
        # With the others frozen, only a worker that does not exist yet can take the turn.
        others = workers_of(pool)
        try:
            for worker in others:
                worker.suspend()
            since = hosts.now()
            hosts.start_games("bot-club", "bot-casual", 2 * wanted - 1, size=7)
            eventually(lambda since=since: hosts.replies_since(since))
            print(f"worker {wanted}: its first move {hosts.now() - since} ms after the games began")
        finally:
            for worker in others:
                worker.resume()
        eventually(lambda: not hosts.awaited(), 120)
    hosts.start_games("bot-champion", "bot-master", MOST, "standard", 16)
    hosts.start_games("bot-champion", "bot-master", MOST, "modern", 13)
    own = total = 0
    for _ in range(20):
        time.sleep(0.4)
        own = max(own, *(worker.memory_full_info().uss / 1e6 for worker in workers_of(pool)))
        total = max(total, megabytes([pool]))
    print(f"a busy pool of {MOST}: at most {total:.0f} MB, and {own:.0f} MB private to one worker")
    pool.stop()
    hosts.drop_turns()
