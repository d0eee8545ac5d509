"""The report on a player's moves."""

from marshmallow import Schema, fields

from wyps._engine.fair_play.measure import RANKED
from wyps._engine.fair_play.rarity import RARITIES
from wyps._engine.fair_play.weighing import CONCERNS, FIGURES
from wyps._services.web.http.fields import Time, about, one_of, text


class FairPlayQuery(Schema):
    tournament = text(64, metadata=about("Only the games of this one."))
    since = Time(metadata=about("Only games created from then on."))
    until = Time(metadata=about("Only games created by then."))


class FigureSchema(Schema):
    name = one_of(FIGURES, required=True)
    value = fields.Float(required=True)
    low = fields.Float(allow_none=True, metadata=about("Nine in ten lie from this to `high`."))
    typical = fields.Float(allow_none=True, metadata=about("Of honest players of this strength."))
    high = fields.Float(allow_none=True)


class WeightyMoveSchema(Schema):
    game = fields.String(required=True)
    ply = fields.Integer(required=True, metadata=about("Counted from 1."))
    move = fields.String(required=True)
    position = fields.Dict(required=True, metadata=about("After the move."))
    weight = fields.Float(metadata=about("Honest moves average 0."))
    rarity = one_of(RARITIES)
    hardness = fields.Integer()
    rank = fields.Integer(metadata=about(f"By the engine, which ranks {RANKED} moves."))
    loss = fields.Float(metadata=about("In chances of winning, against the engine's move."))
    seconds = fields.Float()


class JudgedGamesSchema(Schema):
    games = fields.Integer(required=True)
    moves = fields.Integer(required=True)
    since = Time(required=True)
    until = Time(required=True)
    strength = fields.String(required=True, metadata=about("Judged by the mean loss."))
    scale = fields.String(metadata=about("That gave the score: `play`, `words` or `length`."))
    score = fields.Float(metadata=about("From the moves' mean weight. Over 1 is `strong`."))
    figures = fields.List(fields.Nested(FigureSchema), required=True)
    weightiest = fields.List(fields.Nested(WeightyMoveSchema), required=True)


class UncalibratedGamesSchema(Schema):
    variant = fields.String(required=True)
    games = fields.Integer(required=True)
    moves = fields.Integer(required=True)
    figures = fields.List(fields.Nested(FigureSchema), required=True)


class FairPlaySchema(Schema):
    player = fields.String(required=True)
    bot = fields.Boolean(metadata=about("The account says that it is a program."))
    status = one_of(("pending", "ready"), required=True)
    games = fields.Integer(required=True, metadata=about("Those that have been measured."))
    games_waiting = fields.Integer(required=True)
    moves = fields.Integer(required=True)
    fewest_moves = fields.Integer(metadata=about("With fewer, `concern` is `none`."))
    concern = one_of(CONCERNS, required=True, metadata=about("`none` while it is pending."))
    caveat = fields.String(required=True)
    earlier = Time(allow_none=True, metadata=about("If there may be older games: their `until`."))
    judged = fields.Nested(
        JudgedGamesSchema,
        allow_none=True,
        metadata=about("The run of games that gives the concern. Null with too few moves."),
    )
    uncalibrated = fields.List(
        fields.Nested(UncalibratedGamesSchema),
        metadata=about("Other variants and word lists, which count for nothing."),
    )
