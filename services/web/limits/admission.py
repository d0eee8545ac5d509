"""Holding each request to its route's limits, before the route is reached."""

import math
import time
from collections import Counter
from collections.abc import Hashable
from contextlib import suppress
from typing import assert_never

from flask import Response, current_app, request
from psycopg import OperationalError
from werkzeug.exceptions import TooManyRequests

from wyps._services.core.refusals import NotSignedIn
from wyps._services.core.settings import Settings
from wyps._services.games import queries as games
from wyps._services.players import names
from wyps._services.web.http.context import backend, bearer_token, caller
from wyps._services.web.http.reading import json_object
from wyps._services.web.limits import addresses, guessing
from wyps._services.web.limits.declared import (
    REQUESTS,
    UNLIMITED,
    WRITES,
    Limit,
    OpenGames,
    OpenStreams,
    PasswordTries,
    PerAddress,
    PerToken,
    Unlimited,
    limits_of,
)
from wyps._services.web.limits.rates import Allowances, Rate

_ATTEMPT = "wyps.password_attempt"
_STREAM = "wyps.stream_from"


class Admission:
    def __init__(self, settings: Settings) -> None:
        self._proxies = settings.trusted_proxies
        self._are_on = settings.limit_factor is not None
        self._factor = settings.limit_factor or 1
        self._allowances: dict[Rate, Allowances] = {}
        self._streams: Counter[str] = Counter()
        self._stream_count = 0

    def admit(self) -> None:
        # Flask answers OPTIONS itself, and never reaches the view.
        endpoint = request.endpoint if request.method != "OPTIONS" else None
        own = limits_of(current_app.view_functions.get(endpoint or ""))
        if not self._are_on:
            limits: list[Limit] = [limit for limit in own if isinstance(limit, OpenStreams)]
        elif UNLIMITED in own:
            limits = []
        elif request.method in ("GET", "HEAD", "OPTIONS"):
            limits = [REQUESTS, *own]
        else:
            limits = [REQUESTS, WRITES, *own]
        if limits:
            forwarded = request.environ.get("HTTP_X_FORWARDED_FOR", "")
            address = addresses.client(request.remote_addr or "", forwarded, self._proxies)
            for limit in limits:
                self._hold_to(limit, address)

    def settle(self, response: Response) -> Response:
        if address := request.environ.get(_STREAM):
            response.call_on_close(lambda: self._end_stream(address))
        if (attempt := request.environ.get(_ATTEMPT)) and response.status_code not in (401, 403):
            with suppress(OperationalError), backend().connection() as connection:
                guessing.give_back(connection, attempt)
        return response

    def _hold_to(self, limit: Limit, address: str) -> None:
        match limit:
            case PerAddress():
                self._spend(limit.rate, address)
            case PerToken():
                with suppress(NotSignedIn):
                    self._spend(limit.rate, hash(bearer_token()))
            case OpenGames():
                self._admit_game(math.ceil(limit.most * self._factor))
            case OpenStreams():
                self._admit_stream(limit, address)
            case PasswordTries():
                self._count_password_try(limit, address)
            case Unlimited():
                pass
            case _:
                assert_never(limit)

    def _spend(self, rate: Rate, key: Hashable) -> None:
        if (allowances := self._allowances.get(rate)) is None:
            allowances = self._allowances[rate] = Allowances(rate.times(self._factor))
        allowances.spend(key, time.monotonic())

    def _admit_game(self, most: int) -> None:
        player = caller()
        with backend().connection() as connection:
            if games.count_unfinished_created_by(connection, player) >= most:
                raise TooManyRequests(
                    f"you have begun {most} games that are not over: finish or cancel one first",
                    retry_after=60,
                )

    def _admit_stream(self, limit: OpenStreams, address: str) -> None:
        if self._stream_count >= limit.in_all:
            raise TooManyRequests("this server has all the spectators it can hold", retry_after=10)
        if self._are_on and self._streams[address] >= limit.from_one_address * self._factor:
            raise TooManyRequests("too many streams are open from this address", retry_after=10)
        self._streams[address] += 1
        self._stream_count += 1
        request.environ[_STREAM] = address

    def _end_stream(self, address: str) -> None:
        self._stream_count -= 1
        self._streams[address] -= 1
        if not self._streams[address]:
            del self._streams[address]

    def _count_password_try(self, limit: PasswordTries, address: str) -> None:
        if account := _account_whose_password_is_tried(limit):
            attempt = guessing.try_of(account, address, self._factor)
            with backend().connection() as connection:
                guessing.count(connection, attempt)
            request.environ[_ATTEMPT] = attempt


def _account_whose_password_is_tried(limit: PasswordTries) -> str | None:
    if limit.signed_in:
        player = caller()
        return player if json_object(request).keys() & {"password", "current"} else None
    name = json_object(request).get("name")
    return f"name {names.key_of(name[:1000])}" if isinstance(name, str) else None
