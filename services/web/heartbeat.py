"""Saying that moves are being taken: from when a process serves until it begins to stop."""

import logging
import time
from collections.abc import Callable

from psycopg import Error as DatabaseError

from wyps._services.core import outages
from wyps._services.core.backend import Backend

log = logging.getLogger(__name__)


def beat_until(is_stopping: Callable[[], bool], backend: Backend) -> None:
    is_failing = False
    while not is_stopping():
        try:
            with backend.connection() as connection:
                outages.beat(connection)
            is_failing = False
        except DatabaseError as error:
            if not is_failing:
                log.warning("no heartbeat, so this time will count as an outage: %s", error)
            is_failing = True
        time.sleep(outages.BEAT_SECONDS)
