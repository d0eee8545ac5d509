"""Questions that need the kernels. A web server leaves one in Postgres for a bot worker."""

import json
import time
from hashlib import sha256
from typing import Any, Literal

from psycopg.types.json import Json

from wyps._engine.position import Position, state_of
from wyps._services.core import bot_capacity
from wyps._services.core.backend import Backend, Transaction
from wyps._services.core.job_kinds import JobKind
from wyps._services.core.projection import Document
from wyps._services.core.refusals import Busy

Kind = Literal["moves", "analysis", "defence"]

KEPT_MS = 120_000
PATIENCE_SECONDS = 10


def ask(backend: Backend, kind: Kind, position: Position, **more: Any) -> Document:
    """Waits for the answer, holding no connection. Those who ask the same thing share it."""
    question = {
        "kind": kind,
        "position": position.to_json(),
        # A position names only an older version, and an answer may outlast an upgrade.
        "rules": position.rules,
        "lexicon": state_of(position).lexicon.digest,
        **more,
    }
    id = sha256(json.dumps(question).encode()).hexdigest()

    def leave(transaction: Transaction) -> None:
        found = transaction.begin().execute(
            "INSERT INTO questions (id, question) VALUES (%s, %s)"
            " ON CONFLICT (id) DO UPDATE SET asked = now_ms() RETURNING answer IS NULL",
            (id, Json(question)),
        )
        if found.fetchall() == [(True,)]:
            bot_capacity.require_room_for_a_question(transaction.begin())
            transaction.enqueue(JobKind.ANSWER, id, priority=bot_capacity.QUESTION_PRIORITY)

    backend.transact(leave)
    began = time.monotonic()
    while (waited := time.monotonic() - began) < PATIENCE_SECONDS:
        with backend.connection() as connection:
            row = connection.execute("SELECT answer FROM questions WHERE id = %s", (id,)).fetchone()
        if row and row[0] is not None:
            return dict(row[0])
        time.sleep(0.01 + waited / 10)
    raise Busy("the engine is busy: ask again in a moment", PATIENCE_SECONDS)
