"""A platform in network namespaces, whose bot pools the benchmark starts and stops."""

from contextlib import suppress

import psutil
import psycopg

from tests.support.client import Client
from tests.support.network import HOSTS, Network, start_servers
from tests.support.stack import Service, eventually
from wyps._events.connection import now
from wyps._services.core import bot_capacity
from wyps._services.core.backend import Backend
from wyps._services.core.ids import new_id
from wyps._services.core.settings import Settings
from wyps._services.games import commands, decide


class Hosts:
    def __init__(self, cleanup, data):
        self._cleanup, self._data, self._network = cleanup, data, Network(cleanup)
        self.log = data / "log"
        cleanup.enter_context(self._network.on("servers"))
        self._env = start_servers(cleanup, data)
        database, redis = self._env["WYPS_DATABASE_URL"], self._env["WYPS_REDIS_URL"]
        self._env |= {"WYPS_BOT_SECONDS": "1", "WYPS_RATE_LIMITS": "off"}
        web = self._start("servers", "web", "--host", HOSTS["servers"], "--data", data)
        self.player = Client(web.first_line().split()[1]).sign_up()
        self._start("servers", "worker", "--queue", "projections", "--queue", "deadlines")
        self.connection = cleanup.enter_context(psycopg.connect(database, autocommit=True))
        self.backend = cleanup.enter_context(Backend(Settings(database, redis, data)))

    def _start(self, host, *command):
        with self._network.on(host):
            service = Service(self.log, *command, env=self._env, cwd=self._data)
        return self._cleanup.enter_context(service)

    def start_pool(self, host, most):
        """It waits only if the platform has no bot worker yet."""
        pool = self._start(host, "worker", "--queue", "bots", "--processes", f"1:{most}")
        eventually(self.workers, 240)
        return pool

    def workers(self):
        return bot_capacity.workers(self.connection)

    def now(self):
        return now(self.connection)

    def start_games(self, black, white, games, variant="standard", size=10):
        """With no challenge, so that none is refused. It gives their ids."""
        terms = decide.create(variant, size, black, white, rated=False, clock=None)
        ids = [new_id() for _ in range(games)]
        self.backend.transact(lambda t: [commands.create(t, id, terms) for id in ids])
        return ids

    def awaited(self):
        """The games in which a bot is to move."""
        rows = self.connection.execute("SELECT stream FROM jobs WHERE kind = 'play-bot'")
        return {stream.removeprefix("game/") for (stream,) in rows}

    def drop_turns(self):
        """Call it with the pools stopped."""
        self.connection.execute("DELETE FROM jobs WHERE kind = 'play-bot'")

    def replies_since(self, time):
        """For each bot's move: the seconds since the event before it, and its effort."""
        return self.connection.execute(
            """
            SELECT (time - before) / 1000::float, effort FROM (
                SELECT time, (body->>'effort')::int AS effort,
                    lag(time) OVER (PARTITION BY stream ORDER BY version) AS before
                FROM events, json_to_record(canonical::json) AS (time bigint, body json)
                WHERE starts_with(stream, 'game/')
            ) AS timed WHERE time > %s AND effort IS NOT NULL
            """,
            (time,),
        ).fetchall()


def workers_of(pool):
    return psutil.Process(pool.process.pid).children()


def megabytes(pools):
    """A shared page counts once."""
    total = 0
    for pool in pools:
        for process in (psutil.Process(pool.process.pid), *workers_of(pool)):
            with suppress(psutil.NoSuchProcess):
                total += process.memory_full_info().pss
    return total / 1e6
