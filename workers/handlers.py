"""Which service does each kind of job."""

from collections.abc import Callable
from functools import partial

from services.core.backend import Backend, Transaction
from services.core.work import Work, ping_kind
from services.games import commands as games
from services.leagues import commands as leagues
from services.notices import mail
from services.notices.games import notify_players
from services.projections import commands as projections
from services.ratings import commands as ratings
from services.tournaments import commands as tournaments
from services.vacations import commands as vacations

Handler = Callable[[Transaction, str], None]


def ready_for(backend: Backend, queue: str) -> dict[str, Handler]:
    """A queue's handlers, warmed up so that no job waits for an import or a compiler."""
    handlers: dict[Work, Handler] = {
        Work.PROJECT: projections.project,
        Work.REBUILD: projections.rebuild,
        Work.REBUILD_ONE: projections.rebuild_one,
        Work.RATE_GAME: ratings.rate_game,
        Work.WATCH_CLOCK: games.watch_clock,
        Work.REPORT_RESULT: tournaments.report_result,
        Work.ADVANCE_TOURNAMENT: tournaments.advance,
        Work.ADVANCE_LEAGUE: leagues.advance,
        Work.NOTIFY_PLAYERS: notify_players,
        Work.WATCH_VACATION: vacations.watch,
        Work.MAIL_NOTICES: mail.send_notices,
        Work.MAIL_DIGEST: mail.send_digest,
        Work.MAIL_CONFIRMATION: partial(mail.send_code, backend, "confirm"),
        Work.MAIL_RESET: partial(mail.send_code, backend, "reset"),
    }
    if queue == Work.PLAY_BOT.queue:
        # Only these workers pay for Numba.
        from workers import thinking

        handlers |= thinking.warmed_up(backend)
    return {work.kind: handler for work, handler in handlers.items() if work.queue == queue} | {
        ping_kind(queue): lambda transaction, stream: None
    }
