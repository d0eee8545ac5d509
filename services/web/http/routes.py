"""Declaring a route once, for Flask and for the OpenAPI document."""

from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from typing import Any, TypeVar

from flask_smorest import Blueprint
from marshmallow import Schema

from wyps._services.web.http.any_origin import for_any_origin
from wyps._services.web.http.context import bearer_token, caller, calling_moderator
from wyps._services.web.http.fields import ErrorSchema
from wyps._services.web.http.reading import Parser
from wyps._services.web.limits.declared import Limit, limited

View = TypeVar("View", bound=Callable[..., Any])

API_ROOT = "/api/v1"
ERROR_TYPE = "application/problem+json"
_NEEDS_TOKEN: list[dict[str, list[str]]] = [{"token": []}]


class Routes:
    def __init__(self, name: str, description: str) -> None:
        self.blueprint = Blueprint(name, __name__, url_prefix=API_ROOT, description=description)
        self.blueprint.ARGUMENTS_PARSER = Parser()

    def __call__(
        self,
        route: str,
        answer: type[Schema] | None,
        *,
        status: int = 200,
        body: type[Schema] | None = None,
        query: type[Schema] | None = None,
        signed_in: bool = False,
        for_moderators: bool = False,
        with_token: bool = False,
        limits: Sequence[Limit] = (),
        also: Mapping[int, str] | None = None,
        **documented: Any,
    ) -> Callable[[View], View]:
        """The view gets `body`, `query` and, if `signed_in`, `caller` as keyword arguments.

        A view `for_moderators` gets a `caller` too, who is one.
        A view `with_token` gets the bare `token` instead, and must check it itself.
        `limits` are added to those of every route. `also` describes the other statuses that it
        answers with. A GET that needs no token is open to any origin, and sees no cookies.
        """
        method, path = route.split()
        blueprint = self.blueprint
        others: dict[int | str, str] = {"default": "Any other refusal."}
        if body or query:
            others[422] = "A field is missing or wrong."
        if "<" in path:
            others[404] = "There is no such thing."
        if for_moderators:
            others[403] = "The caller is no moderator."
        if signed_in or for_moderators or with_token:
            others[401] = "The token is missing, unknown or revoked."
            documented["security"] = _NEEDS_TOKEN
        others.update((also or {}).items())

        def declare(view: View) -> View:
            served = blueprint.response(status, answer)(view)
            for schema, location in ((body, "json"), (query, "query")):
                if schema:
                    served = blueprint.arguments(schema, location=location)(served)
            if signed_in or for_moderators:
                served = _given("caller", calling_moderator if for_moderators else caller, served)
            if with_token:
                served = _given("token", bearer_token, served)
            responses = {
                code: _response(code, text, answer) for code, text in others.items()
            } | documented.pop("responses", {})
            served = blueprint.doc(operationId=view.__name__, responses=responses, **documented)(
                served
            )
            if method == "GET" and "security" not in documented:
                served = for_any_origin(served)
            blueprint.route(path, methods=[method])(limited(*limits)(served))
            return view

        return declare


def _response(code: int | str, text: str, answer: type[Schema] | None) -> dict[str, Any]:
    if isinstance(code, int) and code < 400:
        content = {"content": {"application/json": {"schema": answer}}} if answer else {}
        return {"description": text, **content}
    return {"description": text, "content": {ERROR_TYPE: {"schema": ErrorSchema}}}


def _given(name: str, find: Callable[[], str], view: Callable[..., Any]) -> Callable[..., Any]:
    """It is found before the body is read, so a stranger gets 401 whatever they send."""

    @wraps(view)
    def served(**arguments: Any) -> Any:
        return view(**{name: find()}, **arguments)

    return served


IDEMPOTENCY_KEY = {
    "in": "header",
    "name": "Idempotency-Key",
    "schema": {"type": "string"},
    "description": "Any text. The same request with the same key creates nothing new.",
}

STATE_CONFLICT = {403: "This is not for the caller to do.", 409: "It is too early or too late."}
