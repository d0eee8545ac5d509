"""Deciding which section of an entry list each player goes to."""

from collections.abc import Sequence
from dataclasses import replace

from wyps._services.competitions.acts import Act
from wyps._services.competitions.tournaments.events import (
    Terms,
    TournamentCreated,
    TournamentFact,
)
from wyps._services.competitions.tournaments.stages.events import (
    Assigned,
    FormedSection,
    LateEntryPlaced,
    PlayerMoved,
    PlayersAssigned,
    Qualifier,
    SectionsFormed,
)
from wyps._services.competitions.tournaments.state import Tournament
from wyps._services.competitions.tournaments.terms import largest_field
from wyps._services.core.ids import derived_id
from wyps._services.core.refusals import Invalid, StateConflict


def section_id(entry_list: str, number: int) -> str:
    return derived_id(entry_list, "section", number)


def intended(entry_list: Tournament) -> dict[str, int]:
    """Each player's section by the director's hand or by rating, whatever sizes that gives."""
    players = list(filter(entry_list.is_active, entry_list.by_rating()))
    count = len(entry_list.terms.sections)
    if _has_bounds(entry_list.terms):
        by_rating = {player: _by_bounds(entry_list, player) for player in players}
    else:
        parts = min(count, len(players) // 2)
        by_rating = {player: at * parts // len(players) + 1 for at, player in enumerate(players)}
    moved = {p: number for p, number in entry_list.stage.moved.items() if number <= count}
    return {player: moved.get(player, number) for player, number in by_rating.items()}


def split(entry_list: Tournament) -> tuple[FormedSection, ...]:
    """As it would be now. A section that is left with nobody is not formed."""
    numbers = intended(entry_list)
    groups = {
        number: [player for player in numbers if numbers[player] == number]
        for number in range(1, len(entry_list.terms.sections) + 1)
    }
    for number in reversed(groups):
        others = [other for other in _nearest(number, list(groups)) if groups[other]]
        if len(groups[number]) == 1 and others:
            groups[others[0]].append(groups[number].pop())
    most, seed = largest_field(replace(entry_list.terms, sections=())), list(numbers).index
    for number, group in groups.items():
        group.sort(key=seed)
        for other in sorted(groups, key=lambda other: (other < number, abs(other - number))):
            # The lowest rated go where there is room, and nobody goes there alone.
            while len(groups[other]) < most and (len(group) > most or len(groups[other]) == 1):
                if other == number or len(group) <= 2:
                    break
                groups[other].append(group.pop())
    return tuple(
        FormedSection(number, section_id(entry_list.id, number), tuple(sorted(group, key=seed)))
        for number, group in groups.items()
        if group
    )


def place_players(entry_list: Tournament) -> list[TournamentFact]:
    """What follows any change to an entry list that has started."""
    stage = entry_list.stage
    if not entry_list.terms.sections or entry_list.status != "playing":
        return []
    if not stage.sections:
        return [SectionsFormed(split(entry_list))]
    placed = {player for section in stage.sections for player in section.players}
    late = (player for player in entry_list.active() if player not in placed)
    return [LateEntryPlaced(player, _for_late_entry(entry_list, player)) for player in late]


def move(
    entry_list: Tournament, act: Act, player: str, section: int | None
) -> list[TournamentFact]:
    count, stage = len(entry_list.terms.sections), entry_list.stage
    if not count:
        raise StateConflict("this tournament has no sections")
    if (section or 0) > count:
        raise Invalid(f"section: there are only {count}")
    if player not in entry_list.entrants:
        raise StateConflict("that player has not entered this tournament")
    if stage.moved.get(player) == section:
        return []
    entry_list.require_not_over()
    if stage.section_of(player):
        raise StateConflict("the sections have started, and that player is in one")
    return [PlayerMoved(player, section, act)]


def creation(entry_list: Tournament, section: FormedSection, name: str) -> TournamentCreated:
    """It is played by the list's terms. Those of entry stay with the list."""
    old = entry_list.terms
    earlier = (s for s in entry_list.stage.sections if s.number < section.number)
    # An odd section has a table to spare, for a late entry.
    tables = sum((len(s.players) + 1) // 2 for s in earlier) if old.over_the_board else 0
    terms = replace(
        old,
        name=name,
        first_table=old.first_table + tables,
        sections=(),
        starts_at=None,
        repeat=None,
        min_players=2,
        max_players=None,
        approval=False,
        check_in=False,
        invitation_only=False,
        min_rating=None,
        max_rating=None,
    )
    return TournamentCreated(entry_list.director, terms, entry_list.co_directors)


def assignment(entry_list: Tournament, players: Sequence[str]) -> PlayersAssigned:
    entrants = ((player, entry_list.entrants[player]) for player in players)
    apart = (sorted(pair) for pair in entry_list.forbidden if pair <= set(players))
    return PlayersAssigned(
        entry_list.id,
        tuple(Assigned(player, e.rating, tuple(sorted(e.skips))) for player, e in entrants),
        tuple(sorted((one, other) for one, other in apart)),
        entry_list.paused,
    )


def share_of(section: FormedSection, takes: Sequence[Qualifier]) -> tuple[Qualifier, ...]:
    """Of what a playoff takes from the entry list."""
    own = (each for each in takes if each.section in (None, section.number))
    return tuple(Qualifier(section.tournament, each.top) for each in own)


def _has_bounds(terms: Terms) -> bool:
    return terms.sections[0].min_rating is not None


def _by_bounds(entry_list: Tournament, player: str) -> int:
    rating, sections = entry_list.entrants[player].rating, entry_list.terms.sections
    return next(
        number
        for number, section in enumerate(sections, 1)
        if section.min_rating is None or section.min_rating <= rating
    )


def _nearest(number: int, numbers: Sequence[int]) -> list[int]:
    """The stronger sections first: a player may play up, and plays down only if they must."""
    others = (other for other in numbers if other != number)
    return sorted(others, key=lambda other: (other > number, abs(other - number)))


def _for_late_entry(entry_list: Tournament, player: str) -> int:
    stage, entrants = entry_list.stage, entry_list.entrants
    formed = [section.number for section in stage.sections]
    wanted = stage.moved.get(player)
    if wanted is None and _has_bounds(entry_list.terms):
        wanted = _by_bounds(entry_list, player)
    if wanted is not None:
        return wanted if wanted in formed else _nearest(wanted, formed)[0]
    # With equal parts: the strongest in which the rating would not be the lowest.
    for section in stage.sections:
        by_rating = (p for p in section.players if p not in stage.moved)
        if any(entrants[other].rating < entrants[player].rating for other in by_rating):
            return section.number
    return formed[-1]
