"""What a page offers to other sites and programs. It follows from the routes that exist."""

from dataclasses import dataclass
from functools import cache

from flask import current_app, request, url_for
from werkzeug.routing import Map

from wyps._services.web.http.context import site
from wyps._services.web.http.routes import API_ROOT

EMBED_ROOT = "/embed"


@dataclass(frozen=True)
class Offers:
    """Whole addresses. The feeds are those of the page's subject, such as `/clubs/ID`."""

    page: str
    embed: str | None
    calendar: str | None
    results: str | None

    @property
    def subscription(self) -> str | None:
        """The address that opens a calendar program."""
        return self.calendar and f"webcal://{self.calendar.partition('://')[2]}"

    def snippet(self) -> str:
        return (
            f'<iframe src="{self.embed}" title="Live from WYPS" width="100%" height="520"'
            ' style="border:0" loading="lazy"></iframe>'
        )


def is_embedded() -> bool:
    return request.path.startswith(f"{EMBED_ROOT}/")


def layout() -> str:
    return "embed/layout.html" if is_embedded() else "layout.html"


def offers() -> Offers:
    assert request.url_rule
    rule, rules = request.url_rule.rule, _rules(current_app.url_map)
    path = url_for(request.endpoint or "", **request.view_args or {})

    def of_subject(file: str) -> str | None:
        exists = f"{API_ROOT}{_subject(rule)}/{file}" in rules
        return f"{site()}{API_ROOT}{_subject(path)}/{file}" if exists else None

    embed = f"{site()}{EMBED_ROOT}{path}" if EMBED_ROOT + rule in rules else None
    return Offers(site() + path, embed, of_subject("calendar.ics"), of_subject("results.atom"))


def _subject(path: str) -> str:
    return "/".join(path.split("/")[:3])


@cache
def _rules(routes: Map) -> frozenset[str]:
    return frozenset(rule.rule for rule in routes.iter_rules())
