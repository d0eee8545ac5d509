"""Fields and schemas that more than one feature uses."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import Any

from marshmallow import Schema, ValidationError, fields, validate

from wyps._engine.board import COLOURS
from wyps._engine.variants import VARIANTS

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)

LARGEST_PAGE = 200
SIZES = sorted({size for variant in VARIANTS.values() for size in variant.sizes})


def about(description: str, **more: object) -> dict[str, object]:
    return {"description": description, **more}


def whole_number(least: int, most: int, **options: Any) -> fields.Integer:
    return fields.Integer(strict=True, validate=validate.Range(least, most), **options)


def one_of(choices: Iterable[str], **options: Any) -> fields.String:
    return fields.String(validate=validate.OneOf(list(choices)), **options)


def colour(**options: Any) -> fields.String:
    return one_of(COLOURS, **options)


def text(longest: int, **options: Any) -> fields.String:
    def is_not_blank(value: str) -> None:
        if not value.strip():
            raise ValidationError("must not be empty")

    return fields.String(validate=[is_not_blank, validate.Length(max=longest)], **options)


class Tuple(fields.List[Any]):
    """A list outside, and inside a tuple, as events hold them."""

    def _deserialize(self, value: Any, attr: str | None, data: Any, **options: Any) -> Any:
        return tuple(super()._deserialize(value, attr, data, **options))


class Flag(fields.Boolean):
    """In a JSON body, only `true` or `false`."""

    def _deserialize(self, value: Any, attr: str | None, data: Any, **_: Any) -> bool:
        if not isinstance(value, bool):
            raise self.make_error("invalid")
        return value


def rfc3339(time: int) -> str:
    moment = _EPOCH + time * _MILLISECOND
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


class Time(fields.Field[int]):
    """RFC 3339 outside, milliseconds since 1970 inside."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.metadata = {**self.metadata, "type": "string", "format": "date-time"}

    def _serialize(self, value: int | None, attr: str | None, obj: Any, **_: Any) -> str | None:
        return None if value is None else rfc3339(value)

    def _deserialize(self, value: Any, attr: str | None, data: Any, **_: Any) -> int:
        moment: datetime = fields.AwareDateTime().deserialize(value)
        if not 2000 <= moment.year < 3000:
            raise ValidationError("the year must be from 2000 to 2999")
        return (moment - _EPOCH) // _MILLISECOND


class Seconds(fields.Float):
    """Seconds outside, whole milliseconds inside."""

    def _serialize(self, value: float | None, attr: str | None, obj: Any, **_: Any) -> Any:
        if value is None:
            return None
        return value / 1000 if value % 1000 else int(value) // 1000

    def deserialize(self, value: Any, attr: str | None = None, data: Any = None, **_: Any) -> Any:
        if isinstance(value, str):
            raise self.make_error("invalid")
        seconds = super().deserialize(value, attr, data)
        return round(seconds * 1000) if isinstance(seconds, float) else seconds


class ErrorSchema(Schema):
    """RFC 9457."""

    type = fields.String(required=True)
    title = fields.String(required=True)
    status = fields.Integer(required=True)
    detail = fields.String(required=True, metadata=about("What is wrong, for a player to read."))


class PageQuery(Schema):
    limit = fields.Integer(load_default=50, validate=validate.Range(1, LARGEST_PAGE))
    after = fields.String(metadata=about("The `next` of the page before."))


@cache
def page_schema(item: type[Schema]) -> type[Schema]:
    return Schema.from_dict(
        {
            "items": fields.List(fields.Nested(item), required=True),
            "next": fields.String(
                required=True, allow_none=True, metadata=about("Null on the last page.")
            ),
        },
        name=f"{item.__name__.removesuffix('Schema')}PageSchema",
    )
