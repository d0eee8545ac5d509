"""Every format, by its name in a tournament's terms."""

from wyps._services.competitions.teams.formats import TEAM_FORMATS
from wyps._services.competitions.tournaments.events import Format, Terms
from wyps._services.competitions.tournaments.formats import arena, knockout, round_robin, swiss
from wyps._services.competitions.tournaments.formats.rules import FormatRules

FORMATS: dict[Format, FormatRules] = {
    "round-robin": round_robin.RULES,
    "swiss": swiss.RULES,
    "knockout": knockout.RULES,
    "arena": arena.RULES,
}


def rules_of(terms: Terms) -> FormatRules:
    if terms.boards and terms.format in TEAM_FORMATS:
        return TEAM_FORMATS[terms.format]
    return FORMATS[terms.format]
