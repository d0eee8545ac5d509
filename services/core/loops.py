"""The one way to run something again and again in the background."""

import logging
import threading
import time
from collections.abc import Callable

log = logging.getLogger(__name__)


def repeat(
    name: str,
    seconds: float,
    action: Callable[[], object],
    until: Callable[[], bool] = lambda: False,
) -> threading.Thread:
    """Do `action` now, and again after each pause. Of a run of failures only the first is logged.

    In a web process gevent makes the thread a greenlet.
    """

    def loop() -> None:
        is_failing = False
        while not until():
            try:
                action()
                is_failing = False
            except Exception as error:
                if not is_failing:
                    log.warning("%s failed, and will be tried until it works: %s", name, error)
                is_failing = True
            time.sleep(seconds)

    thread = threading.Thread(target=loop, name=name, daemon=True)
    thread.start()
    return thread
