"""The old and the new value of whatever a director's act changes in a tournament."""

from collections.abc import Iterable

from wyps._services.competitions.changes import (
    Change,
    Value,
    change_of,
    change_of_players,
    changes_of_terms,
)
from wyps._services.competitions.tournaments import events
from wyps._services.competitions.tournaments.events import Pair, Result, TournamentFact
from wyps._services.competitions.tournaments.state import ANNULLED, Tournament


def made_by(before: Tournament, fact: TournamentFact) -> tuple[Change, ...]:
    """Nothing for an act whose wording says it all, such as a pause."""
    match fact:
        case events.TermsChanged():
            return changes_of_terms(before.terms, fact.terms)
        case events.DirectorsNamed():
            return change_of_players("co_directors", before.co_directors, fact.co_directors)
        case events.PlayerEntered() if known := before.entrants.get(fact.player):
            status = change_of("entry", known.status, "entered")
            return (*status, *change_of("seeded_at", known.rating, fact.rating))
        case events.PlayerLeft():
            return change_of("entry", before.entrants[fact.player].status, fact.cause)
        case events.RoundProposed() if before.proposal:
            old, new = before.proposal.pairs, fact.pairing.pairs
            if set(old) != set(new):
                old, new = (tuple(p for p in a if p not in b) for a, b in ((old, new), (new, old)))
            return (Change("pairings", _boards(old), _boards(new)),)
        case events.ResultRecorded():
            return (_of_result(before, fact.game, fact.result),)
        case events.GameAnnulled():
            return (_of_result(before, fact.game, ANNULLED),)
        case events.RoundReplayed():
            decided = (g for g in (*fact.annulled, *fact.taken_back) if g in before.results)
            return tuple(_of_result(before, game, ANNULLED) for game in decided)
        case events.TournamentEnded():
            return change_of("status", before.status, fact.status)
    return ()


def _boards(pairs: Iterable[Pair]) -> Value:
    pairs = list(pairs)
    words = ", ".join("{} against {}" if pair.white else "a bye for {}" for pair in pairs)
    seated = tuple(player for pair in pairs for player in (pair.black, pair.white) if player)
    return Value(words or "none", seated)


def _of_result(before: Tournament, game: str, new: Result) -> Change:
    pair = before.pair_of(game)
    return Change("result", _result(pair, before.results.get(game)), _result(pair, new))


def _result(pair: Pair, result: Result | None) -> Value:
    if result is None:
        return Value("none yet")
    if result.winner is None:
        return Value(f"nobody wins ({result.reason})")
    winner = pair.black if result.winner == "black" else pair.white or ""
    return Value(f"{{}} wins as {result.winner} ({result.reason})", (winner,))
