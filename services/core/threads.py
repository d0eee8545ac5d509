"""Long computations in the web server, whose one thread must go on serving the others."""

from collections.abc import Callable
from typing import TypeVar

import gevent.monkey

Result = TypeVar("Result")


def off_the_event_loop(work: Callable[[], Result]) -> Result:
    if not gevent.monkey.is_module_patched("socket"):
        return work()

    def outcome() -> list[Result] | Exception:
        # Returned, since the pool would print a mere refusal as a crash.
        try:
            return [work()]
        except Exception as error:
            return error

    done: list[Result] | Exception = gevent.get_hub().threadpool.apply(outcome)
    if isinstance(done, Exception):
        raise done
    return done[0]
