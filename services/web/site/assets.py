"""Scripts, styles and fonts, under an address that changes when any of them does."""

import gzip
import posixpath
import re
from functools import cache
from hashlib import sha256
from pathlib import Path

from flask import Blueprint, Response, abort, request

from wyps._services.web.http import cookies
from wyps._services.web.http.any_origin import for_any_origin
from wyps._services.web.limits.declared import UNLIMITED, limited

pages = Blueprint("assets", __name__)

_FOLDER = Path(__file__).with_name("assets")
_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_TYPES |= {".woff2": "font/woff2"}
_IMPORT = re.compile(r'^import (?:[^;]* from )?"(\.[^"]+)";', re.MULTILINE)
_MARGIN = re.compile(r"^ *(?://.*|/\*[\s\S]*?\*/)?", re.MULTILINE)
# In CSS. The space in `--name: ;` is its value.
_SPARE_SPACE = re.compile(r"(?<=[{;:,>]) (?![;)])| (?=[{}>])|(?<! );(?= ?})")
# In JavaScript. Strings stay whole, and so does a line from where a template or pattern may begin.
_SPACED_PUNCTUATION = re.compile(
    r"""("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[`/].*)| ?([=,;:{}()?<>&|]) ?"""
)
LIGHT_OR_DARK = re.compile(r"light-dark\((#\w+), (#\w+)\)")


@cache
def _files() -> dict[str, bytes]:
    return {
        path.relative_to(_FOLDER).as_posix(): path.read_bytes()
        for path in sorted(_FOLDER.rglob("*"))
        if path.suffix in _TYPES
    }


@cache
def _edition() -> str:
    return sha256(b"".join(_files().values())).hexdigest()[:8]


@cache
def served(name: str) -> bytes:
    """Without spare spaces and lines of comment, but with each line where it was."""
    if not name.endswith((".css", ".js")):
        return _files()[name]
    text = _MARGIN.sub(lambda margin: "\n" * margin[0].count("\n"), text_of(name))
    if name.endswith(".css"):
        # Safari before 17.5 has no light-dark(), so each becomes the switch that theme.css sets.
        text = LIGHT_OR_DARK.sub(r"var(--light,\1)var(--dark,\2)", text)
        text = _SPARE_SPACE.sub("", text)
    else:
        text = _SPACED_PUNCTUATION.sub(r"\1\2", text)
    return text.encode()


@cache
def _packed(name: str) -> bytes:
    return gzip.compress(served(name))


def text_of(name: str) -> str:
    return _files()[name].decode()


def address(name: str) -> str:
    return f"/assets/{_edition()}/{name}"


@cache
def imports_of(name: str) -> tuple[str, ...]:
    """Every module that this one needs, so that a page can ask for them all at once."""
    folder = posixpath.dirname(name)
    direct = [posixpath.normpath(f"{folder}/{path}") for path in _IMPORT.findall(text_of(name))]
    return tuple(dict.fromkeys([*direct, *(deep for near in direct for deep in imports_of(near))]))


@pages.get("/assets/<edition>/<path:name>")
@for_any_origin
@limited(UNLIMITED)
def serve(edition: str, name: str) -> Response:
    if name not in _files():
        abort(404)
    response = Response(served(name), mimetype=_TYPES[Path(name).suffix])
    # A page from before an upgrade gets today's file, but must not keep it under that address.
    is_current = edition == _edition()
    response.headers["Cache-Control"] = "max-age=31536000, immutable" if is_current else "no-cache"
    if not name.endswith(".woff2") and _may_pack(response):
        response.set_data(_packed(name))
    return response


def compressed_page(response: Response) -> Response:
    """No page holds a secret, so its compressed length can betray none."""
    if response.mimetype == "text/html" and not response.direct_passthrough:
        # Back shows a stored page without asking, even after its player has signed out.
        keeping = "no-store" if cookies.SESSION in request.cookies else "no-cache"
        response.headers.setdefault("Cache-Control", f"private, {keeping}")
        if response.content_length and _may_pack(response):
            response.set_data(gzip.compress(response.get_data(), 3))
    return response


def _may_pack(response: Response) -> bool:
    response.vary.add("Accept-Encoding")
    if may := bool(request.accept_encodings["gzip"]):
        response.content_encoding = "gzip"
    return may
