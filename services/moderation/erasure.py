"""Striking an erased player's name out of what moderators keep. Their own rows are deleted."""

from collections.abc import Callable

from wyps._events.connection import Connection
from wyps._services.moderation import log, reports
from wyps._services.players import sanctions


def redact(connection: Connection, edit: Callable[[str], str], streams: list[str] | None) -> None:
    """In what concerns these games and competitions, or with None in everything."""
    pages = streams and [reports.page_of_stream(stream) for stream in streams]
    reports.redact(connection, edit, pages)
    log.redact(connection, edit, pages)


def reasons_about(connection: Connection, player: str) -> set[str]:
    """The hashes of the reasons for their sanctions, which events go on citing."""
    found = sanctions.of_player(connection, player)
    return {text for each in found for text in (each.reason, each.lifting_reason) if text}
