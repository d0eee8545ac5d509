"""Which terms go with sections and qualifiers, and which facts a stage can take."""

from itertools import pairwise

from wyps._services.competitions.labels import label_of
from wyps._services.competitions.tournaments import events
from wyps._services.competitions.tournaments.events import Terms, TournamentFact
from wyps._services.competitions.tournaments.state import Tournament
from wyps._services.core.refusals import Invalid, NotAllowed, StateConflict

MOST_SOURCES = 16
MOST_SECTIONS = 16
LARGEST_ENTRY_LIST = 512

# Nobody enters a playoff, so these would mean nothing.
_NOT_FOR_A_PLAYOFF = ("sections", "approval", "check_in", "max_players", "repeat")
# All that still concerns an entry list once it has split.
_ABOUT_ENTRY = frozenset(
    {"name", "description", "unlisted", "approval", "max_players", "allow_bots", "timezone"}
    | {"invitation_only", "min_rating", "max_rating", "open_to_all"}
)


def check(terms: Terms) -> None:
    if terms.start_by_hand and not terms.qualifiers:
        raise Invalid("start_by_hand: this needs qualifiers. Others wait unless given starts_at")
    if terms.start_by_hand and terms.starts_at:
        raise Invalid("start_by_hand: give this or starts_at, and not both")
    name = "qualifiers" if terms.qualifiers else "sections" if terms.sections else None
    if name and terms.boards:
        raise Invalid(f"{name}: this is for single players, and not for teams")
    if name and terms.format == "arena":
        raise Invalid(f"{name}: an arena takes whoever comes, though a playoff can follow it")
    if terms.qualifiers:
        _check_qualifiers(terms)
    if terms.sections:
        _check_sections(terms)


def _check_qualifiers(terms: Terms) -> None:
    for name in _NOT_FOR_A_PLAYOFF:
        if getattr(terms, name):
            raise Invalid(f"{name}: this does not go with qualifiers, which fix the field")
    named = [(each.tournament, each.section) for each in terms.qualifiers]
    overlap = any(section and (tournament, None) in named for tournament, section in named)
    if overlap or len(set(named)) < len(named):
        raise Invalid("qualifiers: a tournament or section can be named only once")


def _check_sections(terms: Terms) -> None:
    if len(terms.sections) < 2:
        raise Invalid("sections: name at least two, or none")
    *bounds, last = (section.min_rating for section in terms.sections)
    given = [bound for bound in bounds if bound is not None]
    if last is not None:
        raise Invalid("sections: the last takes everyone else, so it has no min_rating")
    if given and len(given) < len(bounds):
        raise Invalid("sections: give a min_rating to all but the last, or to none for equal parts")
    if any(upper <= lower for upper, lower in pairwise(given)):
        raise Invalid("sections: list the strongest first, each with a lower min_rating")


def is_waiting(tournament: Tournament) -> bool:
    """Whether it is a playoff whose field is still to be made."""
    return bool(tournament.terms.qualifiers) and not (
        tournament.stage.qualified or tournament.is_over
    )


def require_open_to(tournament: Tournament, fact: TournamentFact) -> None:
    """Every fact passes through here before it is stored, and again when it is verified."""
    stage = tournament.stage
    match fact:
        case events.PlayerEntered() if fact.player not in tournament.entrants:
            require_takes_entries(tournament)
        case events.TournamentStarted() | events.TournamentEnded(act=None):
            if is_waiting(tournament):
                raise StateConflict("its field has not qualified yet")
        case events.RoundPaired() | events.RoundProposed() if tournament.terms.sections:
            raise StateConflict("an entry list has no rounds")
        case events.RoundSkipped() | events.PairForbidden() if stage.sections:
            raise StateConflict("the sections have started: do this in the section")
        case events.TermsChanged():
            _check_change(tournament, fact.terms)


def require_takes_entries(tournament: Tournament) -> None:
    if qualifiers := tournament.terms.qualifiers:
        sources = ", ".join(dict.fromkeys(each.tournament for each in qualifiers))
        raise NotAllowed(f"nobody can enter a playoff: its players qualify from {sources}")
    if entry_list := tournament.stage.entry_list:
        raise NotAllowed(f"this is a section: enter through its entry list, {entry_list}")


def _check_change(tournament: Tournament, new: Terms) -> None:
    old, stage = tournament.terms, tournament.stage
    changed = [name for name, value in vars(new).items() if getattr(old, name) != value]
    if stage.sections and (of_play := [name for name in changed if name not in _ABOUT_ENTRY]):
        raise StateConflict(f"the sections have started: change “{label_of(of_play[0])}” in each")
    if tournament.status != "open":
        return
    if "qualifiers" in changed and tournament.entrants:
        raise StateConflict("qualifiers: players have entered this tournament already")
    if old.qualifiers and not new.qualifiers:
        raise Invalid("qualifiers: a playoff needs a source. To do without the playoff, cancel it")
    if stage.playoffs and len(old.sections) != len(new.sections):
        raise StateConflict("sections: a playoff counts on their number. Cancel the playoff first")
