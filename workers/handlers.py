"""Which service does each kind of job."""

from collections.abc import Callable
from functools import partial

from wyps._services.competitions.leagues import commands as leagues
from wyps._services.competitions.series import commands as series
from wyps._services.competitions.tournaments import commands as tournaments
from wyps._services.competitions.tournaments.attendance import Watcher
from wyps._services.core.backend import Backend, Transaction
from wyps._services.core.job_kinds import JobKind, ping_kind
from wyps._services.games.notices import notify_players
from wyps._services.games.vacations import commands as vacations
from wyps._services.ladder import commands as ladder
from wyps._services.moderation import cheating
from wyps._services.notices import mail, smtp
from wyps._services.privacy import retention
from wyps._services.projections import commands as projections
from wyps._services.ratings import commands as ratings

Handler = Callable[[Transaction, str], None]


def ready_for(backend: Backend, queue: str, watcher: Watcher | None = None) -> dict[str, Handler]:
    """A queue's handlers, warmed up so that no job waits for an import or a compiler."""
    handlers: dict[JobKind, Handler] = {
        JobKind.PROJECT: projections.project,
        JobKind.REBUILD: projections.rebuild,
        JobKind.REBUILD_ONE: projections.rebuild_one,
        JobKind.RATE_GAME: ratings.rate_game,
        JobKind.CLEAR: retention.clear,
        JobKind.REPORT_RESULT: tournaments.report_result,
        JobKind.ADVANCE_TOURNAMENT: tournaments.advance,
        JobKind.ADVANCE_LEAGUE: leagues.advance,
        JobKind.ADVANCE_SERIES: series.advance,
        JobKind.COUNT_IN_SERIES: series.count_in_series,
        JobKind.PAIR_LADDER: ladder.pair,
        JobKind.SETTLE_SANCTION: cheating.settle,
        JobKind.NOTIFY_PLAYERS: notify_players,
        JobKind.WATCH_VACATION: vacations.watch,
        JobKind.MAIL_NOTICES: mail.send_notices,
        JobKind.MAIL_DIGEST: mail.send_digest,
        JobKind.MAIL_CONFIRMATION: partial(mail.send_code, backend, "confirm"),
        JobKind.MAIL_RESET: partial(mail.send_code, backend, "reset"),
    }
    if queue == JobKind.WATCH_CLOCK.queue:
        handlers[JobKind.WATCH_CLOCK] = (watcher or Watcher(backend)).watch_clock
    if queue == JobKind.REBUILD.queue:
        with backend.connection() as connection:
            projections.rebuild_if_reshaped(connection)
    if queue == JobKind.CLEAR.queue:
        backend.transact(retention.begin)
    if queue == JobKind.MAIL_NOTICES.queue:
        smtp.warn_if_exposed(backend.settings.mail_server)
    if queue == JobKind.PLAY_BOT.queue:
        # Only these workers pay for Numba.
        from wyps._workers import thinking

        handlers |= thinking.warmed_up(backend)
    return {work.kind: handler for work, handler in handlers.items() if work.queue == queue} | {
        ping_kind(queue): lambda transaction, stream: None
    }
