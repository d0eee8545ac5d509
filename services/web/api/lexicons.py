"""Routes for word lists."""

from flask import Response
from marshmallow import Schema, fields

from wyps._engine.variants import VARIANTS
from wyps._services.core.projection import Document
from wyps._services.lexicons import queries
from wyps._services.web.http.context import backend
from wyps._services.web.http.downloads import TEXT, a_file, download
from wyps._services.web.http.fields import about, one_of
from wyps._services.web.http.routes import Routes
from wyps._services.web.limits.declared import DOWNLOADS

route = Routes("lexicons", "What counts as a word. `id` is a lexicon's hash or its name.")


class LexiconSchema(Schema):
    id = fields.String(required=True, metadata=about("The SHA-256 of its file."))
    name = fields.String(required=True)
    kind = one_of(("words", "arithmetic", "prime"), required=True)
    stones = fields.String(required=True, metadata=about("Every stone in the bag, sorted."))
    words = fields.Integer(required=True, allow_none=True, metadata=about("How many it lists."))
    variants = fields.List(one_of(VARIANTS), required=True, metadata=about("That can use it."))
    default_for = fields.List(one_of(VARIANTS), required=True)


class LexiconsSchema(Schema):
    items = fields.List(fields.Nested(LexiconSchema), required=True)


class WordSchema(Schema):
    word = fields.String(required=True, metadata=about("In capitals, as it would be played."))
    valid = fields.Boolean(required=True)
    detail = fields.String(required=True, allow_none=True, metadata=about("Why it is not."))


@route("GET /lexicons", LexiconsSchema)
def list_lexicons() -> Document:
    """List the word lists that games can use."""
    with backend().connection() as connection:
        return {"items": queries.listed(connection)}


@route("GET /lexicons/<id>", LexiconSchema)
def get_lexicon(id: str) -> queries.LexiconView:
    """Read a word list's name, size and stones."""
    with backend().connection() as connection:
        return queries.read(connection, id)


@route("GET /lexicons/<id>/file", None, responses=a_file(TEXT), limits=[DOWNLOADS])
def download_lexicon(id: str) -> Response:
    """Download a word list with its stones, for `wyps verify --lexicon`."""
    with backend().connection() as connection:
        lexicon = queries.named(connection, id)
    return download(lexicon.text, TEXT, f"lexicon-{lexicon.digest[:12]}.txt")


@route("GET /lexicons/<id>/words/<word>", WordSchema, also={422: "The word is too long."})
def look_up_word(id: str, word: str) -> queries.WordVerdict:
    """Say whether a word, a sequence or a prime can be played."""
    with backend().connection() as connection:
        return queries.look_up(connection, id, word)
