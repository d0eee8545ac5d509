"""The terms of entry, which the terms of a tournament and of a league both begin with."""

from collections.abc import Collection
from dataclasses import dataclass

from wyps._services.core.refusals import Invalid

PRESENTATION = ("description", "unlisted")


@dataclass(frozen=True, kw_only=True)
class EntryTerms:
    description: str | None = None  # The salted hash of the text.
    invitation_only: bool = False
    unlisted: bool = False
    min_rating: int | None = None
    max_rating: int | None = None
    # The club that hosts it. It is for that club's members, unless `open_to_all`.
    club: str | None = None
    open_to_all: bool = False

    @property
    def has_rating_limits(self) -> bool:
        return self.min_rating is not None or self.max_rating is not None

    def allows_rating(self, rating: int) -> bool:
        is_too_low = self.min_rating is not None and rating < self.min_rating
        return not (is_too_low or (self.max_rating is not None and rating > self.max_rating))


def check(terms: EntryTerms) -> None:
    if terms.open_to_all and terms.club is None:
        raise Invalid("open_to_all: this is for a club's competition only")
    if terms.min_rating is not None and not terms.allows_rating(terms.min_rating):
        raise Invalid("min_rating: this cannot be more than max_rating")


def only_present_it(changed: Collection[str]) -> bool:
    """Whether these terms only say how a competition is shown, and so can change after its end."""
    return set(changed) <= set(PRESENTATION)


def differing(before: EntryTerms, after: EntryTerms) -> set[str]:
    return {term for term, value in vars(after).items() if value != getattr(before, term)}


def ratings_in_words(least: int | None, most: int | None) -> str:
    if least is not None and most is not None:
        return f"from {least} to {most}"
    return f"{least} or more" if most is None else f"{most} or less"
