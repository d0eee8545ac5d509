"""FIDE's Tournament Report File. Its `w` player moves first, and so is our Black."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import zip_longest

from wyps._engine.errors import quoted
from wyps._services.core.lines import one_line

LARGEST_FILE = 2 * 1024 * 1024

_FIRST_ROUND_COLUMN = 91
_POINTS = {"1": 1, "+": 1, "W": 1, "U": 1, "F": 1, "=": 0.5, "D": 0.5, "H": 0.5}
_OPPOSITES = {"10", "01", "==", "00", "WL", "LW", "DD", "LL", "+-", "-+", "--"}
_BYES = "UFHZ"
_FORFEITS = ("+-", "-+", "--")
_OTHER_COLOUR = {"w": "b", "b": "w"}
# The points for each result, by its codes in 162, XXS and the BB lines.
_USUAL_POINTS = {
    **dict.fromkeys(("W", "P", "F", "WW", "BW", "FW", "PAB", "FPB", "BBW", "BBU"), 1.0),
    **dict.fromkeys(("D", "H", "X", "WD", "BD", "HPB", "BBD"), 0.5),
    **dict.fromkeys(("L", "Z", "A", "WL", "BL", "FL", "ZPB", "BBL", "BBZ", "BBF"), 0.0),
}
_OUR_SYSTEM = ("", "FIDE_DUTCH", "FIDE_DUTCH_2025", "FIDE_DUTCH_2026")
_NOT_SUPPORTED = ("240", "250", "299", "300", "310", "320", "330")


class BadReport(ValueError):
    pass


@dataclass(frozen=True)
class Cell:
    """One player's round. By default they were absent."""

    opponent: int = 0
    colour: str = "-"
    result: str = "Z"


@dataclass(frozen=True)
class Row:
    number: int
    name: str = ""
    rating: int = 0
    rank: int = 0
    cells: tuple[Cell, ...] = ()

    def cell(self, round: int) -> Cell:
        return self.cells[round - 1] if round <= len(self.cells) else Cell()


@dataclass(frozen=True)
class Report:
    rows: tuple[Row, ...]
    title: str = ""
    planned_rounds: int | None = None
    # The colour of the top seed in round 1. None leaves it to be seen from that round.
    first_colour: str | None = None
    forbidden: tuple[tuple[int, ...], ...] = ()
    # As they are written, which differs from one program to the next.
    start_date: str = ""
    end_date: str = ""
    comment: str = ""
    # The type of tournament, and its tie-breaks in order.
    kind: str = ""
    tiebreaks: str = ""

    @property
    def rounds_paired(self) -> int:
        cells = ((n, cell) for row in self.rows for n, cell in enumerate(row.cells, 1))
        # A bye makes a round only if everyone has that round: otherwise it was chosen ahead.
        complete = min((len(row.cells) for row in self.rows), default=0)
        return max(
            (n for n, cell in cells if cell.opponent or (cell.result == "U" and n <= complete)),
            default=0,
        )


def write(report: Report) -> str:
    lines = [f"012 {on_one_line(report.title)}", f"062 {len(report.rows)}"]
    notes = [("042", report.start_date), ("052", report.end_date)]
    notes += [("###", line) for line in report.comment.splitlines()]
    notes += [("092", report.kind), ("212", report.tiebreaks)]
    lines += [f"{code} {on_one_line(text)}" for code, text in notes if text]
    for row in report.rows:
        # The field is four wide, so from 100 points it has no decimal.
        points = f"{sum(_POINTS.get(cell.result, 0) for cell in row.cells):.1f}"[:4].rstrip(".")
        rounds = "".join(f"  {c.opponent or '0000':>4} {c.colour} {c.result}" for c in row.cells)
        rating = min(max(row.rating, 0), 9999)
        lines.append(
            f"001 {row.number:>4}      {on_one_line(row.name):<33.33} {rating:>4}"
            f"{'':28}{points:>4} {row.rank or row.number:>4}{rounds}"
        )
    if report.planned_rounds:
        lines.append(f"XXR {report.planned_rounds}")
    if report.first_colour:
        lines.append(f"XXC {'white1' if report.first_colour == 'w' else 'black1'}")
    lines += [f"XXP {' '.join(map(str, players))}" for players in report.forbidden]
    return "".join(f"{line}\r\n" for line in lines)


def on_one_line(text: str) -> str:
    return " ".join(one_line(text).split())


def read(text: str, to_pair: bool = True) -> Report:
    """With `to_pair`, a line that would change the pairing is obeyed or refused by its code.

    Without, such lines are passed over, and only the players and their results count.
    """
    rows: dict[int, Row] = {}
    planned = colour = by_rank = None
    notes = dict.fromkeys(("012", "042", "052", "092", "202", "212"), "")
    absent: list[int] = []
    groups: list[tuple[int, int, tuple[int, ...]]] = []
    for place, line in enumerate(re.split(r"\r\n|\r|\n", text.rstrip("\x1a\0")), 1):
        line = line.lstrip("\ufeff \t").replace("\xa0", " ")
        code, rest = line[:3].upper(), line[3:].strip().lower()
        try:
            if code == "001":
                row = _row(line)
                if rows.setdefault(row.number, row) is not row:
                    raise BadReport(f"start number {row.number} is used twice")
            elif code in notes:
                if to_pair:
                    _require_usual(code, rest.upper())
                notes[code] = on_one_line(line[3:])
            elif code in ("XXR", "142"):
                planned = _number(rest)
            elif not to_pair:
                continue
            elif code in ("XXC", "152"):
                for word in rest.split():
                    if word not in ("white1", "black1", "w", "b", "rank"):
                        raise BadReport(f"{code} {quoted(word)} is not supported")
                    by_rank = place if word == "rank" else by_rank
                    colour = colour if word == "rank" else word[0]
            elif code == "XXZ":
                absent += map(_number, rest.split())
            elif code == "XXP":
                groups.append((0, 999, tuple(map(_number, rest.split()))))
            elif code == "260":
                first, last = _number(line[4:7]), _number(line[8:11].strip() or line[4:7])
                groups.append((first, last, tuple(map(_number, line[12:].split()))))
            else:
                _require_usual(code, rest.upper())
        except BadReport as error:
            raise BadReport(f"line {place}: {error}") from None
    if not rows:
        raise BadReport("there is no player in it: a TRF has a line that begins with 001 for each")
    if by_rank and not _is_in_order(list(rows.values())):
        raise BadReport(f"line {by_rank}: XXC rank is not supported: number the players by rank")
    for number in (*absent, *(n for *_, players in groups for n in players)):
        if number not in rows:
            raise BadReport(f"there is no player {number}")
    _check_games(rows)
    next_round = Report(tuple(rows.values())).rounds_paired + 1
    ordered = [rows[number] for number in sorted(rows)]
    return Report(
        tuple(_completed(row, rows, next_round, row.number in absent) for row in ordered),
        notes["012"],
        planned,
        colour or _first_colour_despite_forfeits(ordered),
        tuple(players for first, last, players in groups if first <= next_round <= last),
        notes["042"],
        notes["052"],
        kind=notes["092"],
        tiebreaks=notes["212"] or notes["202"],
    )


def _require_usual(code: str, rest: str) -> None:
    """Of a line that the pairer cannot obey: it may only state what is done anyway."""
    if code in ("162", "XXS") or code in _USUAL_POINTS:
        stated = f"{code} {rest}" if code in _USUAL_POINTS else rest.replace("=", " ")
        words = stated.replace(",", ".").split()
        for result, points in zip_longest(words[::2], words[1::2], fillvalue=""):
            usual = _USUAL_POINTS.get(result)
            if not (re.fullmatch(r"[0-9]*\.?[0-9]+", points) and float(points) == usual):
                raise BadReport(
                    f"{code} {quoted(rest)} is not supported: "
                    "a win or a bye counts 1, a draw 0.5 and a loss 0"
                )
    elif (code == "192" and rest not in _OUR_SYSTEM) or (code == "092" and "_BAKU" in rest):
        raise BadReport(
            f"{code} {quoted(rest)} is not supported: only FIDE_DUTCH is, without acceleration"
        )
    elif code in _NOT_SUPPORTED or re.fullmatch("(XX|BB)[A-Z]", code):
        is_no_acceleration = code == "XXA" and not re.search("[1-9]", "".join(rest.split()[1:]))
        if not is_no_acceleration:
            raise BadReport(f"{code} lines would change the pairing, and are not supported")


def _is_in_order(rows: list[Row]) -> bool:
    numbers, ranks = [row.number for row in rows], [row.rank for row in rows]
    return numbers == sorted(numbers) and ranks == sorted(ranks)


def _first_colour_despite_forfeits(rows: list[Row]) -> str | None:
    """Round 1 alternates down the seeds, but a forfeit without colours hides where it began."""
    paired = [row for row in rows if row.cell(1).opponent]
    upper = [row.cell(1).colour for row in paired if row.number < row.cell(1).opponent]
    if all(colour in _OTHER_COLOUR for colour in upper):
        return None
    shown = ((n, colour) for n, colour in enumerate(upper) if colour in _OTHER_COLOUR)
    return next((_OTHER_COLOUR[colour] if n % 2 else colour for n, colour in shown), "w")


def _completed(row: Row, rows: dict[int, Row], next_round: int, is_absent: bool) -> Row:
    """With a colour for each forfeit, which counts for nothing, and a Z for each blank."""
    cells = []
    for round, cell in enumerate(row.cells, 1):
        if cell.result == " " and round == next_round:
            # Only the gap before a bye that was chosen for a later round.
            break
        if cell.result == "U" and round >= next_round:
            # gacrux would give this bye out again, as if the player were there to be paired.
            cell = Cell(result="F")
        if cell.opponent and cell.colour not in _OTHER_COLOUR:
            by_number = "w" if row.number < cell.opponent else "b"
            colour = _OTHER_COLOUR.get(rows[cell.opponent].cell(round).colour, by_number)
            cell = replace(cell, colour=colour)
        cells.append(Cell() if cell.result == " " else cell)
    if is_absent:
        cells += [Cell()] * (next_round - len(cells))
    return replace(row, cells=tuple(cells))


def _number(text: str) -> int:
    if not re.fullmatch(r"\s*[0-9]{1,4}\s*", text):
        raise BadReport(f"{text.strip()[:20]!r} should be a number")
    return int(text)


def _row(line: str) -> Row:
    number = _number(line[4:8])
    if number == 0:
        raise BadReport("start numbers begin at 1")
    # Earlier releases wrote 100.0 points into a field of four.
    line = re.sub(r"^(.{80}[0-9]{3})\.0", r"\1 ", line)
    # Some programs pad names by bytes, not characters, which shifts the rest of the line left.
    for shift in (0, len(line[14:47].encode()) - len(line[14:47])):
        try:
            cells = tuple(_cells(line[_FIRST_ROUND_COLUMN - shift :].rstrip()))
        except BadReport as error:
            failure = error
            continue
        rating, rank = (line[at - shift : at - shift + 4].strip() for at in (48, 85))
        name = on_one_line(line[14 : 47 - shift])
        return Row(number, name, _number_or_0(rating), _number_or_0(rank), cells)
    raise failure


def _number_or_0(text: str) -> int:
    return int(text) if text.isascii() and text.isdigit() else 0


def _cells(text: str) -> Iterator[Cell]:
    for round, at in enumerate(range(0, len(text), 10), 1):
        found = re.fullmatch(
            r"([ 0-9]{3}[0-9]| {4}) ([wb -]) (.) {2}", text[at : at + 10].ljust(10), re.I
        )
        if not found:
            raise BadReport(f"round {round} should look like `  12 w 1`, from column {92 + at}")
        opponent, colour, result = (
            _number(found[1].strip() or "0"),
            found[2].lower(),
            found[3].upper(),
        )
        if not opponent and found[0].strip():
            result = {" ": "Z", "-": "Z", "0": "Z", "+": "U", "1": "F", "=": "H"}.get(
                result, result
            )
            if result not in _BYES:
                raise BadReport(f"round {round} has no opponent, and {result!r} is no kind of bye")
        yield Cell(opponent, colour if opponent else "-", result)


def _check_games(rows: dict[int, Row]) -> None:
    for row in rows.values():
        for round, cell in enumerate(row.cells, 1):
            if not cell.opponent:
                continue
            game = f"in round {round}, the game of {row.number} and {cell.opponent}"
            other = rows[cell.opponent].cell(round) if cell.opponent in rows else Cell()
            if other.opponent != row.number or cell.opponent == row.number:
                raise BadReport(f"{game} is not in the row of {cell.opponent}")
            if " " in cell.result + other.result:
                raise BadReport(f"{game} has no result")
            if cell.result + other.result not in _OPPOSITES:
                raise BadReport(
                    f"{game} has results that disagree: {cell.result} and {other.result}"
                )
            colours = {cell.colour, other.colour}
            needs_none = cell.result + other.result in _FORFEITS and colours - {"w", "b"}
            if colours != {"w", "b"} and not needs_none:
                raise BadReport(f"{game} needs one `w` player and one `b`")
