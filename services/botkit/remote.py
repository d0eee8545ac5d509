"""A server's API, as a bot's account uses it."""

import http.client
import json
import urllib.error
import urllib.request
from collections.abc import Iterator
from typing import Any

from wyps._services.core.projection import Document

# The stream speaks every five seconds, so a longer silence is a dead connection.
_SILENCE_SECONDS = 20


class Unreachable(Exception):
    """The same request may work later."""


class Refused(Exception):
    def __init__(self, status: int, detail: str) -> None:
        super().__init__(detail)
        self.status = status


class Remote:
    def __init__(self, url: str, token: str) -> None:
        self._root = f"{url.removesuffix('/api/v1')}/api/v1"
        self._token = token

    def call(self, method: str, path: str, body: Document | None = None) -> Document:
        with self._open(method, path, body) as response:
            if response.status == http.HTTPStatus.NO_CONTENT:
                return {}
            try:
                return dict(json.load(response))
            except (OSError, http.client.HTTPException) as error:
                raise Unreachable(str(error)) from error
            except (ValueError, TypeError) as error:
                raise Refused(response.status, "the answer is not that of a WYPS server") from error

    def events(self) -> Iterator[tuple[str, Document]]:
        """`connected`, and then each event's name and game, until the connection is lost."""
        with self._open("GET", "/me/stream", None) as response:
            yield "connected", {}
            name = ""
            try:
                for line in response:
                    field, _, value = line.decode().rstrip("\r\n").partition(": ")
                    if field == "event":
                        name = value
                    elif field == "data":
                        yield name, json.loads(value)
            except (OSError, ValueError, http.client.HTTPException) as error:
                raise Unreachable(str(error)) from error
        raise Unreachable("the server closed the stream")

    def _open(self, method: str, path: str, body: Document | None) -> Any:
        data = None if method == "GET" else json.dumps(body or {}).encode()
        headers = {"Content-Type": "application/json"} if data else {}
        request = urllib.request.Request(self._root + path, data, headers, method=method)
        # The token must not follow a redirect to another host.
        request.add_unredirected_header("Authorization", f"Bearer {self._token}")
        try:
            return urllib.request.urlopen(request, timeout=_SILENCE_SECONDS)
        except urllib.error.HTTPError as error:
            with error:
                detail = _detail(error)
            if error.code >= 500 or error.code == http.HTTPStatus.TOO_MANY_REQUESTS:
                raise Unreachable(detail) from error
            raise Refused(error.code, detail) from error
        except (OSError, http.client.HTTPException) as error:
            raise Unreachable(str(getattr(error, "reason", error))) from error


def _detail(error: urllib.error.HTTPError) -> str:
    try:
        return str(json.load(error)["detail"])
    except (OSError, ValueError, KeyError, TypeError, http.client.HTTPException):
        return f"{error.code} {error.reason}"
