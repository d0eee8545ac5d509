"""Tournaments as the API reads and writes them."""

from typing import get_args

from marshmallow import Schema, fields, validate

from engine.variants import VARIANTS
from services.games.schemas import BoardChoiceSchema, TimeControlSchema
from services.http.fields import PageQuery, Time, colour, one_of, whole_number
from services.players.schemas import player_name
from services.tournaments.state import Status

FORMATS = ("round-robin",)


class NewTournamentSchema(BoardChoiceSchema):
    name = fields.String(required=True, validate=validate.Length(1, 100))
    format = one_of(FORMATS, required=True)
    cycles = whole_number(1, 10, load_default=1)
    clock = fields.Nested(TimeControlSchema, load_default=None)
    players = fields.List(player_name(), load_default=list, validate=validate.Length(max=5))


class EntrantSchema(Schema):
    name = fields.String(required=True)
    rating = fields.Integer(required=True)
    withdrawn = fields.Boolean(required=True)


class PairingSchema(Schema):
    black = fields.String(required=True)
    white = fields.String(required=True, allow_none=True)
    game = fields.String(required=True, allow_none=True)
    winner = colour(required=True, allow_none=True)
    reason = fields.String(allow_none=True)


class RoundSchema(Schema):
    pairings = fields.List(fields.Nested(PairingSchema), required=True)


class StandingSchema(Schema):
    rank = fields.Integer(required=True)
    player = fields.String(required=True)
    points = fields.Integer(required=True)


class TournamentSummarySchema(BoardChoiceSchema):
    id = fields.String(required=True)
    version = fields.Integer(required=True)
    name = fields.String(required=True)
    status = one_of(get_args(Status), required=True)
    format = one_of(FORMATS, required=True)
    director = fields.String(required=True)
    cycles = fields.Integer()
    planned_rounds = fields.Integer(allow_none=True)
    clock = fields.Nested(TimeControlSchema)
    created_at = Time()


class TournamentSchema(TournamentSummarySchema):
    entrants = fields.List(fields.Nested(EntrantSchema), required=True)
    rounds = fields.List(fields.Nested(RoundSchema), required=True)
    standings = fields.List(fields.Nested(StandingSchema), required=True)


class TournamentsQuery(PageQuery):
    status = one_of(get_args(Status))
    format = one_of(FORMATS)
    variant = one_of(VARIANTS)
    director = player_name()
    player = player_name()
