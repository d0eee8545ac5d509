"""Reading a request, and refusing what Postgres or the log could not hold."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import msgspec
from flask import Request
from marshmallow import Schema, ValidationError
from webargs.flaskparser import FlaskParser
from werkzeug.exceptions import RequestEntityTooLarge

from wyps._services.core.refusals import Invalid, Malformed

LARGEST_BODY = 64 * 1024
DEEPEST_NESTING = 16
MOST_COMPLAINTS = 10


def refuse_nul_in_address(request: Request) -> None:
    if any("\0" in text for text in (request.path, *request.args, *request.args.values())):
        raise Malformed("the address holds a NUL character")


def whole_body(request: Request) -> bytes:
    data = request.get_data()
    # A body that is sent in chunks has no length to check first, and is just cut off at the limit.
    if request.content_length is None and len(data) == request.max_content_length:
        raise RequestEntityTooLarge
    return data


def json_object(request: Request) -> dict[str, Any]:
    """Whatever the Content-Type says, since `curl -d` calls everything a form."""
    data = whole_body(request).removeprefix(b"\xef\xbb\xbf")
    try:
        body = msgspec.json.decode(data) if data.strip() else {}
    except msgspec.ValidationError:
        raise Invalid("the body holds a number that is too large") from None
    except RecursionError:
        raise Invalid(f"the body is nested more than {DEEPEST_NESTING} deep") from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise Malformed(f"the body is not JSON in UTF-8 ({error})") from None
    if not isinstance(body, dict):
        raise Invalid("the body must be a JSON object")
    _check(body, "the body")
    return body


def _check(value: object, where: str, depth: int = 0) -> None:
    if depth > DEEPEST_NESTING:
        raise Invalid(f"the body is nested more than {DEEPEST_NESTING} deep")
    if isinstance(value, str) and "\0" in value:
        raise Invalid(f"{where[:40]}: text cannot hold a NUL character")
    if isinstance(value, dict):
        for name, item in value.items():
            _check(name, where, depth + 1)
            _check(item, name, depth + 1)
    elif isinstance(value, list):
        for item in value:
            _check(item, where, depth + 1)


def _complaints(messages: object, path: str) -> list[str]:
    if isinstance(messages, dict):
        return [
            complaint
            for name, inner in messages.items()
            for complaint in _complaints(
                inner, path if name == "_schema" else f"{path}.{name!s:.40}".lstrip(".")
            )
        ]
    if isinstance(messages, list):
        return [complaint for inner in messages for complaint in _complaints(inner, path)]
    text = str(messages).rstrip(".")
    text = text[:1].lower() + text[1:]
    return [f"{path}: {text}" if path else text]


@cache
def _shared(schema: type[Schema]) -> Schema:
    return schema()


def _refusal(messages: object) -> Invalid:
    return Invalid("; ".join(_complaints(messages, "")[:MOST_COMPLAINTS]))


def loaded(schema: type[Schema], given: Mapping[str, object]) -> Any:
    try:
        return _shared(schema).load(given)
    except ValidationError as error:
        raise _refusal(error.messages) from None


class Parser(FlaskParser):
    USE_ARGS_POSITIONAL = False

    def get_default_arg_name(self, location: str, schema: object) -> str:
        return "body" if location == "json" else location

    def _get_schema(self, argmap: Any, req: Request) -> Schema:
        """webargs would build it anew for each request."""
        return _shared(argmap) if isinstance(argmap, type) else super()._get_schema(argmap, req)

    def load_json(self, req: Request, schema: Schema) -> Any:
        return json_object(req)

    def handle_error(self, error: ValidationError, *_: Any, **__: Any) -> Any:
        assert isinstance(error.messages, dict)
        (messages,) = error.messages.values()
        raise _refusal(messages)
