"""Judging a round: by pairing it again, or, if another pairer made it, by the format's rules."""

import signal
from collections import Counter
from concurrent.futures import Future, ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from typing import Self

from wyps._events.event import Event
from wyps._services.audit import teams
from wyps._services.audit.findings import Fault, blaming, require
from wyps._services.competitions.tournaments import progress
from wyps._services.competitions.tournaments.events import Pair, Pairing
from wyps._services.competitions.tournaments.formats import berger, dutch, swiss
from wyps._services.competitions.tournaments.formats.catalogue import rules_of
from wyps._services.competitions.tournaments.formats.dutch import NoLegalPairing
from wyps._services.competitions.tournaments.formats.rules import seated
from wyps._services.competitions.tournaments.proposals import BY_HAND
from wyps._services.competitions.tournaments.scores import available
from wyps._services.competitions.tournaments.state import Tournament

# In players. A process takes a second or two to start, and then up to 200 MB.
_WORTH_A_PROCESS = 200
_MOST_PROCESSES = 8


def without_games(pairing: Pairing) -> Pairing:
    return replace(pairing, pairs=tuple(replace(pair, game=None) for pair in pairing.pairs))


def is_ours(tournament: Tournament, pairing: Pairing) -> bool:
    return pairing.pairer == rules_of(tournament.terms).pairer


def judge(tournament: Tournament, pairing: Pairing) -> None:
    require(pairing.pairer != BY_HAND, "no director changed this round")
    require(tournament.terms.boards or not pairing.matches, "it has matches, and no teams")
    if not is_ours(tournament, pairing) and tournament.terms.boards:
        teams.judge_by_the_rules(tournament, without_games(pairing))
    elif not is_ours(tournament, pairing):
        _judge_by_the_rules(tournament, pairing)
    elif without_games(pairing) != _ours(tournament, pairing.round):
        raise Fault(f"{pairing.pairer} pairs round {pairing.round} otherwise")


class Judge:
    """Judges rounds in other processes where that pays. Leaving `with` waits for their verdicts."""

    def __init__(self, processes: int, judged_until: int = 0) -> None:
        self._judged_until = judged_until
        self._processes = min(processes, _MOST_PROCESSES)
        self._pool: ProcessPoolExecutor | None = None
        self._verdicts: list[tuple[Event, Future[None]]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        try:
            # Even if a later event was found to be wrong: the first fault is the one to name.
            for event, verdict in self._verdicts if issubclass(failure or Fault, Exception) else ():
                with blaming(event):
                    verdict.result()
        finally:
            if self._pool:
                self._pool.shutdown(cancel_futures=True)

    def judge(self, event: Event, tournament: Tournament, pairing: Pairing) -> None:
        if event.version <= self._judged_until:
            return
        is_slow = pairing.pairer == dutch.PAIRER and len(tournament.entrants) >= _WORTH_A_PROCESS
        if not is_slow or self._processes < 2:
            judge(tournament, pairing)
            return
        self._pool = self._pool or ProcessPoolExecutor(
            self._processes, get_context("spawn"), signal.signal, (signal.SIGINT, signal.SIG_IGN)
        )
        self._verdicts.append((event, self._pool.submit(judge, tournament, pairing)))


def _ours(tournament: Tournament, round: int) -> Pairing:
    try:
        return progress.pairing_for(tournament, round)
    except NoLegalPairing as error:
        raise Fault(str(error)) from error


def _judge_by_the_rules(tournament: Tournament, pairing: Pairing) -> None:
    pairs, format = pairing.pairs, tournament.terms.format
    if format == "knockout" or not any(pair.white for pair in pairs):
        # A bracket leaves no choice but of colours, and a round with no game needs a reason.
        ours = _ours(tournament, pairing.round).pairs
        require({*map(_match, pairs)} == {*map(_match, ours)}, "these are not the round's matches")
        require(len(pairs) == len(ours), "a match is paired twice")
        return
    due = available(tournament) if format == "swiss" else set(tournament.seeding)
    require(seated(pairs) == Counter(due), "not every player in this round is paired exactly once")
    byes = [pair.black for pair in pairs if pair.white is None]
    require(len(byes) <= 1, "more than one player has a bye")
    earlier = Counter(map(_match, tournament.pairs()))
    if format == "swiss":
        swiss.check(tournament, pairs)
        require(not any(earlier[_match(Pair(p))] for p in byes), "a player has a second bye")
    else:
        cycle = (pairing.round - 1) // berger.rounds_in_cycle(len(due))
        is_first = all(earlier[_match(pair)] <= cycle for pair in pairs)
        require(is_first, "two players meet twice in one cycle")


def _match(pair: Pair) -> tuple[frozenset[str | None], int | None]:
    return frozenset((pair.black, pair.white)), pair.match
