"""A position as a PNG, for the previews of links, which cannot show SVG. It holds no name."""

from collections.abc import Mapping
from io import BytesIO
from itertools import combinations

from PIL import Image, ImageDraw, ImageFont

from wyps._engine.board import COLOURS, board_of
from wyps._services.web.site import assets
from wyps._services.web.site.drawing import ACROSS, DOWN

WIDTH, HEIGHT = 1200, 630
# Pillow does not smooth the edges of shapes, so they are drawn larger and scaled down.
_FINER = 2
_MARGIN = 30
_PAPER, _SLAB, _CELL, _ACCENT = "#f7f3ea", "#d8ad62", "#e9c98a", "#0f6b63"
_STONES = {"black": "#23262b", "white": "#fffdf7"}
# In the units of drawing.py.
_RIM, _HEXAGON, _STONE, _LINK, _LETTER = 33, 21.3, 16.5, 17, 19


def picture(size: int, stones: Mapping[str, Mapping[str, str]]) -> bytes:
    """`stones` has each colour's letters by cell, as a position's JSON does."""
    board = board_of(size)
    scale = _FINER * (HEIGHT - 2 * _MARGIN) / ((size - 1) * DOWN + 2 * _RIM)

    def at(row: int, column: int) -> tuple[float, float]:
        across, down = (column - row / 2) * ACROSS, _RIM + row * DOWN
        return _FINER * WIDTH / 2 + scale * across, _FINER * _MARGIN + scale * down

    image = Image.new("RGB", (_FINER * WIDTH, _FINER * HEIGHT), _PAPER)
    pen = ImageDraw.Draw(image)
    pen.text((60 * _FINER, 50 * _FINER), "WYPS", _ACCENT, _font("fraunces-600", 84 * _FINER))
    corners = [at(0, 0), at(size - 1, 0), at(size - 1, size - 1)]
    pen.polygon(corners, _SLAB)
    for corner, following in zip(corners, corners[1:] + corners[:1], strict=True):
        pen.line([corner, following], _SLAB, round(2 * _RIM * scale))
        pen.circle(corner, _RIM * scale, _SLAB)
    for place in board.places:
        pen.regular_polygon((at(*place), _HEXAGON * scale), 6, 30, _CELL)
    letters = _font("figtree", _LETTER * scale)
    letters.set_variation_by_axes([700])
    for colour, other in (COLOURS, COLOURS[::-1]):
        cells = {board.numbers[name]: letter for name, letter in stones[colour].items()}
        centres = {cell: at(*board.places[cell]) for cell in cells}
        for one, next_to in combinations(cells, 2):
            if board.touch(one, next_to):
                pen.line([centres[one], centres[next_to]], _STONES[colour], round(_LINK * scale))
        for cell, letter in cells.items():
            pen.circle(centres[cell], _STONE * scale, _STONES[colour])
            pen.text(centres[cell], letter, _STONES[other], letters, "mm")
    image.reduce(_FINER).save(file := BytesIO(), "PNG", compress_level=3)
    return file.getvalue()


def _font(name: str, size: float) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(BytesIO(assets.served(f"fonts/{name}.woff2")), size)
