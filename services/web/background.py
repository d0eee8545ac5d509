"""What a web process does besides answering requests, from when it serves until it stops."""

from wyps._services.audit import tree
from wyps._services.core import counters, outages, presence
from wyps._services.core.backend import Backend

CHECKPOINT_SECONDS = 10


def beat(backend: Backend) -> None:
    """Say that moves are being taken. Time with no heartbeat counts as an outage."""
    with backend.connection() as connection:
        outages.beat(connection)


def sign_checkpoint(backend: Backend) -> None:
    """The web server signs, since no worker holds a key."""
    with backend.connection() as connection:
        tree.bring_up_to_date(connection, backend.settings.data)


def evict_frozen_processes(backend: Backend) -> None:
    with backend.connection() as connection:
        presence.evict_frozen(connection)


def save_counters(backend: Backend) -> None:
    with backend.connection() as connection:
        counters.save(connection)
