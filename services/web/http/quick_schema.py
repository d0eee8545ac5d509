"""A schema for answers that are sent very often."""

from collections.abc import Callable
from functools import partial
from typing import Any

from marshmallow import Schema, fields

_PLAIN = (fields.String, fields.Integer, fields.Boolean)

Writer = Callable[[Any], Any]


class QuickSchema(Schema):
    """Writes a dict as marshmallow would, but takes its strings, integers and booleans on trust.

    Marshmallow spends several calls on each value, which came to a tenth of the cost of a move.
    """

    _writer: Writer | None = None

    def dump(self, obj: Any, *, many: bool | None = None) -> Any:
        if many or self.many:
            return super().dump(obj, many=many)
        self._writer = self._writer or _writer_of(self)
        return self._writer(obj)


def _writer_of(schema: Schema) -> Writer:
    slowly = partial(Schema.dump, schema)
    plan = [(name, _conversion(name, field)) for name, field in schema.dump_fields.items()]

    def write(document: Any) -> Any:
        if not isinstance(document, dict):
            return slowly(document)
        return {
            name: convert(document[name]) if convert else document[name]
            for name, convert in plan
            if name in document
        }

    return write


def _conversion(name: str, field: fields.Field[Any]) -> Writer | None:
    if _is_plain(field):
        return None
    if type(field) is fields.Nested and not field.many:
        write = _writer_of(field.schema)
        return lambda value: None if value is None else write(value)
    return lambda value: field.serialize(name, {name: value})


def _is_plain(field: object) -> bool:
    if type(field) is fields.List:
        return _is_plain(field.inner)
    if type(field) is fields.Dict:
        return _is_plain(field.key_field) and _is_plain(field.value_field)
    return type(field) in _PLAIN
