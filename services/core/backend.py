"""A process's connections, and the transaction in which every change is made."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack
from typing import Self, TypeVar

from psycopg.errors import DeadlockDetected

from wyps._events import jobs, store
from wyps._events.connection import Connection
from wyps._events.event import Event
from wyps._events.store import Conflict
from wyps._services.core import counters, logs, outages
from wyps._services.core.broker import Broker
from wyps._services.core.database import Pool
from wyps._services.core.ids import new_id
from wyps._services.core.job_kinds import USUAL, JobKind
from wyps._services.core.presence import SESSION_PREFIX
from wyps._services.core.refusals import StateConflict
from wyps._services.core.settings import Settings

Result = TypeVar("Result")

_MOST_TRIES = 50
_COMMIT_MS = 50


class Overrun(Exception):
    """The change took longer than it had allowed itself, so it must be made again."""


class Transaction:
    """It begins in Postgres only at the first call of `begin`.

    Most changes, moves above all, read a little and add one event. Such a change stores its event
    and its jobs in a single statement, and so holds no lock from one round trip to the next.
    """

    def __init__(
        self, connection: Connection, settings: Settings, scope: ExitStack, overruns: int = 0
    ) -> None:
        self.settings = settings
        # How many earlier tries at this change missed their `commit_by`.
        self.overruns = overruns
        self._commit_by: int | None = None
        self.changes: dict[str, int] = {}
        self.wakes: Counter[str] = Counter()
        # By name and label. They are added to the counters only if it commits.
        self.counts: Counter[tuple[str, str]] = Counter()
        self._connection = connection
        self._scope = scope
        self._has_begun = False
        self._held_back: Event | None = None
        self._unwritten: list[jobs.Request] = []
        self.known_uptime: outages.Uptime | None = None

    def begin(self) -> Connection:
        """For writing or locking. The first call sends BEGIN, and any event that was held back."""
        if not self._has_begun:
            self._scope.enter_context(self._connection.transaction())
            self._has_begun, event, self._held_back = True, self._held_back, None
            if event:
                store.insert(self._connection, event)
        return self._connection

    @property
    def reader(self) -> Connection:
        """For reading now, without locks. It sees all that has been done, so it may `begin`."""
        return self.begin() if self._held_back else self._connection

    def store(self, events: Sequence[Event]) -> None:
        for event in events:
            self.changes[event.stream] = event.version
            if self._has_begun or self._held_back:
                store.insert(self.begin(), event)
            else:
                self._held_back = event

    @property
    def _uptime(self) -> outages.Uptime:
        self.known_uptime = self.known_uptime or outages.uptime(self._connection)
        return self.known_uptime

    @property
    def now(self) -> int:
        return self._uptime.now

    def refresh_time(self) -> None:
        """`now` stands still in a transaction, which is wrong after long work such as pairing."""
        self.known_uptime = None

    def commit_by(self, time: int) -> None:
        """Unless others can read the change by then, it is rolled back and made again."""
        self._commit_by = min(time, self._commit_by or time)

    def outage_between(self, since: int, until: int) -> int:
        """As `outages.between`, but with no query in the usual case that there was none."""
        if since >= until or self._uptime.covers(since, until):
            return 0
        return outages.between(self._connection, since, until)

    def enqueue(
        self,
        work: JobKind,
        stream: str,
        version: int = 0,
        *,
        due: int | None = None,
        priority: int = USUAL,
    ) -> None:
        self.request(
            jobs.Request(work.kind, work.queue, stream, version, priority, due or self.now)
        )

    def request(self, request: jobs.Request) -> None:
        self._unwritten.append(request)
        if request.due <= self.now:
            self.wakes[request.queue] += 1

    def write_jobs(self) -> None:
        """Done last, so that job rows, which workers also want, are locked only briefly."""
        requests, self._unwritten, cause = self._unwritten, [], logs.request_id.get()
        if requests:
            jobs.enqueue(self.begin(), requests, cause)

    def finish(self) -> None:
        if self._held_back:
            asking = jobs.enqueuing(self._unwritten, logs.request_id.get())
            store.insert(self._connection, self._held_back, along_with=asking)
        else:
            self.write_jobs()
        if self._commit_by and outages.uptime(self._connection).now + _COMMIT_MS > self._commit_by:
            raise Overrun


class Backend:
    def __init__(self, settings: Settings, connections: int = 4) -> None:
        self.settings = settings
        self.broker = Broker(settings.redis_url)
        self._pool = Pool(settings.database_url, connections, f"{SESSION_PREFIX}{new_id()}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.close()
        self.broker.close()

    def connection(self) -> AbstractContextManager[Connection]:
        """For reading: each statement is a transaction of its own."""
        return self._pool.connection()

    def transact(self, change: Callable[[Transaction], Result]) -> Result:
        """Run `change` and commit. If it loses a race for a stream, it decides again."""
        tries = overruns = 0
        while True:
            try:
                with self.connection() as connection, ExitStack() as scope:
                    transaction = Transaction(connection, self.settings, scope, overruns)
                    result = change(transaction)
                    transaction.finish()
            except Overrun:
                overruns += 1
            except (Conflict, DeadlockDetected) as error:
                counters.add("conflicts")
                tries += 1
                if tries == _MOST_TRIES:
                    raise StateConflict(
                        "too many others are changing this at once: try again"
                    ) from error
            else:
                for (name, label), amount in transaction.counts.items():
                    counters.add(name, label, amount)
                self.broker.send_soon(transaction.wakes, transaction.changes)
                return result
