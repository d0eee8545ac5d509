"""A process's connections, and the transaction in which every change is made."""

from collections import Counter
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cached_property
from typing import Self, TypeVar

from psycopg.errors import DeadlockDetected

from events import jobs
from events.connection import Connection, now
from events.store import Conflict
from services.core import counters, logs
from services.core.broker import Broker
from services.core.database import Pool
from services.core.ids import new_id
from services.core.presence import SESSION_PREFIX
from services.core.refusals import NotNow
from services.core.settings import Settings
from services.core.work import USUAL, Work

Result = TypeVar("Result")

_MOST_TRIES = 50


class Transaction:
    def __init__(self, connection: Connection, settings: Settings) -> None:
        self.connection = connection
        self.settings = settings
        self.changes: dict[str, int] = {}
        self._unwritten: list[jobs.Request] = []
        self.wakes: Counter[str] = Counter()

    @cached_property
    def now(self) -> int:
        return now(self.connection)

    def ask(
        self,
        work: Work,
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
        jobs.enqueue(self.connection, self._unwritten, logs.request_id.get())
        self._unwritten.clear()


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
        tries = 0
        while True:
            try:
                with self.connection() as connection, connection.transaction():
                    transaction = Transaction(connection, self.settings)
                    result = change(transaction)
                    transaction.write_jobs()
            except (Conflict, DeadlockDetected) as error:
                counters.add("conflicts")
                tries += 1
                if tries == _MOST_TRIES:
                    raise NotNow("too many others are changing this at once: try again") from error
            else:
                self.broker.send_soon(transaction.wakes, transaction.changes)
                return result
