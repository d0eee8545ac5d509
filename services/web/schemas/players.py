"""Players and tokens as the API reads and writes them."""

from typing import Any

from marshmallow import Schema, fields, validate

from wyps._services.players import names, passwords
from wyps._services.web.http.fields import Flag, PageQuery, Time, about
from wyps._services.web.schemas.ratings import RatingSchema


def player_name(**options: Any) -> fields.String:
    # Generous, since a name is measured properly only once it has been normalised.
    return fields.String(validate=validate.Length(1, 4 * names.LONGEST_NAME), **options)


class NewPasswordSchema(Schema):
    password = fields.String(
        required=True,
        validate=validate.Length(passwords.SHORTEST, passwords.LONGEST),
        metadata={"format": "password", "example": "correct horse"},
    )


class PasswordChangeSchema(NewPasswordSchema):
    current = fields.String(
        required=True,
        validate=validate.Length(max=passwords.LONGEST),
        metadata=about("The password until now.", format="password"),
    )


class AccountSchema(NewPasswordSchema):
    name = player_name(required=True, metadata={"example": "ada"})


class SignUpSchema(AccountSchema):
    bot = Flag(metadata=about("Mark the account as a program's, for good."))


class CodeSchema(Schema):
    code = fields.String(required=True, metadata=about("What follows the # in the link."))


class CodeAndPasswordSchema(CodeSchema, NewPasswordSchema):
    pass


class SignInSchema(Schema):
    name = player_name(required=True)
    password = fields.String(
        required=True,
        validate=validate.Length(max=passwords.LONGEST),
        metadata={"format": "password"},
    )
    label = fields.String(
        validate=validate.Length(1, 100), metadata=about("To tell this token from your others.")
    )


class SessionSchema(Schema):
    name = fields.String(required=True)
    token = fields.String(required=True, metadata=about("Shown only this once."))
    token_id = fields.String(required=True)


class TokenSchema(Schema):
    token_id = fields.String(required=True)
    label = fields.String(allow_none=True)
    created_at = Time()


class TokensSchema(Schema):
    items = fields.List(fields.Nested(TokenSchema), required=True)


class PlayerSchema(Schema):
    name = fields.String(required=True)
    house = fields.Boolean(required=True, metadata=about("Whether it is one of the house bots."))
    bot = fields.Boolean(required=True, metadata=about("Whether a program plays, ours or not."))
    guest = fields.Boolean(required=True, metadata=about("Whether it has no password yet."))
    created_at = Time()
    on_vacation = fields.Boolean(required=True)
    ratings = fields.Dict(fields.String(), fields.Nested(RatingSchema), required=True)


class PlayersQuery(PageQuery):
    prefix = fields.String(metadata=about("How the name begins, in any case."))
    contains = player_name(metadata=about("Parts of the name, in any order and without accents."))
    house = fields.Boolean(metadata=about("Only the house bots, or only the others."))
