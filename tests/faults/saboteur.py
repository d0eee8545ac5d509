"""The faults, in an order that a seed fixes, and the safeguards that can be switched off."""

import signal
import threading
import time
from dataclasses import dataclass
from random import Random

import psycopg
from celery import Celery
from kombu.exceptions import KombuError
from redis import Redis, RedisError

from tests.faults import proxy, storage
from tests.support import signals
from tests.support.stack import eventually
from wyps._events import jobs
from wyps._services.core.broker import WAKE_TASK, celery_queue
from wyps._services.core.job_kinds import USUAL, JobKind
from wyps._services.stack import ports

QUEUES = ("projections", "deadlines", "pairings", "bots")
PARTS = ("worker", "web", "redis", "postgres")
DECK = [
    *((action, part) for action in ("kill", "freeze") for part in PARTS),
    ("kill", "worker"),
    ("freeze", "worker"),
    ("empty", "redis"),
    ("deliver twice", "tasks"),
]
# Each outlasts a player's clock, and comes alone.
LONG_OUTAGES = [
    ("fill", "disk"),
    ("make read-only", "postgres"),
    ("cut", "proxy"),
    ("silence", "proxy"),
]
_REPEATED = {
    "game": (
        JobKind.PROJECT,
        JobKind.WATCH_CLOCK,
        JobKind.PLAY_BOT,
        JobKind.NOTIFY_PLAYERS,
        JobKind.RATE_GAME,
        JobKind.REPORT_RESULT,
    ),
    "tournament": (JobKind.PROJECT, JobKind.ADVANCE_TOURNAMENT),
}

# Each is taken away in the database, so that the product needs no switch for it.
SAFEGUARDS = {
    "outage-credit": "CREATE TRIGGER forget BEFORE INSERT ON outages"
    " FOR EACH ROW EXECUTE FUNCTION skip_row()",
    "lease-expiry": "CREATE TRIGGER keep BEFORE UPDATE ON jobs"
    " FOR EACH ROW WHEN (NEW.lease IS NOT NULL) EXECUTE FUNCTION lease_for_ever()",
}


def switch_off(stack, safeguard):
    for name, body in (
        ("skip_row", "RETURN NULL"),
        ("lease_for_ever", "NEW.leased_until = 1e15; RETURN NEW"),
    ):
        stack.sql(
            f"CREATE FUNCTION {name}() RETURNS trigger AS 'BEGIN {body}; END' LANGUAGE plpgsql"
        )
    stack.sql(SAFEGUARDS[safeguard])


@dataclass(frozen=True)
class Fault:
    action: str
    part: str
    seconds: float = 0
    pause: float = 0

    @property
    def kind(self):
        return f"{self.action} {self.part.split()[0]}"


def schedule(seed, count, clock, long_outages=()):
    """Whole decks, shuffled. In the first and every tenth, one outage outlasts a player's clock.

    `long_outages` come before each such deck.
    """
    random, faults, decks = Random(seed), [], 0
    while len(faults) < count:
        is_long, decks = decks % 10 == 0, decks + 1
        faults += [Fault(*outage, clock + 3, 1) for outage in long_outages if is_long]
        long_one = ("freeze", random.choice(("web", "postgres"))) if is_long else None
        for action, part in random.sample(DECK, len(DECK)):
            seconds = clock + 1 if (action, part) == long_one else random.choice((0.3, 1, 1, 2.5))
            if part == "worker":
                # Six seconds outlast a lease.
                part, seconds = f"worker {random.choice(QUEUES)}", random.choice((1, 3, 6))
            faults.append(Fault(action, part, seconds, random.uniform(0.2, 1.6)))
    return faults[:count]


class Saboteur:
    def __init__(self, stack, disk=None):
        self._stack, self._disk = stack, disk
        self.problems = []
        self._thaws = {}
        self.last_over = 0.0

    def strike(self, fault):
        """It waits for its target to be there, so that every fault which is counted has landed."""
        act = getattr(self, f"_{fault.action.replace(' ', '_').replace('-', '_')}")

        def landed():
            try:
                return act(fault)
            except (RedisError, psycopg.OperationalError):
                time.sleep(0.2)
                return False

        eventually(landed, 120)
        lasts = fault.seconds if fault.action == "freeze" else 0
        self.last_over = max(self.last_over, time.monotonic() + lasts)
        time.sleep(fault.pause)

    def wait_for_thaws(self):
        for thaw in self._thaws.values():
            thaw.join()

    def _is_frozen(self, part):
        return part in self._thaws and self._thaws[part].is_alive()

    def _kill(self, fault):
        processes = [] if self._is_frozen(fault.part) else self._processes(fault.part)
        signals.send(processes, signal.SIGKILL)
        return processes

    def _freeze(self, fault):
        if self._is_frozen(fault.part) or not self._processes(fault.part):
            return False
        processes = signals.freeze(self._stack, fault.part)
        thaw = threading.Timer(fault.seconds, signals.send, (processes, signal.SIGCONT))
        self._thaws[fault.part] = thaw
        thaw.start()
        return processes

    def _processes(self, part):
        if not (found := signals.processes_of(self._stack, part)):
            time.sleep(0.1)
        return found

    def _fill(self, fault):
        return self._stop_storage(self._disk.full(), "the disk was full", fault.seconds)

    def _make_read_only(self, fault):
        return self._stop_storage(storage.read_only(self._stack), "it was read-only", fault.seconds)

    def _stop_storage(self, stoppage, when, seconds):
        self._await_calm()
        with stoppage:
            time.sleep(seconds)
            if self._stack.page("/readyz").status_code != 503:
                self.problems.append(f"/readyz did not say that nothing is stored when {when}")
            if self._stack.metric("wyps_moves_storable") != 0:
                self.problems.append(f"/metrics did not say that nothing is stored when {when}")
        return True

    def _cut(self, fault):
        return self._fail_proxy("cut", fault)

    def _silence(self, fault):
        return self._fail_proxy("freeze", fault)

    def _fail_proxy(self, how, fault):
        self._await_calm()
        self.problems += proxy.outage(self._stack, how, fault.seconds)
        return True

    def _await_calm(self):
        self.wait_for_thaws()
        eventually(lambda: ports.is_ready(self._stack.url), 120)

    def _empty(self, _):
        with Redis.from_url(self._stack.redis_url, socket_timeout=1) as redis:
            return redis.flushall()

    def _deliver_twice(self, _):
        """Jobs that are done come again, jobs that are running are handed out again, and so is
        each queue's message."""
        if self._is_frozen("postgres") or self._is_frozen("redis"):
            return False
        with psycopg.connect(self._stack.database_url, autocommit=True) as connection:
            connection.execute("SET lock_timeout = '1s'")
            recent = connection.execute(
                "(SELECT stream FROM games ORDER BY created DESC LIMIT 8) UNION ALL"
                " (SELECT stream FROM tournaments ORDER BY created DESC LIMIT 3)"
            )
            again = [
                jobs.Request(work.kind, work.queue, stream, 0, USUAL, 0)
                for (stream,) in recent.fetchall()
                for work in _REPEATED[stream.partition("/")[0]]
            ]
            jobs.enqueue(connection, again)
            connection.execute(
                "UPDATE jobs SET leased_until = 0 WHERE (kind, stream) IN (SELECT kind, stream"
                " FROM jobs WHERE lease IS NOT NULL FOR UPDATE SKIP LOCKED)"
            )
        with Celery(broker=self._stack.redis_url, set_as_current=False) as celery:
            celery.conf.broker_transport_options = {"max_retries": 0}
            try:
                for queue in 2 * QUEUES:
                    celery.send_task(WAKE_TASK, (queue,), queue=celery_queue(queue), retry=False)
            except KombuError:
                return False
        return True
