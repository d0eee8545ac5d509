"""What the rules and the kernels need to know of any kind of word."""

from collections.abc import Hashable, Mapping
from hashlib import sha256
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from collections.abc import Sequence

    import numpy as np
    from numpy.typing import NDArray

    Vocabulary = Sequence[str] | NDArray[np.str_]

LONGEST_PATH = 136
# The kernels keep a set of letters in one machine word.
MOST_LETTERS = 64


class Lexicon(Hashable, Protocol):
    @property
    def kind(self) -> str:
        """A variant can be played with any lexicon of the same kind as its own."""

    @property
    def text(self) -> str:
        """All that defines it: its kind, its stones and any words, a line each."""

    @property
    def stones(self) -> str:
        """Every stone in the bag at the start, sorted."""

    @property
    def digest(self) -> str:
        """The hash by which a stored game names this lexicon: that of its text."""

    def objection(self, word: str) -> str | None:
        """Why these two or more stones are no word, or None if they are one."""

    def listed_length(self, asked: int | None, *, on_server: bool = False) -> int:
        """The length at which a list of moves stops, given the one asked for.

        Raises ValueError if that is too long. A server, which many share, may allow less.
        """

    def vocabulary(self, length: int) -> "Vocabulary":
        """Sorted words, among them all that have at most this length."""


def stones_from(counts: Mapping[str, int]) -> str:
    """Each letter of each key, as often as its value says."""
    return "".join(sorted("".join(letters * count for letters, count in counts.items())))


def digest_of(text: str) -> str:
    return sha256(text.encode()).hexdigest()
