"""`arithmetic`: equal digits, or three or more with a constant step."""

from itertools import pairwise

from wyps._engine.lexicons.digits import DIGITS
from wyps._engine.lexicons.lexicon import LONGEST_PATH, digest_of


class Sequences:
    stones = DIGITS
    kind = "arithmetic"
    text = f"{kind}\n{stones}\n"
    digest = digest_of(text)

    def objection(self, word: str) -> str | None:
        steps = {int(second) - int(first) for first, second in pairwise(word)}
        if len(steps) > 1:
            return f"{word} does not go up or down by a constant step"
        if steps != {0} and len(word) < 3:
            return f"{word} is too short: a sequence that goes up or down needs three digits"
        return None

    def listed_length(self, asked: int | None, *, on_server: bool = False) -> int:
        return min(asked or LONGEST_PATH, LONGEST_PATH)

    def vocabulary(self, length: int) -> list[str]:
        equal = [str(digit) * count for digit in range(10) for count in range(2, LONGEST_PATH + 1)]
        runs = [
            "".join(map(str, range(first, 10 if step > 0 else -1, step)))
            for first in range(10)
            for step in range(-4, 5)
            if step
        ]
        return sorted(equal + [run[:end] for run in runs for end in range(3, len(run) + 1)])


SEQUENCES = Sequences()
