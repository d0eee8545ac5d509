"""A tournament decided and evolved in memory, with no server and no games."""

from wyps._services.competitions.tournaments import entries, progress, terms
from wyps._services.competitions.tournaments.events import Result, ResultRecorded, TournamentCreated
from wyps._services.competitions.tournaments.state import begin, evolve


class OnPaper:
    """Its players are "1", "2", … in the order of their seeds."""

    def __init__(self, format, players, **given):
        chosen = terms.with_defaults(name="", format=format, variant="standard", size=7, **given)
        self.state = begin("id", TournamentCreated("director", chosen), 0)
        for seed in range(1, players + 1):
            self.apply(entries.join(self.state, str(seed), 3000 - seed))

    def apply(self, facts):
        for fact in facts:
            self.state = evolve(self.state, fact, 1)
        return self

    def start(self):
        return self.apply(progress.start(self.state, None)).advance()

    def advance(self):
        while facts := progress.advance(self.state, 1):
            self.apply(facts)
        return self

    def record(self, game, winner, played=True):
        moved = ("black", "white") if played else ()
        self.apply([ResultRecorded(game, Result(winner, "connection", played, moved))])

    def play_round(self, winner_of):
        for game, pair in self.state.unfinished().items():
            self.record(
                game, "black" if winner_of(pair.black, pair.white) == pair.black else "white"
            )
        return self.advance()

    def play_out(self, winner_of):
        while not self.state.is_over:
            self.play_round(winner_of)
        return self


def better_seed(*players):
    return min(players, key=int)
