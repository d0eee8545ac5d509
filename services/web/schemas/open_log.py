"""The open log as the API writes it. docs/formats.md defines its parts."""

import re
from typing import Any

from marshmallow import Schema, ValidationError, fields, validate

from wyps._services.audit.open_log import LAST_VERSION, MOST_STREAMS, STREAM_PATTERN, Spans
from wyps._services.web.http.fields import LARGEST_PAGE, PageQuery, about

_SPAN = re.compile(rf"({STREAM_PATTERN}):([1-9][0-9]{{0,8}})-([1-9][0-9]{{0,8}})")
_FROM_ONE = validate.Range(1, LAST_VERSION)


class StreamQuery(PageQuery):
    start = fields.Integer(
        load_default=1, validate=_FROM_ONE, metadata=about("The version to begin with.")
    )


class SpansField(fields.String):
    def _deserialize(self, value: Any, attr: Any, data: Any, **options: Any) -> Any:
        parts = super()._deserialize(value, attr, data, **options).split(",")
        if len(parts) > MOST_STREAMS:
            raise ValidationError(f"At most {MOST_STREAMS} streams can be named.")
        found = [span for span in map(_SPAN.fullmatch, parts) if span]
        spans: Spans = {span[1]: (int(span[2]), int(span[3])) for span in found}
        if len(spans) != len(parts) or any(first > last for first, last in spans.values()):
            raise ValidationError("Name each stream once, as in game/ID:1-40, with commas between.")
        return spans


class SpansQuery(Schema):
    of = SpansField(
        required=True,
        metadata=about(f"Up to {MOST_STREAMS} of `STREAM:FIRST-LAST`, with commas between."),
    )


class HeadsSchema(Schema):
    heads = fields.Dict(fields.String(), fields.String(allow_none=True), required=True)


class CheckpointsQuery(Schema):
    start = fields.Integer(
        load_default=1, validate=_FROM_ONE, metadata=about("The number to begin with.")
    )


class CheckpointsSchema(Schema):
    notes = fields.List(fields.String(), required=True)


class StatementQuery(Schema):
    checkpoint = fields.Integer(validate=_FROM_ONE)
    stream = fields.String(validate=validate.Regexp(rf"{STREAM_PATTERN}\Z"))
    version = fields.Integer(load_default=1, validate=_FROM_ONE)


class StatementSchema(Schema):
    time = fields.Integer(required=True)
    restore = fields.Integer(required=True, allow_none=True)
    restored_at = fields.Integer(required=True, allow_none=True)
    checkpoint = fields.Integer()
    checkpoint_hash = fields.String(allow_none=True)
    stream = fields.String()
    version = fields.Integer()
    intact = fields.Integer()
    hash = fields.String(allow_none=True)
    key_id = fields.String(required=True)
    signature = fields.String(required=True)


class NamesQuery(Schema):
    id = fields.List(fields.String(), load_default=list, validate=validate.Length(max=LARGEST_PAGE))
    name = fields.String(metadata=about("Adds the player who has this name."))


class NamesSchema(Schema):
    players = fields.Dict(
        fields.String(), fields.String(), required=True, metadata=about("Names by id.")
    )


class LadderWinsSchema(Schema):
    winner = fields.String(required=True)
    winner_version = fields.String()
    loser = fields.String(required=True)
    loser_version = fields.String()
    games = fields.Integer(required=True)


class LadderResultsSchema(Schema):
    items = fields.List(
        fields.Nested(LadderWinsSchema), required=True, metadata=about("One for each colour.")
    )
    dropped = fields.List(
        fields.Nested(LadderWinsSchema),
        required=True,
        metadata=about("The games of versions that are too old to be fitted."),
    )


class TreeSchema(Schema):
    name = fields.String(required=True, metadata=about("Its tiles are under `/logs/NAME`."))
    origin = fields.String(required=True)
    size = fields.Integer(required=True)
    root = fields.String(required=True, metadata=about("In hex."))
    closure = fields.Dict(
        required=True, allow_none=True, metadata=about("Signed, if a restore has closed it.")
    )


class TreesSchema(Schema):
    trees = fields.List(fields.Nested(TreeSchema), required=True)
