"""What the server tells an auditor on request: a player's records, and its own check of a game."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import cast

from wyps._events.connection import Connection
from wyps._events.store import BrokenChain
from wyps._services.audit import games, records, wording
from wyps._services.audit.findings import Fault
from wyps._services.core import keys
from wyps._services.core.backend import Backend
from wyps._services.core.paging import Page
from wyps._services.core.projection import Document
from wyps._services.games import past
from wyps._services.games.queries import GameFilter, GameView, HistoryFilter, search
from wyps._services.players import queries as players

_GAMES_AT_A_TIME = 50


@dataclass(frozen=True)
class Verification:
    verified: bool
    fault: str | None
    established: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)


def verification(connection: Connection, id: str) -> Verification:
    try:
        steps = games.judged(step.event for step in past.steps_of(connection, id))
    except (Fault, BrokenChain) as fault:
        return Verification(False, str(fault))
    names = players.names_of(connection, (steps[-1].after.black, steps[-1].after.white))
    report = wording.report_on(steps, {}, wording.Voice(names, {}), None)
    return Verification(True, None, report.established, report.unchecked)


def history(backend: Backend, name: str, asked: HistoryFilter) -> Iterator[list[Document]]:
    """Signed records in batches, newest first. A bad filter is refused before the first."""
    filter = cast(GameFilter, {**asked, "player": name, "limit": _GAMES_AT_A_TIME})
    with backend.connection() as connection:
        return _batches(backend, filter, search(connection, filter))


def _batches(
    backend: Backend, filter: GameFilter, page: Page[GameView]
) -> Iterator[list[Document]]:
    signer = keys.signer_in(backend.settings.data)
    while page.items:
        # No connection is held while a slow reader reads.
        with backend.connection() as connection:
            signed = [records.of_game(connection, game["id"], signer) for game in page.items]
            page = (
                search(connection, {**filter, "after": page.next}) if page.next else Page([], None)
            )
        yield signed
