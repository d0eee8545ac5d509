"""Declaring a route once for several kinds of stream, such as tournaments, leagues and clubs."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from marshmallow import Schema

from wyps._services.core.streams import StreamKind
from wyps._services.web.http.routes import STATE_CONFLICT, Routes, View


class Mountable(ABC):
    answer: type[Schema]
    # A shared view's operation id is its name, with this kind's name for the word `competition`.
    # These are the exceptions, which releases have published.
    operation_ids: Mapping[str, str]

    @property
    @abstractmethod
    def streams(self) -> StreamKind[Any, Any]: ...

    def route(self, routes: Routes, address: str, **options: Any) -> Callable[[View], View]:
        """`address` is a method, and then what follows `/tournaments` or its like."""
        method, _, path = address.partition(" ")
        name, answer = self.streams.name, options.pop("answer", self.answer)

        def declare(view: View) -> View:
            usual = view.__name__.replace("competition", name)
            view.__name__ = self.operation_ids.get(view.__name__, usual)
            return routes(f"{method} /{name}s{path}", answer, **options)(view)

        return declare

    def writing(
        self, routes: Routes, address: str, body: type[Schema] | None = None, **options: Any
    ) -> Callable[[View], View]:
        """A route that changes one of them. `address` leaves out `/<id>` too."""
        method, _, path = address.partition(" ")
        options = {"body": body, "signed_in": True, "also": STATE_CONFLICT} | options
        return self.route(routes, f"{method} /<id>{path}", **options)


@dataclass(frozen=True)
class Mount(Mountable):
    """For a kind that is no competition."""

    kind: StreamKind[Any, Any]
    answer: type[Schema]
    operation_ids: Mapping[str, str]

    @property
    def streams(self) -> StreamKind[Any, Any]:
        return self.kind
