"""Watching whether the players of live tournaments can still reach the site."""

import logging
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from wyps._events.connection import Connection
from wyps._services.competitions.tournaments import commands, interruptions, progress
from wyps._services.competitions.tournaments.events import TournamentFact
from wyps._services.competitions.tournaments.interruptions import Board, Drop
from wyps._services.competitions.tournaments.state import TOURNAMENTS, Tournament
from wyps._services.core import outages
from wyps._services.core.backend import Backend, Transaction
from wyps._services.core.job_kinds import JobKind
from wyps._services.core.streams import UnknownEvent
from wyps._services.games import commands as games
from wyps._services.games import decide as game_rules
from wyps._services.games.clock import SLOW
from wyps._services.games.state import GAMES
from wyps._services.players import connections
from wyps._services.players.names import is_house

WATCH_SECONDS = 1.0

_NEXT_ROUND_SOON_MS = 60_000
_FLAG_WAITS_MS = 500
_FRESH_SECONDS = 0.25

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Hall:
    tournament: Tournament
    # Those who have a game running or, between rounds, will have one soon.
    people: list[str]
    last_connected: dict[str, int]
    boards: list[Board]
    uptime: outages.Uptime

    def drop(self) -> Drop | None:
        tournament, (now, last_beat, last_outage) = self.tournament, self.uptime
        if tournament.interruption or now - last_beat > outages.OUTAGE_MS:
            return None
        not_before, times = tournament.interruption_changed_at, list(self.last_connected.values())
        found = interruptions.disconnection(len(self.people), times, not_before, now)
        # Nobody moves during an outage, so only a silence that began after it counts.
        return found or interruptions.silence(self.boards, max(not_before, last_outage), now)

    def is_certain(self, drop: Drop) -> bool:
        """After an outage, everyone needs time to connect again."""
        now, _, last_outage = self.uptime
        return drop._replace(since=max(drop.since, last_outage)).is_certain(now)


def _is_live(tournament: Tournament) -> bool:
    terms = tournament.terms
    return (
        tournament.status == "playing" and terms.clock.initial < SLOW and not terms.over_the_board
    )


def _people(tournament: Tournament, now: int) -> list[str]:
    if running := tournament.unfinished():
        seated = {
            player
            for game, pair in running.items()
            if not tournament.is_over_the_board(game)
            and (
                tournament.interruption
                or tournament.round_of(game) not in tournament.stopped_rounds
            )
            for player in (pair.black, pair.white)
        }
    else:
        due = progress.next_step_at(tournament)
        is_soon = due and due < now + _NEXT_ROUND_SOON_MS and not progress.is_played_out(tournament)
        seated = {*tournament.active()} if is_soon or tournament.interruption else set()
    return [player for player in seated if player and not is_house(player)]


def _look(connection: Connection, tournament: Tournament, uptime: outages.Uptime) -> _Hall:
    people = _people(tournament, uptime.now) if _is_live(tournament) else []
    if len(people) < interruptions.FEWEST_PLAYERS and not tournament.interruption:
        return _Hall(tournament, people, {}, [], uptime)
    present = set(people)
    ids = [id for id, pair in tournament.unfinished().items() if present & {pair.black, pair.white}]
    boards = [
        Board(game.state.created_at, game.head.time, game.state.ply)
        for game in GAMES.find_all(connection, ids).values()
        if not game.state.is_over
    ]
    return _Hall(tournament, people, connections.last_seen(connection, people), boards, uptime)


class Watcher:
    """Any number may run. Each looks again under the tournament's lock before it acts."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._back_since: dict[str, int] = {}
        # By tournament: the `time.monotonic()` until which a drop is taken to be so, or not.
        self._suspicions: dict[str, tuple[float, bool]] = {}

    def watch(self) -> None:
        self._suspicions = {}
        with self._backend.connection() as connection:
            rows = connection.execute(
                "SELECT stream FROM tournaments WHERE status = 'playing'"
                " AND (summary -> 'clock' ->> 'initial')::bigint < %s"
                " AND cardinality(entrants) >= %s",
                (SLOW, interruptions.FEWEST_PLAYERS),
            )
            halls, uptime = [], outages.uptime(connection)
            for (stream,) in rows.fetchall():
                # One that cannot be read is for the audit, and must not hold up the others.
                with suppress(UnknownEvent):
                    tournament = TOURNAMENTS.load(connection, TOURNAMENTS.id_of(stream)).state
                    halls.append(_look(connection, tournament, uptime))
        back_since, self._back_since = self._back_since, {}
        for hall in halls:
            id = hall.tournament.id
            if hall.tournament.interruption:
                if self._may_go_on(hall, back_since.get(id)):
                    self._backend.transact(partial(_resume, hall))
            elif (drop := hall.drop()) and hall.is_certain(drop):
                self._backend.transact(partial(_interrupt, id))

    def _may_go_on(self, hall: _Hall, back_since: int | None) -> bool:
        tournament, now = hall.tournament, hall.uptime.now
        if tournament.paused:
            # A director has taken charge.
            return False
        if interruptions.are_back(tournament, hall.people, hall.last_connected, hall.boards, now):
            back_since = self._back_since[tournament.id] = back_since or now
            if now - back_since >= interruptions.BACK_FOR_MS:
                return True
        return now - tournament.interruption_changed_at >= interruptions.LONGEST_MS

    def watch_clock(self, transaction: Transaction, stream: str) -> None:
        """As `games.watch_clock`, but no flag falls while it seems that most have dropped."""
        game = GAMES.load(transaction.begin(), GAMES.id_of(stream))
        id, due = game.state.terms.tournament, game_rules.flag_falls_at(game.state)
        if id and due and due <= transaction.now and self._suspects_drop(transaction, id):
            due = transaction.now + _FLAG_WAITS_MS
            transaction.enqueue(JobKind.WATCH_CLOCK, stream, game.head.version, due=due)
        else:
            games.watch_clock(transaction, stream)

    def _suspects_drop(self, transaction: Transaction, id: str) -> bool:
        """One look serves all the flags that fall together."""
        until, is_suspected = self._suspicions.get(id, (0, False))
        if until < time.monotonic():
            connection = transaction.begin()
            tournament = TOURNAMENTS.load(connection, id).state
            is_suspected = bool(_look(connection, tournament, outages.uptime(connection)).drop())
            self._suspicions[id] = time.monotonic() + _FRESH_SECONDS, is_suspected
        return is_suspected


def _interrupt(id: str, transaction: Transaction) -> None:
    def decide(tournament: Tournament) -> list[TournamentFact]:
        hall = _look(transaction.begin(), tournament, outages.uptime(transaction.begin()))
        if (drop := hall.drop()) and hall.is_certain(drop):
            log.warning("most players of tournament %s are %s: its clocks stop", id, drop.sign)
            return interruptions.interrupt(tournament, drop)
        return []

    commands.change(transaction, id, decide)


def _resume(hall: _Hall, transaction: Transaction) -> None:
    def decide(tournament: Tournament) -> list[TournamentFact]:
        is_as_seen = tournament.interruption == hall.tournament.interruption
        return interruptions.resume(tournament, None) if is_as_seen else []

    commands.change(transaction, hall.tournament.id, decide)
