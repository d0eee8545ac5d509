"""Records, keys and verdicts as the API writes them. docs/formats.md defines them."""

from marshmallow import Schema, fields, validate

from wyps._services.web.http.fields import Time, about


class EventSchema(Schema):
    stream = fields.String(required=True)
    version = fields.Integer(required=True)
    type = fields.String(required=True)
    format = fields.Integer(required=True)
    time = fields.Integer(required=True)
    body = fields.Dict(required=True)
    previous = fields.String(required=True, allow_none=True)
    hash = fields.String(required=True)


class HeadSchema(Schema):
    version = fields.Integer(required=True)
    hash = fields.String(required=True)


class LogSchema(Schema):
    stream = fields.String(required=True)
    head = fields.Nested(HeadSchema, required=True)
    events = fields.List(fields.Nested(EventSchema), required=True)


class HandoverSchema(Schema):
    public_key = fields.String(required=True)
    successor = fields.String(required=True)
    time = fields.Integer(required=True)
    key_id = fields.String(required=True)
    signature = fields.String(required=True)


class RecordQuery(Schema):
    proof = fields.Boolean(
        load_default=False, metadata=about("Add proofs that its heads are in the transparency log.")
    )
    tree_size = fields.Integer(
        validate=validate.Range(1, 2**53),
        metadata=about("Add them for the tree at this size: line 2 of a `/log/checkpoint`."),
    )


class RecordSchema(LogSchema):
    format = fields.Integer(required=True)
    season = fields.Integer(metadata=about("In a league's record."))
    players = fields.Dict(fields.String(), fields.String(), metadata=about("Names by id."))
    tournaments = fields.List(fields.Nested(LogSchema), metadata=about("Of a season or series."))
    games = fields.List(fields.Nested(LogSchema))
    texts = fields.Dict(
        fields.String(), fields.Dict(), metadata=about("`salt` and `text` by hash.")
    )
    stones = fields.Dict(fields.String(), fields.String(), metadata=about("Of an added word list."))
    proofs = fields.Dict(
        fields.String(), fields.String(), metadata=about("A C2SP `tlog-proof` by stream, if asked.")
    )
    handovers = fields.List(fields.Nested(HandoverSchema), required=True)
    public_key = fields.String(required=True)
    key_id = fields.String(required=True)
    signature = fields.String(required=True)


class PublicKeySchema(Schema):
    key_id = fields.String(required=True)
    public_key = fields.String(required=True, metadata=about("Ed25519, in hex."))
    verifier_key = fields.String(required=True, metadata=about("The same, for C2SP signed notes."))
    created_at = Time()
    retired_at = Time(allow_none=True)
    handover = fields.Nested(HandoverSchema, allow_none=True, metadata=about("To its successor."))


class PublicKeysSchema(Schema):
    keys = fields.List(fields.Nested(PublicKeySchema), required=True)


class VerificationSchema(Schema):
    verified = fields.Boolean(required=True)
    established = fields.List(fields.String(), required=True)
    unchecked = fields.List(fields.String(), required=True)
    fault = fields.String(required=True, allow_none=True)
