"""Arenas: one that needs no database, for tests of decisions, and one for the exhibition."""

from dataclasses import replace

from tests.support.client import ok
from tests.support.competitions import ACT, entered
from tests.support.decisions import START
from tests.support.stack import eventually
from wyps._services.competitions.tournaments import progress
from wyps._services.competitions.tournaments.events import Result, ResultRecorded
from wyps._services.competitions.tournaments.standings import standings

BOTH = ("black", "white")


class Night:
    """Times are seconds from its start."""

    def __init__(self, players="abcd", minutes=60, **terms):
        past = entered("arena", players, duration=minutes * 60_000, **terms)
        self.past = past.when(progress.start, ACT).and_store()
        self.facts = []

    @property
    def state(self):
        return self.past.state

    @property
    def now(self):
        return (self.past.time - START) / 1000

    def add(self, *facts):
        self.past = self.past.and_then(*facts)
        self.facts += [(fact, self.past.time) for fact in facts]

    def do(self, decision, *arguments, **named):
        self.add(*self.past.when(decision, *arguments, **named).facts)

    def wait(self, seconds):
        """As a prompt worker does. Gives the games that began, as sets of their players."""
        until, before = self.past.time + round(1000 * seconds), len(self.state.rounds)
        while (due := progress.due_at(self.state)) and due <= until:
            self.past = replace(self.past, time=max(due, self.past.time))
            steps = progress.advance(self.state, self.past.time)
            assert steps
            self.add(*steps)
        self.past = replace(self.past, time=until)
        return [{pair.black, pair.white} for wave in self.state.rounds[before:] for pair in wave]

    def game_of(self, player):
        running = self.state.unfinished().items()
        return next(game for game, pair in running if player in (pair.black, pair.white))

    def win(self, *players, reason="connection", moved=BOTH):
        for player in players:
            game = self.game_of(player)
            colour = "black" if self.state.pair_of(game).black == player else "white"
            result = Result(colour, reason, played=moved == BOTH, moved=moved)
            self.add(ResultRecorded(game, result, late=self.state.floor.is_time_up(self.past.time)))

    def points(self):
        return {row.player: row.points for row in standings(self.state)}


def exhibited(host, others):
    """One that is under way, and the host's game in it."""
    terms = {"name": "Club night", "format": "arena", "variant": "standard", "size": 7}
    terms |= {"duration": 7200, "clock": {"initial": 7200}, "first_move_within": 7200}
    path = f"/tournaments/{ok(host.post('/tournaments', **terms), 201)['id']}"
    for player in (host, *others):
        ok(player.post(f"{path}/join"))
    ok(others[-1].post(f"{path}/sit-out"))
    ok(host.post(f"{path}/start"))
    (wave,) = eventually(lambda: host.read(path)["rounds"])
    (game,) = (p["game"] for p in wave["pairings"] if host.name in (p["black"], p["white"]))
    return {"arena": path, "arena-game": f"/games/{game}"}
