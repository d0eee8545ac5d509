"""Whether this server can take moves, and what else it lacks."""

from psycopg import Error as DatabaseError
from psycopg import OperationalError

from wyps._services.core import presence, rehearsal
from wyps._services.core.backend import Backend
from wyps._services.core.database import RefusesWrites
from wyps._services.core.job_kinds import QUEUES, JobKind


def missing_parts(backend: Backend) -> list[str]:
    """Moves are taken without any of these. If Postgres cannot store a move, this raises."""
    try:
        with backend.connection() as connection:
            rehearsal.try_to_store(connection)
            workers = presence.workers(connection)
    except OperationalError:
        raise
    except DatabaseError as error:
        raise RefusesWrites(str(error)) from error
    idle_by_design = () if backend.settings.mail_server else (JobKind.MAIL_NOTICES.queue,)
    missing = [f"{q} worker" for q in QUEUES if q not in workers and q not in idle_by_design]
    if not backend.broker.is_answering():
        missing.append("redis")
    return missing
