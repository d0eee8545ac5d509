"""Clubs as the API reads and writes them."""

from typing import Any, get_args

from marshmallow import Schema, fields, validate

from wyps._services.clubs.state import Status
from wyps._services.web.http.fields import PageQuery, Time, about, one_of, text
from wyps._services.web.schemas.competitions import ActSchema
from wyps._services.web.schemas.entry import LONGEST_DESCRIPTION
from wyps._services.web.schemas.players import player_name


class NewClubSchema(Schema):
    name = text(100, required=True)
    description = text(LONGEST_DESCRIPTION, allow_none=True)


class ClubChangeSchema(ActSchema):
    name = text(100)
    description = text(LONGEST_DESCRIPTION, allow_none=True, metadata=about("Null removes it."))


class ClubJoiningSchema(Schema):
    code = text(200, load_default=None, metadata=about("From an invitation link, after its `#`."))


class ClubPersonSchema(Schema):
    name = fields.String(required=True)
    since = Time(required=True)


class ClubSummarySchema(Schema):
    id = fields.String(required=True)
    name = fields.String(required=True)
    description = fields.String(required=True, allow_none=True)
    status = one_of(get_args(Status), required=True)
    created_at = Time(required=True)
    officers = fields.List(fields.String(), required=True)
    players = fields.Integer(required=True, metadata=about("How many members it has."))


def _people(who: str) -> fields.List[Any]:
    return fields.List(fields.Nested(ClubPersonSchema), required=True, metadata=about(who))


class ClubSchema(ClubSummarySchema):
    version = fields.Integer(required=True)
    members = _people("With the officers. The longest-standing come first.")
    pending = _people("Those who have asked to join.")
    invited = _people("Those who are in as soon as they post to `/join`.")
    removed = _people("Those who can come back only if they are invited.")


class ClubsQuery(PageQuery):
    contains = fields.String(
        validate=validate.Length(max=100), metadata=about("Words of the name, in any order.")
    )
    status = one_of(get_args(Status))
    member = player_name()
    officer = player_name()
