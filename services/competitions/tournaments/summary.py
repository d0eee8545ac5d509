"""A tournament's name, directors and version, without the cost of naming its whole field."""

from wyps._events.connection import Connection
from wyps._services.competitions.tournaments.projection import PROJECTION, named_summaries
from wyps._services.core.projection import Document


def read(connection: Connection, id: str) -> Document:
    (tournament,) = named_summaries(connection, [PROJECTION.read(connection, id)])
    fields = ("id", "version", "name", "director", "co_directors", "league")
    return {field: tournament[field] for field in fields}
