"""Reports, sanctions and hiding, as the API reads and writes them."""

from typing import get_args

from marshmallow import Schema, fields

from wyps._services.moderation import log, reports
from wyps._services.players import sanctions
from wyps._services.web.http.fields import Flag, PageQuery, Time, about, one_of, text, whole_number
from wyps._services.web.schemas.players import player_name

LONGEST_REASON = 1000


class TextOrNameSchema(Schema):
    player = player_name()
    tournament = text(64)
    league = text(64)
    series = text(64)
    club = text(64)
    message = text(64, metadata=about("The `id` of a message in a game."))
    announcement = whole_number(1, 2**53)


class SubjectSchema(TextOrNameSchema):
    game = text(64, metadata=about("With it, `player` can say which of its players you mean."))


class NewReportSchema(SubjectSchema):
    reason = text(LONGEST_REASON, required=True, metadata=about("Only the moderators read it."))


class ReportSchema(Schema):
    id = fields.Integer(required=True)
    kind = one_of(get_args(reports.Kind), required=True)
    subject = fields.String(required=True, metadata=about("The id of what was reported."))
    page = fields.String(allow_none=True, metadata=about("Its path on the site."))
    quote = fields.String(allow_none=True, metadata=about("Its text when it was reported."))
    player = fields.String(allow_none=True, metadata=about("Who answers for it."))
    reporter = fields.String(required=True)
    reason = fields.String(required=True)
    status = one_of(("open", "closed"), required=True)
    created_at = Time(required=True)
    closed_at = Time(allow_none=True)
    closed_by = fields.String(allow_none=True)
    answer = fields.String(allow_none=True)


class ReportsQuery(PageQuery):
    status = one_of(("open", "closed", "all"), load_default="open")
    player = player_name(metadata=about("Only those about this player."))


class AnswerSchema(Schema):
    answer = text(LONGEST_REASON, load_default=None, metadata=about("The reporter reads it."))


class ModeratorsReasonSchema(Schema):
    reason = text(LONGEST_REASON, load_default=None, metadata=about("For the moderators' log."))


class HidingSchema(TextOrNameSchema, ModeratorsReasonSchema):
    entry = whole_number(
        1,
        2**31 - 1,
        load_default=None,
        metadata=about("With a competition: the `version` of the act whose reason is meant."),
    )
    hidden = Flag(load_default=True, metadata=about("False shows it again."))


class HiddenSchema(Schema):
    hidden = fields.Boolean(required=True)
    player = fields.String(required=True, metadata=about("Its author, by the name they have now."))


class AccountStandingSchema(Schema):
    player = fields.String(required=True)
    suspended = fields.Boolean(required=True)


class PublicReasonSchema(Schema):
    reason = text(
        LONGEST_REASON,
        required=True,
        metadata=about("It is public: every event that this causes cites it."),
    )


class NewSanctionSchema(PublicReasonSchema):
    kind = one_of(get_args(sanctions.Kind), required=True)
    since = Time(
        load_default=None, metadata=about("Earlier games and texts stand. Default: all time.")
    )


class SanctionSchema(Schema):
    id = fields.String(required=True)
    player = fields.String(required=True)
    kind = one_of(get_args(sanctions.Kind), required=True)
    since = Time(allow_none=True)
    by = fields.String(required=True)
    reason = fields.String(required=True)
    created_at = Time(required=True)
    lifted_at = Time(allow_none=True)
    lifted_by = fields.String(allow_none=True)
    lifting_reason = fields.String(allow_none=True)
    annulled = fields.Integer(required=True, metadata=about("The games that it has annulled."))


class SanctionsSchema(Schema):
    items = fields.List(fields.Nested(SanctionSchema), required=True)


class ModeratorsActSchema(Schema):
    by = fields.String(required=True)
    action = one_of(get_args(log.Action), required=True)
    player = fields.String(allow_none=True)
    page = fields.String(allow_none=True)
    reason = fields.String(allow_none=True)
    created_at = Time(required=True)
