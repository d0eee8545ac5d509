"""Answers that are files to save."""

from collections.abc import Iterable
from typing import Any

from flask import Response

TEXT = "text/plain"
JSON = "application/json"
JSON_LINES = "application/x-ndjson"


def a_file(media_type: str) -> dict[int, Any]:
    """For a route's `responses`."""
    return {200: {"description": "The file.", "content": {media_type: {}}}}


def download(content: str | bytes | Iterable[bytes], media_type: str, name: str) -> Response:
    """`name` goes into a header as it is, so it must hold nothing that a user typed."""
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, mimetype=media_type, headers=headers)
