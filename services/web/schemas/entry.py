"""The terms of entry, which tournaments and leagues share."""

from marshmallow import EXCLUDE, Schema

from wyps._services.web.http.fields import Flag, about, text, whole_number

LONGEST_DESCRIPTION = 4000
HIGHEST_RATING_LIMIT = 4000

_RATING = "The player's rating under these rules when they join. 1500 if they have no rated game."


class EntryTermsSchema(Schema):
    description = text(LONGEST_DESCRIPTION, allow_none=True, metadata=about("Plain text."))
    invitation_only = Flag(metadata=about("Only those whom a director has invited can join."))
    unlisted = Flag(metadata=about("Left out of strangers' lists. Its address stays public."))
    min_rating = whole_number(0, HIGHEST_RATING_LIMIT, allow_none=True, metadata=about(_RATING))
    max_rating = whole_number(0, HIGHEST_RATING_LIMIT, allow_none=True, metadata=about(_RATING))
    open_to_all = Flag(metadata=about("With `club`: those who are no members can join too."))


class JoinSchema(Schema):
    code = text(100, metadata=about("What follows the # in an invitation link."))

    class Meta:
        # The route took no body in the first release, so a client may be sending anything.
        unknown = EXCLUDE
