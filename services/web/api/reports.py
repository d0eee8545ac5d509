"""Routes for reporting to the moderators, and for their queue."""

from typing import Any, cast

from wyps._services.core.backend import Transaction
from wyps._services.core.paging import Page, PageFilter
from wyps._services.core.refusals import Invalid
from wyps._services.moderation import queue, reports, subjects
from wyps._services.moderation.queue import QueueFilter, Report
from wyps._services.players import queries as players
from wyps._services.web.http.context import backend
from wyps._services.web.http.fields import PageQuery, page_schema
from wyps._services.web.http.routes import Routes
from wyps._services.web.limits.declared import HEAVY_WRITES
from wyps._services.web.schemas import moderation as schemas

route = Routes("reports", "Reporting to the moderators, and their queue.")


@route(
    "POST /reports",
    schemas.ReportSchema,
    status=201,
    body=schemas.NewReportSchema,
    signed_in=True,
    also={409: "You have too many reports open."},
    limits=[HEAVY_WRITES],
)
def file_report(caller: str, body: dict[str, Any]) -> Report:
    """Report one player, game, tournament, league, series, club, message or announcement.

    Reporting it again while that is open changes only the reason.
    """

    def file(transaction: Transaction) -> Report:
        subject = subjects.find(transaction.begin(), caller, cast(subjects.Named, body))
        if subject.player == caller:
            raise Invalid("you cannot report yourself, or what is your own")
        id = reports.file(transaction, caller, subject, body["reason"])
        return queue.read(transaction.begin(), id)

    return backend().transact(file)


@route("GET /me/reports", page_schema(schemas.ReportSchema), query=PageQuery, signed_in=True)
def list_my_reports(caller: str, query: PageFilter) -> Page[Report]:
    """List your reports and appeals with their answers, newest first."""
    with backend().connection() as connection:
        return queue.filed_by(connection, caller, query)


@route(
    "GET /reports",
    page_schema(schemas.ReportSchema),
    query=schemas.ReportsQuery,
    for_moderators=True,
)
def list_reports(caller: str, query: QueueFilter) -> Page[Report]:
    """Read the queue, oldest first. Reports about you are left to the other moderators."""
    with backend().connection() as connection:
        wanted = cast(QueueFilter, players.with_ids(connection, query, "player"))
        return queue.for_moderator(connection, caller, wanted)


@route(
    "POST /reports/<int:number>/close",
    schemas.ReportSchema,
    body=schemas.AnswerSchema,
    for_moderators=True,
    also={409: "Another moderator has closed it."},
)
def close_report(caller: str, number: int, body: dict[str, Any]) -> Report:
    """Take a report off the queue. Its author gets a notice, and can read your answer."""

    def close(transaction: Transaction) -> Report:
        reports.close(transaction, caller, number, body["answer"])
        return queue.read(transaction.begin(), number)

    return backend().transact(close)
