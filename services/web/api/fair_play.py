"""Routes for evidence of help."""

from wyps._services.moderation.fair_play import report
from wyps._services.moderation.fair_play.scope import Wanted
from wyps._services.web.http.context import backend
from wyps._services.web.http.routes import Routes
from wyps._services.web.limits.declared import HEAVY_WRITES, QUESTIONS
from wyps._services.web.schemas.fair_play import FairPlayQuery, FairPlaySchema

route = Routes("fair-play", "Evidence of help, for moderators and directors.")

_NOT_THEIRS = {403: "The caller is no moderator, and directs no competition of this player's."}


@route(
    "POST /players/<name>/fair-play",
    FairPlaySchema,
    query=FairPlayQuery,
    signed_in=True,
    also=_NOT_THEIRS,
    limits=[HEAVY_WRITES],
)
def ask_for_fair_play_report(caller: str, name: str, query: Wanted) -> report.Report:
    """Have a player's latest games measured, when the workers have time."""
    return get_fair_play_report(caller, name, query)


@route(
    "GET /players/<name>/fair-play",
    FairPlaySchema,
    query=FairPlayQuery,
    signed_in=True,
    also=_NOT_THEIRS,
    limits=[QUESTIONS],
)
def get_fair_play_report(caller: str, name: str, query: Wanted) -> report.Report:
    """Read the report. A director's covers only the games of their own competitions.

    It is never out of date: after a further game it is pending until that has been measured.
    """
    return backend().transact(lambda transaction: report.on(transaction, caller, name, query))
