"""Redis, as the senders see it. It holds nothing that matters, so losing a message is no error."""

import json
import logging
import threading
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from celery import Celery
from redis import Redis, RedisError

from wyps._services.core.job_kinds import JobKind
from wyps._services.core.redis_address import celery_settings

WAKE_TASK = "wyps.wake"
# Each message is a JSON object: the latest version of each stream that has changed.
CHANGES_CHANNEL = "wyps.changes"

# A woken worker works until its queue is empty, so a few messages serve any number of jobs.
MOST_WAKES = 8

_PATIENCE = 0.25
_GATHERING_SECONDS = 0.05
_A_CROWD = 4
_PAUSE_AFTER_FAILURE = 1.0

log = logging.getLogger(__name__)


def celery_queue(queue: str) -> str:
    return f"wyps.{queue}"


class Broker:
    def __init__(self, url: str) -> None:
        timeouts = {"socket_timeout": _PATIENCE, "socket_connect_timeout": _PATIENCE}
        self._redis = Redis.from_url(url, **timeouts)
        # With Celery's default retries, a frozen Redis holds a sender for over 30 seconds.
        self._celery = Celery(set_as_current=False)
        self._celery.conf.update(
            **celery_settings(url),
            task_publish_retry=False,
            task_ignore_result=True,
            broker_transport_options={"max_retries": 0, **timeouts},
        )
        self._paused_until = 0.0
        self._wakes: Counter[str] = Counter()
        self._changes: dict[str, int] = {}
        self._outbox = threading.Lock()
        self._has_mail = threading.Event()
        self._is_closing = False
        # One for good, since Celery prepares itself anew, and slowly, in each thread.
        self._sender = threading.Thread(target=self._keep_sending, daemon=True)
        self._sender.start()

    def send_soon(self, wakes: Mapping[str, int], changes: Mapping[str, int]) -> None:
        """No request waits for Redis, and under load one message serves many of them."""
        if not (wakes or changes):
            return
        with self._outbox:
            self._wakes.update(wakes)
            self._changes.update(changes)
        self._has_mail.set()

    def _keep_sending(self) -> None:
        while self._has_mail.wait():
            self._has_mail.clear()
            is_last = self._is_closing
            with self._outbox:
                wakes, changes = self._wakes, self._changes
                self._wakes, self._changes = Counter(), {}
            self._announce(changes)
            for queue in sorted(wakes):
                # Bots think side by side. Elsewhere one worker is quickly through them all.
                self.top_up(queue, wakes[queue] if queue == JobKind.PLAY_BOT.queue else 1)
            if is_last:
                return
            # Under load, pause so that one message serves many changes. A lone move never waits.
            if wakes.total() > _A_CROWD or self._has_mail.is_set():
                time.sleep(_GATHERING_SECONDS)

    def top_up(self, queue: str, jobs: int) -> None:
        """Messages that nobody has taken yet count, so a stalled queue does not flood Redis."""
        if self._is_worth_trying():
            with self._forgiving():
                for _ in range(min(jobs, MOST_WAKES) - self.unread_wakes(queue)):
                    self._celery.send_task(WAKE_TASK, (queue,), queue=celery_queue(queue))

    def _announce(self, changes: Mapping[str, int]) -> None:
        if changes and self._is_worth_trying():
            with self._forgiving():
                self._redis.publish(CHANGES_CHANNEL, json.dumps(changes))

    def is_answering(self) -> bool:
        try:
            return bool(self._redis.ping())
        except (RedisError, OSError):
            return False

    def unread_wakes(self, queue: str) -> int:
        length = self._redis.llen(celery_queue(queue))
        assert isinstance(length, int)
        return length

    def close(self) -> None:
        self._is_closing = True
        self._has_mail.set()
        self._sender.join()
        self._celery.close()
        self._redis.close()

    def _is_worth_trying(self) -> bool:
        return time.monotonic() >= self._paused_until

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            # Of any kind, since the sender must outlive it.
            self._paused_until = time.monotonic() + _PAUSE_AFTER_FAILURE
            log.warning("Redis did not take a message, so the sweeper will: %s", error)
