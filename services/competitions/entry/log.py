"""How invitations, and entries outside the terms, read in the public log."""

from wyps._services.competitions.entry.events import InvitationSet
from wyps._services.competitions.entry.terms import EntryTerms


def invitation(terms: EntryTerms, fact: InvitationSet) -> str:
    """With a `{}` for the player."""
    if fact.invitation == "taken-back":
        return "took back the invitation of {}"
    is_waived = fact.invitation == "personal" and terms.has_rating_limits
    return "invited {}" + (", whatever their rating" if is_waived else "")


def entered(terms: EntryTerms, rating: int) -> str:
    exception = "" if terms.allows_rating(rating) else ", which is outside the rating limits"
    return f"entered {{}}, seeded at {rating}{exception}"
