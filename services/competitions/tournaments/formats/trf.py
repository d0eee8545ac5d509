"""FIDE's Tournament Report File. Its `w` player moves first, and so is our Black."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_FIRST_ROUND_COLUMN = 91
_POINTS = {"1": 1, "+": 1, "W": 1, "U": 1, "F": 1, "=": 0.5, "D": 0.5, "H": 0.5}
_OPPOSITES = {"10", "01", "==", "00", "WL", "LW", "DD", "LL", "+-", "-+", "--"}
_BYES = "UFHZ"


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

    @property
    def rounds_paired(self) -> int:
        cells = ((n, cell) for row in self.rows for n, cell in enumerate(row.cells, 1))
        return max((n for n, cell in cells if cell.opponent or cell.result == "U"), default=0)


def write(report: Report) -> str:
    lines = [f"012 {_on_one_line(report.title)}", f"062 {len(report.rows)}"]
    for row in report.rows:
        points = sum(_POINTS.get(cell.result, 0) for cell in row.cells)
        rounds = "".join(f"  {c.opponent or '0000':>4} {c.colour} {c.result}" for c in row.cells)
        rating = min(max(row.rating, 0), 9999)
        lines.append(
            f"001 {row.number:>4}      {_on_one_line(row.name):<33.33} {rating:>4}"
            f"{'':28}{points:>4.1f} {row.rank or row.number:>4}{rounds}"
        )
    if report.planned_rounds:
        lines.append(f"XXR {report.planned_rounds}")
    if report.first_colour:
        lines.append(f"XXC {'white1' if report.first_colour == 'w' else 'black1'}")
    lines += [f"XXP {' '.join(map(str, players))}" for players in report.forbidden]
    return "".join(f"{line}\r\n" for line in lines)


def _on_one_line(text: str) -> str:
    return " ".join(text.split())


def read(text: str) -> Report:
    rows: dict[int, Row] = {}
    planned = colour = None
    absent: list[int] = []
    groups: list[tuple[int, int, tuple[int, ...]]] = []
    for place, line in enumerate(re.split(r"\r\n|\r|\n", text), 1):
        code, rest = line[:3].upper(), line[3:].strip().lower()
        try:
            if code == "001":
                row = _row(line)
                if rows.setdefault(row.number, row) is not row:
                    raise BadReport(f"start number {row.number} is used twice")
            elif code in ("XXR", "142"):
                planned = _number(rest)
            elif code in ("XXC", "152") and (named := re.search(r"white1|black1|^[wb]$", rest)):
                colour = named[0][0]
            elif code == "XXZ":
                absent += map(_number, rest.split())
            elif code == "XXP":
                groups.append((0, 999, tuple(map(_number, rest.split()))))
            elif code == "260":
                first, last = _number(line[4:7]), _number(line[8:11].strip() or line[4:7])
                groups.append((first, last, tuple(map(_number, line[12:].split()))))
            elif code in ("XXA", "XXS", "162", "240", "250", "299", "300", "310", "320", "330"):
                raise BadReport(f"{code} lines would change the pairing, and are not supported")
        except BadReport as error:
            raise BadReport(f"line {place}: {error}") from None
    if not rows:
        raise BadReport("there is no player in it: a TRF has a line that begins with 001 for each")
    for number in (*absent, *(n for *_, players in groups for n in players)):
        if number not in rows:
            raise BadReport(f"there is no player {number}")
    _check_games(rows)
    next_round = Report(tuple(rows.values())).rounds_paired + 1
    for number in absent:
        row = rows[number]
        cells = (*map(row.cell, range(1, next_round)), Cell())
        rows[number] = Row(number, row.name, row.rating, row.rank, cells)
    forbidden = tuple(players for first, last, players in groups if first <= next_round <= last)
    return Report(tuple(rows[n] for n in sorted(rows)), "", planned, colour, forbidden)


def _number(text: str) -> int:
    if not re.fullmatch(r"\s*[0-9]{1,4}\s*", text):
        raise BadReport(f"{text.strip()[:20]!r} should be a number")
    return int(text)


def _row(line: str) -> Row:
    number = _number(line[4:8])
    if number == 0:
        raise BadReport("start numbers begin at 1")
    # Some programs pad names by bytes, not characters, which shifts the rest of the line left.
    for shift in (0, len(line[14:47].encode()) - len(line[14:47])):
        try:
            return Row(number, cells=tuple(_cells(line[_FIRST_ROUND_COLUMN - shift :].rstrip())))
        except BadReport as error:
            failure = error
    raise failure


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
        if not opponent:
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
            if {cell.colour, other.colour} != {"w", "b"}:
                raise BadReport(f"{game} needs one `w` player and one `b`")
