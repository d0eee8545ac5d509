"""A tournament's name, directors and version, without the cost of naming its whole field."""

from wyps._events.connection import Connection
from wyps._services.competitions.tournaments.queries import heading
from wyps._services.core.projection import Document


def read(connection: Connection, id: str) -> Document:
    return dict(heading(connection, id))
