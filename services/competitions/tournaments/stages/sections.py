"""What an entry list's facts do to its sections, in the same transaction."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from wyps._services.competitions.acts import Act
from wyps._services.competitions.competition import NOW, Listed, require_director
from wyps._services.competitions.tournaments import directing, entries, events, finality, progress
from wyps._services.competitions.tournaments.events import TournamentFact
from wyps._services.competitions.tournaments.stages import links, splitting
from wyps._services.competitions.tournaments.stages.events import (
    ChampionshipSet,
    FormedSection,
    LateEntryPlaced,
    SectionsFormed,
)
from wyps._services.competitions.tournaments.stages.links import Change
from wyps._services.competitions.tournaments.state import TOURNAMENTS, Tournament
from wyps._services.core import texts
from wyps._services.core.backend import Transaction
from wyps._services.core.refusals import StateConflict

Decision = Callable[[Tournament], Sequence[TournamentFact]]


def step(transaction: Transaction, entry_list: Tournament) -> list[TournamentFact]:
    """It is under way for as long as one of its sections is."""
    ids = [section.tournament for section in entry_list.stage.sections]
    are_over = all(s.state.is_over for s in TOURNAMENTS.find_all(transaction.begin(), ids).values())
    if entry_list.status == "playing" and are_over:
        return [events.TournamentEnded("finished")]
    return [events.TournamentReopened()] if entry_list.status == "finished" and not are_over else []


def due_at(transaction: Transaction, entry_list: Tournament) -> int | None:
    return NOW if step(transaction, entry_list) else None


def carry_out(
    transaction: Transaction, change: Change, entry_list: Tournament, fact: TournamentFact
) -> None:
    """For an entry list that has split."""
    formed, act = entry_list.stage.sections, getattr(fact, "act", None)
    own = [*filter(None, [entry_list.stage.section_of(getattr(fact, "player", ""))])]

    def pass_to(sections: Sequence[FormedSection], decision: Decision, over: bool = False) -> None:
        def decide(section: Tournament) -> Sequence[TournamentFact]:
            if act and not act.as_moderator:
                require_director(section, act.by)
            return decision(section) if over or not section.is_over else []

        for section in sections:
            change(transaction, section.tournament, decide)

    match fact:
        case SectionsFormed():
            for section in formed:
                _open(transaction, change, entry_list, section)
            links.pass_on(transaction, entry_list)
        case LateEntryPlaced():
            pass_to(own, partial(_late_entry, entry_list, fact.player), over=True)
        case events.PlayerEntered(act=Act() as by):
            pass_to(own, partial(_readmit, by, fact.player))
        case events.PlayerEntered():
            pass_to(own, lambda section: entries.join(section, fact.player, fact.rating))
        case events.PlayerLeft(act=Act() as by):
            pass_to(own, lambda section: entries.remove(section, by, fact.player))
        case events.PlayerLeft():
            pass_to(own, lambda section: entries.withdraw(section, fact.player))
        case events.PauseSet():
            pass_to(formed, lambda section: directing.pause(section, fact.act, fact.paused))
        case events.DirectorsNamed():
            pass_to(formed, lambda _: [fact], over=True)
        case events.ResultsDeclaredFinal():
            pass_to(formed, partial(finality.declare_final_if_finished, act=fact.act), over=True)
        case events.TournamentEnded(act=Act() as by):
            pass_to(formed, lambda section: directing.cancel(section, by))


def _open(
    transaction: Transaction, change: Change, entry_list: Tournament, section: FormedSection
) -> None:
    connection, id = transaction.begin(), section.tournament
    names = entry_list.terms.name, entry_list.terms.sections[section.number - 1].name
    written = texts.read(connection, names)
    name = texts.keep(connection, ", ".join(written.get(part, "") for part in names))
    facts: list[TournamentFact] = [
        splitting.creation(entry_list, section, name),
        splitting.assignment(entry_list, section.players),
        ChampionshipSet(entry_list.stage.championship),
    ]
    TOURNAMENTS.append(transaction, id, None, facts)
    change(transaction, id, lambda opened: progress.start(opened, None))


def _late_entry(entry_list: Tournament, player: str, section: Tournament) -> list[TournamentFact]:
    if section.is_over:
        raise StateConflict("the section for that rating is over")
    # Called only to raise if the section would refuse this player.
    entries.enter_listed(section, None, {player: Listed(0, rating_was_given=False)})
    return [splitting.assignment(entry_list, [player])]


def _readmit(act: Act, player: str, section: Tournament) -> list[TournamentFact]:
    # Lifting a sanction must succeed even where a bracket has no place left for the player.
    with suppress(*([StateConflict] if act.as_moderator else [])):
        return entries.admit(section, act, player)
    return []
