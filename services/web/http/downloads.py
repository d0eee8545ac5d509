"""Answers that are files to save."""

from collections.abc import Callable, Iterable
from hashlib import sha256
from typing import Any

from flask import Response, request

TEXT = "text/plain"
JSON = "application/json"
JSON_LINES = "application/x-ndjson"
# For the `also` of a route that answers `unless_unchanged`.
UNCHANGED = {304: "It still has the ETag that `If-None-Match` names."}


def a_file(media_type: str) -> dict[int, Any]:
    """For a route's `responses`."""
    return {200: {"description": "The file.", "content": {media_type: {}}}}


def download(content: str | bytes | Iterable[bytes], media_type: str, name: str) -> Response:
    """`name` goes into a header as it is, so it must hold nothing that a user typed."""
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, mimetype=media_type, headers=headers)


def unless_unchanged(shown: object, write: Callable[[], bytes], media_type: str) -> Response:
    """304 if the caller has it already. The `repr` of `shown` must decide what is written."""
    tag = sha256(repr(shown).encode()).hexdigest()[:32]
    if request.if_none_match.contains_weak(tag):
        response = Response(status=304)
    else:
        response = Response(write(), mimetype=media_type)
    # Weak, since another version of a library may write the same in other bytes.
    response.set_etag(tag, weak=True)
    response.headers["Cache-Control"] = "no-cache"
    return response
