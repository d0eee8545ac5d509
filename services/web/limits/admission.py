"""Holding each request to the limits, before its route is reached."""

import math
import time
from collections import Counter
from contextlib import suppress
from itertools import product

from flask import Flask, Request, Response, request
from psycopg import OperationalError
from werkzeug.exceptions import TooManyRequests

from wyps._services.core.refusals import NotSignedIn
from wyps._services.core.settings import Settings
from wyps._services.games import unfinished
from wyps._services.players import names
from wyps._services.web.http.context import backend, bearer_token, caller
from wyps._services.web.http.reading import json_object
from wyps._services.web.http.routes import API_ROOT
from wyps._services.web.limits import addresses, guessing
from wyps._services.web.limits.rates import Allowances, Rate

# An address may be a whole club, so its limits are wide, and the narrow ones are on each token.
REQUESTS = Rate("requests from this address", 10_000, 18_000)
ACCOUNTS = Rate("sign-ups and sign-ins from this address", 2_000, 120)
DOWNLOADS = Rate("large downloads from this address", 1_000, 120)
QUESTIONS = Rate("questions for the bots from this address", 1_000, 1_200)
WRITES = Rate("changes by this account", 1_000, 3_000)
HEAVY_WRITES = Rate("uploads, new events and analyses by this account", 200, 60)
MOST_OPEN_GAMES = 500
MOST_STREAMS_FROM_ONE_ADDRESS = 4_000
# Below the server's 10,000 connections, so that spectators cannot crowd out the players.
MOST_STREAMS = 8_000

_UNLIMITED = ("/assets/", "/healthz", "/readyz")
_ACCOUNT_ROUTES = {"/players", "/guests", "/tokens", "/claim", "/reset", "/reset-requests"}
_HEAVY_ROUTES = {
    "/tournaments",
    "/tournaments/<id>/roster",
    "/tournaments/<id>/roster/preview",
    "/tournaments/<id>/announcements",
    "/leagues",
    "/leagues/<id>/roster",
    "/leagues/<id>/roster/preview",
    "/leagues/<id>/announcements",
    "/analysis",
    "/games/<id>/review",
    "/me/email",
}
_DOWNLOAD_ROUTES = {
    "/tournaments/<id>/record",
    "/tournaments/<id>/export.<format>",
    "/leagues/<id>/seasons/<int:season>/record",
    "/players/<name>/history",
    "/lexicons/<id>/file",
    "/me/data",
}
_QUESTION_ROUTES = {"/analysis", "/games/<id>/legal-moves", "/problems/<id>/attempts"}
_ATTEMPT = "wyps.password_attempt"
_STREAM = "wyps.stream_from"


def install(app: Flask) -> None:
    settings: Settings = app.extensions["wyps"].backend.settings
    limits = _Limits(settings)
    app.before_request(limits.admit)
    app.after_request(limits.settle)


class _Limits:
    def __init__(self, settings: Settings) -> None:
        self._proxies = settings.trusted_proxies
        self._are_on = settings.limit_factor is not None
        self._factor = settings.limit_factor or 1
        self._requests, self._writes = self._allowances(REQUESTS), self._allowances(WRITES)
        self._heavy_writes = self._allowances(HEAVY_WRITES)
        # By whether the request only reads, and its route.
        self._by_route: dict[tuple[bool, str], Allowances] = {}
        for rate, ways, routes in (
            (ACCOUNTS, [False], _ACCOUNT_ROUTES),
            (DOWNLOADS, [True], _DOWNLOAD_ROUTES),
            (QUESTIONS, [True, False], _QUESTION_ROUTES),
        ):
            self._by_route |= dict.fromkeys(product(ways, routes), self._allowances(rate))
        self._streams: Counter[str] = Counter()
        self._stream_count = 0

    def admit(self) -> None:
        route = request.url_rule.rule.removeprefix(API_ROOT) if request.url_rule else ""
        if route.endswith("/stream"):
            self._admit_stream()
        if not self._are_on or route.startswith(_UNLIMITED):
            return
        address, now = self._address(), time.monotonic()
        self._requests.spend(address, now)
        is_reading = request.method in ("GET", "HEAD", "OPTIONS")
        if narrower := self._by_route.get((is_reading, route)):
            narrower.spend(address, now)
        if is_reading:
            return
        with suppress(NotSignedIn):
            token = hash(bearer_token())
            self._writes.spend(token, now)
            if route in _HEAVY_ROUTES:
                self._heavy_writes.spend(token, now)
        if route == "/games":
            self._admit_game()
        elif account := _account_whose_password_is_tried(request, route):
            attempt = guessing.try_of(account, address, self._factor)
            with backend().connection() as connection:
                guessing.count(connection, attempt)
            request.environ[_ATTEMPT] = attempt

    def settle(self, response: Response) -> Response:
        if address := request.environ.get(_STREAM):
            response.call_on_close(lambda: self._end_stream(address))
        if (attempt := request.environ.get(_ATTEMPT)) and response.status_code not in (401, 403):
            with suppress(OperationalError), backend().connection() as connection:
                guessing.give_back(connection, attempt)
        return response

    def _allowances(self, rate: Rate) -> Allowances:
        return Allowances(rate.times(self._factor))

    def _address(self) -> str:
        forwarded = request.environ.get("HTTP_X_FORWARDED_FOR", "")
        return addresses.client(request.remote_addr or "", forwarded, self._proxies)

    def _admit_game(self) -> None:
        player, most = caller(), math.ceil(MOST_OPEN_GAMES * self._factor)
        with backend().connection() as connection:
            if unfinished.created_by(connection, player) >= most:
                raise TooManyRequests(
                    f"you have begun {most} games that are not over: finish or cancel one first",
                    retry_after=60,
                )

    def _admit_stream(self) -> None:
        address = self._address()
        if self._stream_count >= MOST_STREAMS:
            raise TooManyRequests("this server has all the spectators it can hold", retry_after=10)
        if self._are_on and self._streams[address] >= MOST_STREAMS_FROM_ONE_ADDRESS * self._factor:
            raise TooManyRequests("too many streams are open from this address", retry_after=10)
        self._streams[address] += 1
        self._stream_count += 1
        request.environ[_STREAM] = address

    def _end_stream(self, address: str) -> None:
        self._stream_count -= 1
        self._streams[address] -= 1
        if not self._streams[address]:
            del self._streams[address]


def _account_whose_password_is_tried(request: Request, route: str) -> str | None:
    if route == "/tokens":
        name = json_object(request).get("name")
        return f"name {names.key_of(name[:1000])}" if isinstance(name, str) else None
    if route == "/me" or route.startswith("/me/"):
        player = caller()
        return player if any("password" in field for field in json_object(request)) else None
    return None
