"""Who caused a fact by their office, and why."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Act:
    by: str
    reason: str | None = None  # The salted hash of the text.
    # Its author is no director or officer here, and overrules them.
    as_moderator: bool = False

    @property
    def role(self) -> str:
        return "moderator" if self.as_moderator else "director"
