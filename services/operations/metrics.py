"""The platform's figures, for Prometheus. They come from Postgres, so every server has the same."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import accumulate
from typing import get_args

from prometheus_client import Metric
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.registry import Collector
from psycopg import Error as DatabaseError
from psycopg import OperationalError

from wyps._events import jobs, unsigned_heads
from wyps._events.connection import Connection
from wyps._services.core import bot_capacity, counters, outages, presence
from wyps._services.core.backend import Backend
from wyps._services.core.job_kinds import QUEUES, JobKind
from wyps._services.notices.smtp import Outcome

_BOUNDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0)
_BUCKETS = (*map(str, _BOUNDS), "+Inf")
_KINDS = [work.kind for work in JobKind]


def count_request(status: int, seconds: float) -> None:
    counters.add("requests", str(status))
    counters.add("requests by time", _BUCKETS[bisect_left(_BOUNDS, seconds)])
    counters.add("request microseconds", amount=round(seconds * 1e6))


class Platform(Collector):
    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    def collect(self) -> Iterator[Metric]:
        stored: list[Metric] = []
        try:
            with self._backend.connection() as connection:
                # The figures can be read from a database that takes no writes.
                with suppress(DatabaseError):
                    counters.save(connection)
                for part in (_work, _requests, _bots, _mail, _log):
                    stored += part(connection)
        except OperationalError:
            stored = []
        yield GaugeMetricFamily("wyps_postgres_up", "Whether Postgres answers.", bool(stored))
        meaning = "Whether this server can store a move. While it cannot, no clock runs."
        can_store = bool(stored) and not outages.is_blocked()
        yield GaugeMetricFamily("wyps_moves_storable", meaning, can_store)
        redis_answers = self._backend.broker.is_answering()
        yield GaugeMetricFamily("wyps_redis_up", "Whether Redis answers.", redis_answers)
        yield from stored


def _family(
    name: str, meaning: str, label: str, values: Mapping[str, float], always: Iterable[str] = ()
) -> Metric:
    """`always` are shown from zero, since Prometheus sees no rise in a series that is new."""
    kind = CounterMetricFamily if name.endswith("_total") else GaugeMetricFamily
    family = kind(f"wyps_{name}", meaning, labels=[label])
    for key in sorted({*values, *always}):
        family.add_metric([key], values.get(key, 0))
    return family


def _work(connection: Connection) -> Iterator[Metric]:
    depths = jobs.depths(connection).items()
    by_queue: dict[tuple[str, str], Mapping[str, float]] = {
        ("queue_depth", "Jobs that are due and not done."): {q: d.due for q, d in depths},
        ("oldest_job_age_seconds", "How long the oldest of them has been due."): {
            q: d.oldest_ms / 1000 for q, d in depths
        },
        ("failing_jobs", "Jobs whose last try failed."): {q: d.failing for q, d in depths},
        ("workers", "Workers that have reported in the last ten seconds."): presence.workers(
            connection
        ),
    }
    for (name, meaning), values in by_queue.items():
        yield _family(name, meaning, "queue", values, QUEUES)
    done, failed = (counters.totals(connection, name) for name in ("jobs done", "jobs failed"))
    yield _family("jobs_done_total", "Jobs completed.", "kind", done, _KINDS)
    yield _family("job_failures_total", "Tries that failed.", "kind", failed, _KINDS)


def _requests(connection: Connection) -> Iterator[Metric]:
    by_status = counters.totals(connection, "requests")
    yield _family("requests_total", "Requests answered.", "status", by_status, ("500", "503"))
    by_time = counters.totals(connection, "requests by time")
    yield HistogramMetricFamily(
        "wyps_request_duration_seconds",
        "Time until an answer begins.",
        buckets=list(zip(_BUCKETS, accumulate(by_time.get(b, 0) for b in _BUCKETS), strict=True)),
        sum_value=sum(counters.totals(connection, "request microseconds").values()) / 1e6,
    )


def _bots(connection: Connection) -> Iterator[Metric]:
    moves, milliseconds, fallbacks = (
        counters.totals(connection, f"bot {name}")
        for name in ("moves", "milliseconds", "fallbacks")
    )
    seconds = {level: total / 1000 for level, total in milliseconds.items()}
    yield _family("bot_moves_total", "Moves by house bots.", "level", moves)
    yield _family("bot_thinking_seconds_total", "Time that they thought.", "level", seconds)
    positions = counters.totals(connection, "bot positions")
    yield _family("bot_positions_total", "Positions that they valued.", "level", positions)
    yield GaugeMetricFamily(
        "wyps_bot_workers_wanted",
        "How many bot workers the work that is due calls for.",
        bot_capacity.workers_wanted(connection),
    )
    meaning = "Moves for which a bot fell back on a simpler way to choose."
    yield _family("bot_fallbacks_total", meaning, "level", fallbacks, moves)


def _mail(connection: Connection) -> Iterator[Metric]:
    tries = counters.totals(connection, "mail")
    yield _family("mail_total", "Tries to send a message.", "outcome", tries, get_args(Outcome))


def _log(connection: Connection) -> Iterator[Metric]:
    yield CounterMetricFamily(
        "wyps_conflicts_total",
        "Changes that lost a race for a stream and were decided again.",
        sum(counters.totals(connection, "conflicts").values()),
    )
    unsigned = unsigned_heads.count(connection)
    yield GaugeMetricFamily("wyps_unsigned_events", "Events in no checkpoint yet.", unsigned)
    yield CounterMetricFamily(
        "wyps_outage_seconds_total",
        "Time that was charged to no clock.",
        outages.total(connection) / 1000,
    )
