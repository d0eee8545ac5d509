"""A platform whose bots seem to be far behind."""

from contextlib import contextmanager


@contextmanager
def overloaded_bots(stack):
    """Workers pass over these turns, which still count as waiting."""
    stack.sql(
        "INSERT INTO jobs (kind, queue, stream, version, priority, due, leased_until)"
        " SELECT 'play-bot', 'bots', 'held/' || n, 0, 0, now_ms() - 6000, now_ms() + 600000"
        " FROM generate_series(1, 20) AS n"
    )
    try:
        yield
    finally:
        stack.sql("DELETE FROM jobs WHERE starts_with(stream, 'held/')")
