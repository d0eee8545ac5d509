"""Reviews and analysis as the API reads and writes them."""

from typing import Any

from marshmallow import Schema, fields, validate

from wyps._services.web.http.fields import about, colour, one_of
from wyps._services.web.schemas.games import PositionSchema


def _chance(**options: Any) -> fields.Float:
    return fields.Float(required=True, metadata=about("Black's chance of winning."), **options)


class MomentSchema(Schema):
    ply = fields.Integer(required=True, metadata=about("How many moves were made before it."))
    colour = colour(required=True)
    move = fields.String(required=True)
    kind = one_of(("turning-point", "missed-win"), required=True)
    lost = fields.Float(required=True, metadata=about("How far the mover's chance fell."))
    better = fields.String(required=True)


class ReviewSchema(Schema):
    status = one_of(("none", "pending", "done"), required=True)
    chances = fields.List(_chance(), required=True, metadata=about("At each ply, from 0."))
    moments = fields.List(fields.Nested(MomentSchema), required=True)


class SetUpSchema(Schema):
    position = fields.Dict(required=True, metadata=about("As a game's `position`."))
    lexicon = fields.String(
        load_default=None,
        validate=validate.Length(max=100),
        metadata=about("A name or a hash. Default: the server's."),
    )


class TrialSchema(SetUpSchema):
    move = fields.String(load_default=None, validate=validate.Length(max=2000))


class TriedSchema(Schema):
    position = fields.Nested(PositionSchema, required=True)
    move = fields.String(required=True, allow_none=True, metadata=about("In exact notation."))
    drawn = fields.String(required=True, metadata=about("What then came out of the bag."))
    winner = colour(required=True, allow_none=True)
    reason = fields.String(required=True, allow_none=True)
    atari = colour(required=True, allow_none=True)


class CandidateSchema(Schema):
    move = fields.String(required=True)
    chance = _chance()


class AnalysisSchema(Schema):
    chance = _chance()
    depth = fields.Integer(required=True, metadata=about("The longest line that was looked at."))
    moves = fields.List(
        fields.Nested(CandidateSchema), required=True, metadata=about("Best first.")
    )
