"""The search of `master` and `champion`, as Python sees it. `kernels.tree` does the work."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from wyps._engine import listing
from wyps._engine.arrays import layout_of
from wyps._engine.board import board_of, opponent
from wyps._engine.bots.chances import FORCED
from wyps._engine.bots.thought import Effort
from wyps._engine.bots.vocabulary import part_of
from wyps._engine.kernels import racks, records
from wyps._engine.kernels.features import CHEAPEST, SURVEY, enter, price
from wyps._engine.kernels.layout import NOBODY, Bytes, geometry_of, numbered, straight_lines
from wyps._engine.kernels.network import ACTIVATIONS, Weights
from wyps._engine.kernels.records import EDGE, NODE, TURNS, Record, Records, blank, blanks
from wyps._engine.kernels.shortlist import FINDER
from wyps._engine.kernels.tree import ROOT, SEARCH, grow
from wyps._engine.kernels.trie import Trie, alphabet_of, trie_for
from wyps._engine.lexicons.lexicon import Lexicon
from wyps._engine.notation import Move
from wyps._engine.position import Position, state_of
from wyps._engine.supply import RACK
from wyps._engine.variants import Variant
from wyps._engine.variants.modern import OwnRacks

# Under 2 KB each, which keeps a worker's memory bounded however long it may think.
MOST_POSITIONS = 16_000

_STEPS_BETWEEN_LOOKS_AT_THE_TIME = 4
_VISITS_TO_BE_SURE = 400
_RACKS_AVERAGED = 48
# What a cell may cost in the first view of `kernels.features`.
_DEAREST_FILL, _DEAREST_TURN = 2, 7
_ROUND_A_CELL = ((-1, -1), (-1, 0), (0, 1), (1, 1), (1, 0), (0, -1))
_ENDINGS = {
    "at once": records.AT_ONCE,
    "after a reply": records.AFTER_A_REPLY,
    "on the full board": records.ON_THE_FULL_BOARD,
}


@dataclass(frozen=True)
class Settings:
    """A pair is for the root, then for any other node."""

    # How many moves are on the shortlist; are kept from it; and are valued at first.
    listed: tuple[int, int] = (256, 64)
    kept: tuple[int, int] = (96, 24)
    valued: tuple[int, int] = (24, 8)
    # What a further step along a path counts for. Less drops more paths.
    optimism: tuple[float, float] = (1.0, 0.95)
    # The most steps along paths, for each place on the shortlist.
    steps_a_move: int = 600
    # What a lead in the cheapest connection adds to a move's score on the shortlist.
    lead_weight: float = 0.2
    curiosity: float = 0.2
    # How many samples the network's guess at a move's value is worth.
    trust_in_guess: float = 0.7
    # A node's value is this much the mean of its moves by their visits, and otherwise the best.
    averaging: float = 0.0
    # A move has as many samples of the bag as its visits to this power.
    sampling: float = 0.7
    # How much better a move that has hardly been looked at must seem, to be played.
    caution: float = 0.3


TUNED = Settings()


class Search:
    """A tree of at most so many positions, and the memory for growing it."""

    def __init__(
        self, position: Position, weights: Weights, positions: int, settings: Settings = TUNED
    ) -> None:
        state = state_of(position)
        self.rules, trie = rules_of(state.variant, position.size, state.lexicon)
        self._caution = settings.caution
        self.progress, self._survey = blank(SEARCH), blank(SURVEY)
        self._most = min(positions, MOST_POSITIONS)
        self.nodes = blanks(NODE, ROOT + self._most)
        self._edges = blanks(EDGE, settings.kept[0] + self._most * settings.kept[1])
        self.root = self.nodes[ROOT]
        memory = blank(racks.SPELLER), blank(FINDER), self._survey, blank(ACTIVATIONS)
        # Those of `tree.grow`.
        self.arguments = (
            self.rules,
            trie,
            weights,
            self.progress,
            *memory,
            self.nodes,
            self._edges,
        )
        for name in vars(settings).keys() & set(SEARCH.names or ()):
            self.progress[name] = getattr(settings, name)
        self._set_up(position)

    def _set_up(self, position: Position) -> None:
        state, root = state_of(position), self.root
        letters, owners, rack = layout_of(state)
        if isinstance(state.supply, OwnRacks):
            later = state.supply.rack_of(opponent(position.to_move))
        else:
            later = state.supply.stones[len(rack) :]
        root["letters"][: len(letters)], root["owners"][: len(owners)] = letters, owners
        root["empty"] = np.count_nonzero(owners == NOBODY)
        for which, stones in enumerate((rack, numbered(state.lexicon, later))):
            root["stones"][which, : len(stones)], root["held"][which] = stones, len(stones)
        unseen = numbered(state.lexicon, position.unseen)
        root["bag"], root["in_bag"] = np.bincount(unseen, minlength=len(root["bag"])), len(unseen)
        self.progress["may_exchange"] = _may_exchange(position)

    def is_win_in_reach(self) -> bool:
        """False only if no word could win at once."""
        stones = int(self.root["held"][0])
        if self.rules["ending"] != records.AT_ONCE:
            return bool(self.root["empty"] <= stones)
        enter(self.rules, self._survey, self.root, 0)
        price(self.rules, self._survey, 0)
        return bool(self._survey["totals"][CHEAPEST, 0] <= _DEAREST_FILL * stones + _DEAREST_TURN)

    def run(
        self, random: np.random.Generator, out_of_time: Callable[[], bool] = lambda: False
    ) -> Records:
        """The root's edges that were valued, best first."""
        progress, root, most = self.progress, self.root, self._most
        progress["positions"] = progress["edges"] = progress["depth"] = 0
        grow(*self.arguments, 1)
        edges = self._edges[: root["kept"]]
        if most > 1 and len(edges) > 1:
            progress["luck"] = random.random(progress["luck"].shape)
            # A step that meets the end of the game values no new position.
            while (left := most - int(progress["positions"])) and root["steps"] < 4 * most:
                if out_of_time() or self._is_sure():
                    break
                grow(*self.arguments, min(left, _STEPS_BETWEEN_LOOKS_AT_THE_TIME))
        edges = edges[: root["valued"]]
        doubt = self._caution / np.sqrt(edges["visits"] + 0.25) * (edges["ends_game"] == 0)
        # Nothing is worse than to lose at once.
        trusted = edges["value"] - doubt + edges["ends_game"]
        return edges[np.argsort(-trusted, kind="stable")]

    @property
    def effort(self) -> Effort:
        return Effort(int(self.progress["positions"]), int(self.progress["depth"]))

    def _is_sure(self) -> bool:
        value = float(self.root["value"])
        if abs(value) <= FORCED:
            return False
        edges = self._edges[: self.root["valued"]]
        if value < 0:
            return bool(len(edges) == self.root["kept"] and edges["ends_game"].all())
        return value == 1 or bool(edges["visits"][edges["value"].argmax()] >= _VISITS_TO_BE_SURE)


def spelled(position: Position, move: Bytes) -> Move:
    """One of the root's moves, in the notation."""
    if not move[0]:
        return Move("exchange")
    return listing.move_of(state_of(position), move[: 1 + 2 * move[0]], int(move[TURNS]))


def _may_exchange(position: Position) -> bool:
    """Not in a run of idle turns that the mover began, and would lose."""
    supply = state_of(position).supply
    is_safe = isinstance(supply, OwnRacks) and (not supply.idle or len(supply.idle) % 2 == 1)
    return is_safe and "exchange" in position.actions


@lru_cache(maxsize=32)
def rules_of(variant: Variant, size: int, lexicon: Lexicon) -> tuple[Record, Trie]:
    rules, board = blank(records.RULES), board_of(size)
    geometry, cells = geometry_of(board), len(board.names)
    trie, longest = trie_for(part_of(lexicon, "decent"), None)
    supply = variant.supply.empty(size)
    rules["size"], rules["cells"], rules["ending"] = size, cells, _ENDINGS[variant.connection_wins]
    rules["has_own_racks"] = isinstance(supply, OwnRacks)
    rules["rack_size"] = supply.capacity if isinstance(supply, OwnRacks) else RACK
    rules["longest"] = min(longest, records.LONGEST_MOVE)
    numbers = {place: cell for cell, place in enumerate(board.places)}
    for cell, (row, column) in enumerate(board.places):
        ring = ((row + down, column + right) for down, right in _ROUND_A_CELL)
        rules["ring"][cell] = [numbers.get(place, records.OFF_BOARD) for place in ring]
        rules["places"][cell] = board.from_sides(cell).count(0), 16 * geometry.centrality[cell]
    rules["sweeps"][:, :cells] = geometry.sweeps
    rules["lines"][:cells, :cells] = straight_lines(board, variant.straight_words_turn_all)
    _rate_letters(rules, trie, lexicon)
    return rules, trie


def _rate_letters(rules: Record, trie: Trie, lexicon: Lexicon) -> None:
    alphabet, counts = alphabet_of(lexicon), Counter(lexicon.stones)
    rules["letters"] = letters = len(alphabet)
    rules["shares"][:letters] = [counts[letter] / len(lexicon.stones) for letter in alphabet]
    # The legacy generator, whose numbers no release of NumPy changes.
    random, stones = np.random.RandomState(0), numbered(lexicon, lexicon.stones)
    speller, node, reports = blank(racks.SPELLER), blank(NODE), []
    for _ in range(_RACKS_AVERAGED):
        rack = random.permutation(stones)[: rules["rack_size"]]
        node["stones"][0, : len(rack)], node["held"][0] = rack, len(rack)
        reports.append(speller["reports"][racks.report_on(rules, trie, speller, node, 0)].copy())
    ease = np.mean(reports, axis=0)[[racks.WORDS, racks.SHORT_WORDS], :letters]
    rules["ease"][:, :letters] = ease.round()
    rules["hardness"][:letters] = np.clip((ease[0].max() - ease[0]) / 7, 0, 3).round()
