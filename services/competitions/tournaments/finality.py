"""Results that directors can no longer change: those declared final, and a moderator's."""

from wyps._services.competitions.acts import Act
from wyps._services.competitions.entry.terms import differing, only_present_it
from wyps._services.competitions.tournaments import events
from wyps._services.competitions.tournaments.events import TournamentFact
from wyps._services.competitions.tournaments.stages.events import PlayoffLinked
from wyps._services.competitions.tournaments.state import Tournament
from wyps._services.core.refusals import NotAllowed, StateConflict

# What it takes to see through the games that a moderator has had played again.
_RUNNING_PLAY = (
    events.RoundProposed,
    events.ProposalAnswered,
    events.PauseSet,
    events.ClocksSet,
    events.PlayResumed,
    events.TimeGiven,
    events.GameTakenToBoard,
)


def declare_final(tournament: Tournament, act: Act) -> list[TournamentFact]:
    if tournament.is_final:
        return []
    if tournament.status != "finished":
        raise StateConflict("results can be declared final once the tournament has finished")
    return [events.ResultsDeclaredFinal(act)]


def declare_final_if_finished(part: Tournament, act: Act) -> list[TournamentFact]:
    """For a division or a section, when its league or entry list is declared final."""
    return declare_final(part, act) if part.status == "finished" else []


def require_open_to(tournament: Tournament, fact: TournamentFact) -> None:
    """Every fact passes through here before it is stored, and again when it is verified."""
    act: Act | None = getattr(fact, "act", None)
    if act is None or act.as_moderator or isinstance(fact, events.DirectorsNamed | PlayoffLinked):
        return
    if isinstance(fact, events.TermsChanged) and only_present_it(
        differing(tournament.terms, fact.terms)
    ):
        return
    games = _games_decided_by(fact)
    if tournament.ruled_by_moderators.intersection(games):
        raise NotAllowed("a moderator has ruled on that game, so only a moderator can change it")
    is_first_result = bool(games) and not any(game in tournament.results for game in games)
    if tournament.is_final and not (is_first_result or isinstance(fact, _RUNNING_PLAY)):
        raise NotAllowed("the results were declared final, so only a moderator can change them")


def _games_decided_by(fact: TournamentFact) -> tuple[str, ...]:
    if isinstance(fact, events.ResultRecorded | events.GameAnnulled):
        return (fact.game,)
    return (*fact.annulled, *fact.taken_back) if isinstance(fact, events.RoundReplayed) else ()
