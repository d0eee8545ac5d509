"""The pictures in the previews of links."""

from functools import lru_cache

import msgspec
from flask import Blueprint, Response

from wyps._engine.board import COLOURS
from wyps._services.core.threads import off_the_event_loop
from wyps._services.games import queries as games
from wyps._services.web.http.any_origin import for_any_origin
from wyps._services.web.http.context import backend
from wyps._services.web.http.downloads import unless_unchanged
from wyps._services.web.limits.declared import PICTURES, limited
from wyps._services.web.site import pictures

pages = Blueprint("pictures", __name__)

_EMBLEM = {
    "black": {"a4": "W", "b4": "Y", "c4": "P", "d4": "S"},
    "white": {"b6": "W", "c6": "O", "d6": "R", "e6": "D"},
}


@pages.get("/preview.png")
@for_any_origin
def emblem() -> Response:
    return _answer(7, _EMBLEM)


@pages.get("/games/<id>/board.png")
@for_any_origin
@limited(PICTURES)
def board(id: str) -> Response:
    with backend().connection() as connection:
        position = games.read(connection, id)["position"]
    return _answer(position["size"], {colour: position[colour] for colour in COLOURS})


def _answer(size: int, stones: dict[str, dict[str, str]]) -> Response:
    shown = size, msgspec.json.encode(stones)
    return unless_unchanged(shown, lambda: _drawn(*shown), "image/png")


@lru_cache(maxsize=64)
def _drawn(size: int, stones: bytes) -> bytes:
    return off_the_event_loop(lambda: pictures.picture(size, msgspec.json.decode(stones)))
