"""Keeping unlisted competitions out of strangers' lists. Both projections have these columns."""

from wyps._services.competitions.competition import Competition
from wyps._services.competitions.entry.decide import insiders

# SQL on `tournaments` or `leagues`. `viewer` is a player's id, or null for a stranger.
FINDABLE = "(NOT unlisted OR coalesce(%(viewer)s::text = ANY(insiders), false))"
# What a listed championship or series calls it.
UNNAMED = "An unlisted tournament"


def columns(competition: Competition) -> dict[str, object]:
    unlisted = competition.terms.unlisted
    return {"unlisted": unlisted, "insiders": insiders(competition) if unlisted else []}
