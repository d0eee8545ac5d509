"""How invitations, and entries outside the terms, read in the public log."""

from wyps._services.competitions.entry.events import InvitationSet
from wyps._services.competitions.entry.terms import EntryTerms


def invitation(terms: EntryTerms, fact: InvitationSet) -> str:
    """With a `{}` for the player."""
    what = {
        "personal": "invited {}" + (", whatever their rating" if terms.has_rating_limits else ""),
        "general": "let {} in by the invitation link",
        "taken-back": "took back the invitation of {}",
    }
    return what[fact.invitation]


def entered(terms: EntryTerms, rating: int) -> str:
    exception = "" if terms.allows_rating(rating) else ", which is outside the rating limits"
    return f"entered {{}}, seeded at {rating}{exception}"
