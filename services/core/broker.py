"""Redis, as the senders see it. It holds nothing that matters, so losing a message is no error."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager

from celery import Celery
from kombu.exceptions import KombuError
from redis import Redis, RedisError

WAKE_TASK = "wyps.wake"
CHANGES_CHANNEL = "wyps.changes"

_PATIENCE = 0.25
_PAUSE_AFTER_FAILURE = 1.0

log = logging.getLogger(__name__)


def celery_queue(queue: str) -> str:
    return f"wyps.{queue}"


class Broker:
    def __init__(self, url: str) -> None:
        timeouts = {"socket_timeout": _PATIENCE, "socket_connect_timeout": _PATIENCE}
        self._redis = Redis.from_url(url, **timeouts)
        # With Celery's default retries, a frozen Redis holds a sender for over 30 seconds.
        self._celery = Celery(broker=url, set_as_current=False)
        self._celery.conf.update(
            task_publish_retry=False,
            task_ignore_result=True,
            broker_transport_options={"max_retries": 0, **timeouts},
        )
        self._paused_until = 0.0

    def wake(self, queue: str) -> None:
        if self._is_worth_trying():
            with self._forgiving():
                self._celery.send_task(WAKE_TASK, (queue,), queue=celery_queue(queue))

    def announce(self, stream: str, version: int) -> None:
        if self._is_worth_trying():
            with self._forgiving():
                self._redis.publish(CHANGES_CHANNEL, f"{stream} {version}")

    def unread_wakes(self, queue: str) -> int:
        length = self._redis.llen(celery_queue(queue))
        assert isinstance(length, int)
        return length

    def close(self) -> None:
        self._celery.close()
        self._redis.close()

    def _is_worth_trying(self) -> bool:
        return time.monotonic() >= self._paused_until

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        try:
            yield
        except (KombuError, RedisError, OSError) as error:
            self._paused_until = time.monotonic() + _PAUSE_AFTER_FAILURE
            log.warning("Redis did not take a message, so the sweeper will: %s", error)
