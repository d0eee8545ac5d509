"""What the pages of tournaments and leagues share."""

from flask import render_template

from wyps._services.competitions import consent
from wyps._services.competitions.summaries import Heading
from wyps._services.competitions.tournaments.terms import TIEBREAKS
from wyps._services.core.refusals import NotAllowed
from wyps._services.lexicons import queries as lexicons
from wyps._services.web.http.context import backend
from wyps._services.web.site import visitor

LISTED_ON_A_PAGE = 30


def form_for_new(kind: str) -> str:
    organiser = visitor.required()
    with backend().connection() as connection:
        consent.require_may_organise(connection, backend().settings, organiser.id)
        listed = lexicons.listed(connection)
    return render_template(f"{kind}/new.html", lexicons=listed, tiebreaks=TIEBREAKS)


def require_director(competition: Heading) -> None:
    visitor.required()
    if not visitor.may_direct(competition):
        raise NotAllowed("only a director of this competition can open that page")
