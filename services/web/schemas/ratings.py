"""Ratings as the API writes them."""

from marshmallow import Schema, fields

from wyps._services.web.http.fields import PageQuery, Time, about, one_of


class RatingSchema(Schema):
    rating = fields.Float(required=True)
    deviation = fields.Float(required=True)
    games = fields.Integer(
        required=True, metadata=about("0 for a house bot, whose rating is fixed.")
    )
    provisional = fields.Boolean(required=True, metadata=about("The deviation is over 110."))


class RatingChangeSchema(RatingSchema):
    time = Time(required=True)
    game = fields.String(required=True)
    opponent = fields.String(required=True)
    result = one_of(("won", "lost", "annulled"), required=True)
    change = fields.Float(required=True)


class GameRatingsSchema(Schema):
    status = one_of(("none", "pending", "done"), required=True)
    black = fields.Nested(RatingChangeSchema, required=True, allow_none=True)
    white = fields.Nested(RatingChangeSchema, required=True, allow_none=True)


class LeaderSchema(RatingSchema):
    rank = fields.Integer(required=True)
    name = fields.String(required=True)
    house = fields.Boolean(required=True)


class LeaderboardQuery(PageQuery):
    provisional = fields.Boolean(load_default=False, metadata=about("Include provisional ratings."))
    kind = one_of(("people", "bots"), metadata=about("Only these. Default: both together."))
