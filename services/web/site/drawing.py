"""A position as SVG. assets/js/board/view.js redraws the `pieces` of such a board."""

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import combinations, pairwise
from math import atan2, degrees
from string import ascii_lowercase
from typing import Any

from markupsafe import Markup, escape

from wyps._engine.board import COLOURS, Board, board_of, cells_in
from wyps._engine.notation import Move
from wyps._services.web.site import assets

Fields = Mapping[str, Any]

# From one cell's centre to the next, across and down.
ACROSS, DOWN = 40, 34.64
_MOST_SMALL_BOARDS = 1000
_small_boards: dict[tuple[str, int], Markup] = {}
_HEXAGON = "l18.5 10.7v21.3l-18.5 10.7l-18.5-10.7v-21.3z"


def board(
    position: Fields,
    *,
    last: str | None = None,
    winner: str | None = None,
    atari: str | None = None,
    labels: bool = False,
    style: str = "",
) -> Markup:
    size = position["size"]
    side, below = (50, 50) if labels else (34, 34)
    half = (size - 1) * ACROSS // 2 + side
    height = round((size - 1) * DOWN) + 34 + below
    move = Move(last) if last else None
    pieces = "".join(_pieces(board_of(size), position, move, winner, atari))
    return Markup(
        f'<svg xmlns="http://www.w3.org/2000/svg" class="board" role="img" '
        f'aria-label="{escape(_described(position, move))}" '
        f'viewBox="{-half} -34 {2 * half} {height}" width="{2 * half}" height="{height}">'
        f"{style and f'<style>{style}</style>'}{_slab(size)}{_labels(size) if labels else ''}"
        f'<g class="pieces">{pieces}</g></svg>'
    )


def small_board(game: Fields) -> Markup:
    """As lists show it. It is drawn once for each version of a game, and holds no name."""
    key = game["id"], game["version"]
    _small_boards[key] = _small_boards.pop(key) if key in _small_boards else board_of_game(game)
    if len(_small_boards) > _MOST_SMALL_BOARDS:
        del _small_boards[next(iter(_small_boards))]
    return _small_boards[key]


def board_of_game(game: Fields, **options: Any) -> Markup:
    return board(
        game["position"],
        last=game["moves"][-1] if game["moves"] else None,
        winner=game["winner"] if game["reason"] == "connection" else None,
        atari=game["atari"],
        **options,
    )


def stylesheet(*, dark: bool) -> str:
    """For a board that stands alone. Its colours are plain, so that any program can draw it."""
    return assets.LIGHT_OR_DARK.sub(r"\2" if dark else r"\1", assets.text_of("css/board.css"))


def _described(position: Fields, last: Move | None) -> str:
    stones = " and ".join(f"{len(position[colour])} {colour}" for colour in COLOURS)
    after = f", after {last.word or last}" if last else ""
    return f"A board of size {position['size']} with {stones} stones{after}"


def _centre(row: int, column: int) -> tuple[int, float]:
    return column * ACROSS - row * ACROSS // 2, round(row * DOWN, 1)


@cache
def _slab(size: int) -> str:
    x, y = _centre(size - 1, size - 1)
    rails = f"M-27-15.5L{-x - 27} {y - 15.5:g}M27-15.5L{x + 27} {y - 15.5:g}M{-x} {y + 31:g}H{x}"
    rows = (
        f"M{-row * ACROSS // 2} {row * DOWN - 21.35:.1f}" + "m40 0".join([_HEXAGON] * (row + 1))
        for row in range(size)
    )
    return (
        f'<path class="slab" d="M0 0L{x} {y}H{-x}z"/><path class="rails" d="{rails}"/>'
        f'<path class="cells" d="{"".join(rows)}"/>'
    )


@cache
def _labels(size: int) -> str:
    bottom = (size - 1) * DOWN + 46
    texts = (
        f'<text x="{-n * 20 - 43}" y="{n * DOWN - 4:.0f}">{n + 1}</text>'
        f'<text x="{n * ACROSS - (size - 1) * 20 - 8}" y="{bottom:.0f}">{ascii_lowercase[n]}</text>'
        for n in range(size)
    )
    return f'<g class="labels">{"".join(texts)}</g>'


def _pieces(
    board: Board, position: Fields, last: Move | None, winner: str | None, atari: str | None
) -> Iterator[str]:
    def at(cell: int) -> str:
        return "{} {:g}".format(*_centre(*board.places[cell]))

    def links(stones: int) -> str:
        """A line between each two that touch, and a triangle between each three."""
        shapes: list[str] = []
        for cell in cells_in(stones):
            later = list(cells_in(board.neighbours[cell] & (stones >> cell << cell)))
            shapes += (f"M{at(cell)}L{at(other)}" for other in later)
            shapes += (
                f"M{at(cell)}L{at(one)}L{at(other)}z"
                for one, other in combinations(later, 2)
                if board.touch(one, other)
            )
        return "".join(shapes)

    masks: dict[str, int] = {c: sum(1 << board.numbers[n] for n in position[c]) for c in COLOURS}
    for kind, colour in (("chain", winner), ("threat", atari)):
        if colour:
            yield f'<path class="{kind}" d="{links(board.connection(masks[colour]))}"/>'
    path, turned = (last.path, last.turned) if last else ((), ())
    for colour in COLOURS:
        yield f'<path class="links {colour}" d="{links(masks[colour])}"/>'
    for colour in COLOURS:
        for name, letter in position[colour].items():
            marks = " last" * (name in path) + " turned" * (name in turned)
            yield (
                f'<g class="stone {colour}{marks}" '
                f'transform="translate({at(board.numbers[name])})">'
                f'<circle r="16.5"/><text y="6.5">{escape(letter)}</text></g>'
            )
    for (x, y), (to_x, to_y) in pairwise(_centre(*board.places[board.numbers[c]]) for c in path):
        angle = degrees(atan2(to_y - y, to_x - x))
        yield (
            f'<path class="step" d="M16.5-4.5l8 4.5l-8 4.5z" '
            f'transform="translate({x} {y:g})rotate({angle:.0f})"/>'
        )
