"""Filters from the visitor's address, which are refused in the API's own words."""

from typing import Any

from flask import request
from marshmallow import Schema

from wyps._services.core.refusals import NotFound
from wyps._services.web.http.reading import loaded


def asked(name: str) -> str | None:
    """A form sends an empty filter for "any"."""
    return request.args.get(name) or None


def checked(query: type[Schema], **filters: object) -> Any:
    """As a route with this `query` would get them. Those that are None are left out."""
    return loaded(query, {name: value for name, value in filters.items() if value is not None})


def asked_page(query: type[Schema], **filters: object) -> Any:
    """Likewise, with the page of the list that the address names."""
    return checked(query, after=request.args.get("after"), **filters)


def asked_id(name: str) -> str | None:
    """No id holds a slash. One that does could be mistaken for the name of a stream."""
    if "/" in (id := asked(name) or ""):
        raise NotFound(f"there is no such {name}")
    return id or None
