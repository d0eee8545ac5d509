"""What the games of a match add up to so far."""

from collections.abc import Iterator

from msgspec.structs import asdict

from wyps._services.botkit.matches.score import Score
from wyps._services.botkit.matches.sprt import Sprt
from wyps._services.botkit.matches.terms import Played, Terms


class Tally:
    def __init__(self, terms: Terms, sprt: Sprt | None) -> None:
        self.terms, self.sprt = terms, sprt
        self.games: dict[int, Played] = {}

    @property
    def is_decided(self) -> bool:
        return bool(self.sprt and self.sprt.verdict)

    def add(self, played: Played) -> None:
        """The test takes pairs in order of number, or it would favour whoever wins quickly."""
        self.games[played.game] = played
        while self.sprt and not self.is_decided:
            first = 2 * sum(self.sprt.pairs)
            if not (first in self.games and first + 1 in self.games):
                return
            self.sprt.add(self._is_won(first) + self._is_won(first + 1))

    def score(self, rival: int | None = None) -> Score:
        numbers = [n for n in self._counted() if rival in (None, self.terms.rival_in(n))]
        return Score(sum(map(self._is_won, numbers)), len(numbers))

    def to_json(self) -> dict[str, object]:
        report = asdict(self.terms) | self.score().to_json() | {"forfeits": self._forfeits()}
        if self.sprt:
            report["sprt"] = self.sprt.to_json()
        if self.terms.rivals > 1:
            report["gauntlet"] = [{"player": name, **s.to_json()} for name, s in self._by_rival()]
        return report

    def lines(self) -> Iterator[str]:
        terms, total = self.terms, self.score()
        for name, score in self._by_rival():
            yield score.sentence(terms.players[0], name)
        if terms.rivals > 1:
            yield total.sentence(terms.players[0], "all")
        lost = f", {self._forfeits()} lost by a fault" if self._forfeits() else ""
        yield (
            f"{total.games} games of {terms.variant} on size {terms.size}{lost}; seed {terms.seed}"
        )
        if self.sprt:
            yield self.sprt.sentence()

    def _counted(self) -> list[int]:
        """Games that other cores finished beyond the verdict are left out, so a seed repeats."""
        if self.sprt and self.is_decided:
            return list(range(2 * sum(self.sprt.pairs)))
        return list(self.games)

    def _is_won(self, number: int) -> bool:
        return self.games[number].winner == self.terms.colour_of_first(number)

    def _forfeits(self) -> int:
        return sum(bool(self.games[number].fault) for number in self._counted())

    def _by_rival(self) -> list[tuple[str, Score]]:
        rivals = enumerate(self.terms.players[1:], 1)
        return [(name, score) for seat, name in rivals if (score := self.score(seat)).games]
