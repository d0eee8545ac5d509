"""How a director's acts read in the public log."""

from typing import assert_never

from wyps._services.competitions.acts import Entry, Involvement, changed_terms, named_directors
from wyps._services.competitions.entry import log as entry_log
from wyps._services.competitions.entry.events import InvitationSet
from wyps._services.competitions.hosting.officers import OfficersSet
from wyps._services.competitions.teams import log as team_log
from wyps._services.competitions.teams.events import TeamFact
from wyps._services.competitions.tournaments import changes, events
from wyps._services.competitions.tournaments.events import Pair, TournamentFact
from wyps._services.competitions.tournaments.stages import log as stages
from wyps._services.competitions.tournaments.stages.events import StageFact
from wyps._services.competitions.tournaments.state import Tournament


def entry(before: Tournament | None, fact: TournamentFact) -> Entry:
    if before is None:
        return Entry("created the tournament")
    if isinstance(fact, StageFact):
        return Entry(*stages.wording(fact))
    if isinstance(fact, TeamFact):
        return team_log.entry(before.teams, before.directors, fact)
    what, players = _wording(before, fact)
    touched = _games_touched(before, fact)
    act = getattr(fact, "act", None)
    in_charge = {*before.directors, *([act.by] if act else [])}
    own_game = any({pair.black, pair.white} & in_charge for pair in touched)
    more = Involvement(game=getattr(fact, "game", None), own_game=own_game)
    return Entry(what, players, more, changes.made_by(before, fact))


def _games_touched(before: Tournament, fact: TournamentFact) -> list[Pair]:
    running = before.unfinished()
    match fact:
        case events.ResultRecorded() | events.GameAnnulled() | events.TimeGiven():
            return [before.pair_of(fact.game)]
        case events.GameTakenToBoard():
            return [before.pair_of(fact.game)]
        case events.PlayerLeft():
            return [pair for pair in running.values() if fact.player in (pair.black, pair.white)]
        case events.RoundReplayed():
            return [before.pair_of(game) for game in (*fact.annulled, *fact.taken_back)]
        case events.ClocksSet() | events.PlayResumed():
            return [pair for game, pair in running.items() if before.round_of(game) in fact.rounds]
        case events.TournamentEnded():
            return list(running.values())
        case events.PairForbidden():
            return [Pair(*fact.players)]
        case events.RoundProposed() if before.proposal:
            return list(set(fact.pairing.pairs) ^ set(before.proposal.pairs))
        case (
            events.TournamentCreated()
            | events.TermsChanged()
            | events.DirectorsNamed()
            | OfficersSet()
            | InvitationSet()
            | events.PlayerEntered()
            | events.PlayerCheckedIn()
            | TeamFact()
            | StageFact()
            | events.RoundSkipped()
            | events.PlayerPaused()
            | events.TournamentStarted()
            | events.RoundProposed()
            | events.ProposalAnswered()
            | events.RoundPaired()
            | events.MatchContinued()
            | events.MatchReseated()
            | events.PauseSet()
            | events.DeadlinePassed()
            | events.PlayInterrupted()
            | events.TournamentReopened()
            | events.ResultsImported()
            | events.ResultsDeclaredFinal()
        ):
            return []
        case _:
            assert_never(fact)


def _wording(before: Tournament, fact: TournamentFact) -> tuple[str, tuple[str, ...]]:
    match fact:
        case events.TermsChanged():
            return changed_terms(before.terms, fact.terms), ()
        case events.DirectorsNamed():
            return named_directors(fact.co_directors)
        case events.PlayerEntered():
            return entry_log.entered(before.terms, fact.rating), (fact.player,)
        case InvitationSet():
            return entry_log.invitation(before.terms, fact), (fact.player,)
        case events.PlayerCheckedIn():
            return "checked {} in", (fact.player,)
        case events.PlayerLeft():
            return "removed {}", (fact.player,)
        case events.RoundSkipped():
            how = "out of" if fact.skipped else "back into"
            return f"took {{}} {how} round {fact.round}", (fact.player,)
        case events.PlayerPaused():
            return "paused {}", (fact.player,)
        case events.PairForbidden():
            return f"{'forbade' if fact.forbidden else 'allowed'} {{}} to meet {{}}", fact.players
        case events.TournamentStarted():
            return "started the tournament", ()
        case events.RoundProposed():
            return f"changed the pairings of round {fact.pairing.round}", ()
        case events.ProposalAnswered():
            verb = "approved" if fact.approved else "discarded"
            return f"{verb} the pairings of round {len(before.rounds) + 1}", ()
        case events.PauseSet():
            return "paused the tournament" if fact.paused else "resumed the tournament", ()
        case events.PlayResumed():
            return "let play go on after most players had dropped", ()
        case events.RoundReplayed():
            later = ", and took back the later ones" if fact.taken_back else ""
            return f"had round {fact.round} played again{later}", ()
        case events.ClocksSet():
            verb = "stopped" if fact.stopped else "restarted"
            return f"{verb} the clocks of round {', '.join(map(str, fact.rounds))}", ()
        case events.ResultRecorded() | events.GameAnnulled() | events.TimeGiven():
            pair = before.pair_of(fact.game)
            return f"{_ruling(before, fact)}, in {{}} against {{}}", (pair.black, pair.white or "")
        case events.GameTakenToBoard():
            pair = before.pair_of(fact.game)
            return "moved {} against {} to a real board", (pair.black, pair.white or "")
        case events.ResultsImported():
            return "imported the results from a file", ()
        case events.ResultsDeclaredFinal():
            return "declared the results final", ()
        case events.TournamentEnded():
            return f"{fact.status} the tournament", ()
        case (
            events.TournamentCreated()
            | OfficersSet()
            | events.RoundPaired()
            | events.MatchContinued()
            | events.MatchReseated()
            | events.DeadlinePassed()
            | events.PlayInterrupted()
            | events.TournamentReopened()
            | TeamFact()
            | StageFact()
        ):
            raise ValueError(f"{type(fact).__name__} is no act of a director in a tournament")
        case _:
            assert_never(fact)


def _ruling(
    before: Tournament, fact: events.ResultRecorded | events.GameAnnulled | events.TimeGiven
) -> str:
    match fact:
        case events.ResultRecorded():
            verb = "entered the result" if fact.result.reason == "reported" else "ruled"
            verb = "corrected the result" if fact.game in before.results else verb
            how = " by forfeit" if fact.result.reason == "forfeit" else ""
            return f"{verb}: {fact.result.winner or 'nobody'} wins{how}"
        case events.GameAnnulled():
            return "annulled the game" + (" and ordered a replay" if fact.replay else "")
        case events.TimeGiven():
            return f"gave {' and '.join(fact.colours)} {fact.amount / 1000:.10g} seconds"
        case _:
            assert_never(fact)
