"""A list of dated results: a row for each game."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from wyps._engine.board import Colour, opponent
from wyps._engine.errors import quoted
from wyps._services.competitions.imports import dates
from wyps._services.competitions.imports.cells import name_in
from wyps._services.competitions.imports.past import (
    NO_DRAWS,
    Choices,
    DateOrder,
    Meeting,
    PastResults,
    Person,
)
from wyps._services.core.refusals import Invalid
from wyps._services.core.tables.table import Row, Table, key_of, rows_in_words, words_of
from wyps._services.players import names

_HEADERS = {
    "date": "date day played playedon dateplayed datum fecha data дата",
    "round": "round rd rnd runde ronde ronda turno runda kolo тур",
    "black": "black blackplayer schwarz noir noirs negras nero zwart czarne černý чёрные",
    "white": "white whiteplayer weiß blanc blancs blancas bianco wit białe bílý белые",
    "one": "player player1 playera home spieler1 joueur1 jugador1",
    "other": "opponent player2 playerb away gegner spieler2 joueur2 jugador2",
    "result": "result score outcome ergebnis résultat resultado risultato uitslag wynik результат",
    "winner": "winner wonby sieger gewinner vainqueur gagnant ganador vincitore winnaar",
    "loser": "loser verlierer perdant perdedor verliezer",
}
_ROLES = {key: role for role, headers in _HEADERS.items() for key in words_of(headers)}
_SIDES = (("black", "white"), ("one", "other"), ("winner", "loser"))
_COLOURS: dict[str, Colour] = {"b": "black", "w": "white"}
_BYES = ("bye", "spielfrei", "exempt")
_DRAW = re.compile(
    r"(?:½|0?[.,]5|1/2|=)(?:[-:](?:½|0?[.,]5|1/2|=))?|1[-:]1|d|drawn?|tied?|remis|nul|tablas|patta"
)
_FORFEIT = re.compile(r"\(?(?:forfeit|kampflos|ff?|w\.?/?o\.?)\)?")
# Whether the player who is named first has won, and whether it was by playing.
_SCORES = {
    "10": (True, True),
    "01": (False, True),
    "+-": (True, False),
    "-+": (False, False),
    "--": (None, False),
    "00": (None, False),
}


def fits(keys: list[str]) -> bool:
    roles = set(map(_ROLES.get, keys))
    return bool(roles & {"result", "winner"}) and any(roles.issuperset(s) for s in _SIDES)


@dataclass(frozen=True)
class _Columns:
    at: dict[str, int]
    black: int
    white: int

    @classmethod
    def of(cls, table: Table) -> "_Columns":
        at: dict[str, int] = {}
        for column, key in enumerate(table.keys):
            if (role := _ROLES.get(key)) and at.setdefault(role, column) != column:
                both = f"{quoted(table.label(at[role]))} and {quoted(table.label(column))}"
                raise table.bad(f"the columns {both} mean the same: rename one of them")
        black, white = next(sides for sides in _SIDES if at.keys() >= set(sides))
        return cls(at, at[black], at[white])

    @property
    def named_first(self) -> Colour:
        return "black" if self.black < self.white else "white"


def read(table: Table, choices: Choices) -> PastResults:
    used, rows = _Columns.of(table), list[Row]()
    for row in table.rows:
        if len(row.filled) > 1:
            rows.append(row)
        else:
            table.warnings.append(f"Row {row.number} is no game, and was left out.")
    past = PastResults([], [], 0, table.layout, table.warnings)
    written = _dates_written(table, rows, used.at.get("date"))
    places = {text: f"row {number}" for number, text in reversed(written.items())}
    orders: list[DateOrder] = [choices.date_order] if choices.date_order else ["dmy", "mdy"]
    days = dates.read_all(dict(reversed(places.items())), orders, table.layout)
    index: dict[str, int] = {}
    found = []
    for row in rows:
        with table.naming(row):
            meeting = _meeting(table, row, used, index, past.people)
        found.append((row, replace(meeting, day=days.get(written.get(row.number, "")))))
    found.sort(key=lambda listed: (listed[1].round, str(listed[1].day)))
    past.meetings = _in_rounds(table, found, is_numbered="round" in used.at)
    past.rounds = max((meeting.round for meeting in past.meetings), default=0)
    past.first_day = min(days.values(), default=None)
    past.last_day = max(days.values(), default=None)
    first = quoted(table.label(min(used.black, used.white)))
    if "result" in used.at and any(re.search("[01+]", r.text(used.at["result"])) for r in rows):
        past.warnings.append(f"A result of 1-0 is read as a win for the column {first}.")
    if "black" not in used.at:
        black = quoted(table.label(used.black))
        past.warnings.append(f"The file gives no colours, so the column {black} is shown as Black.")
    return past


def _dates_written(table: Table, rows: list[Row], column: int | None) -> dict[int, str]:
    """By row. People often write an evening's date only beside its first game."""
    written, above, blank = {}, "", []
    for row in rows if any(row.text(column) for row in rows) else ():
        if not row.text(column):
            blank.append(row.number)
        if not (above := row.text(column) or above):
            raise table.bad(f"row {row.number}: it has no date")
        written[row.number] = above
    if blank:
        table.warnings.append(f"Taken to have the date of the row above: {rows_in_words(blank)}.")
    return written


def _meeting(
    table: Table, row: Row, used: _Columns, index: dict[str, int], people: list[Person]
) -> Meeting:
    def person(name: str) -> int:
        if index.setdefault(names.key_of(name), len(people)) == len(people):
            people.append(Person(name, f"row {row.number}"))
        return index[names.key_of(name)]

    round = 0
    if "round" in used.at:
        found = re.fullmatch(r"\D{0,10}(\d{1,4})(?:[.,]0*)?", table.cell(row, used.at["round"]))
        if not (found and (round := int(found[1]))):
            raise Invalid("its round is not a number from 1")
    black, white = (name_in(table, row, column) for column in (used.black, used.white))
    said = [name_in(table, row, used.at[role]) for role in ("result", "winner") if role in used.at]
    if any(text.casefold() in _BYES for text in (black, white, *said)):
        named = [name for name in (black, white) if name and name.casefold() not in _BYES]
        if len(named) != 1:
            raise Invalid("a bye has one player")
        return Meeting(round, person(named[0]), None, "black", played=False)
    if not (black and white):
        raise Invalid("a player is missing: for a bye, write bye")
    if names.key_of(black) == names.key_of(white):
        raise Invalid(f"{quoted(black)} is both players")
    outcomes = [_outcome(text, black, white, used) for text in said if text]
    if not outcomes:
        raise Invalid("it has no result: only finished games can be imported")
    if outcomes[0][0] != outcomes[-1][0]:
        raise Invalid("its result and its winner disagree")
    return Meeting(round, person(black), person(white), *outcomes[0])


def _outcome(text: str, black: str, white: str, used: _Columns) -> tuple[Colour | None, bool]:
    """The winner, and whether the game was played."""
    key = names.key_of(text)
    if key in (names.key_of(black), names.key_of(white)):
        return "black" if key == names.key_of(black) else "white", True
    plain = "".join(key.lstrip("'").replace("\u2212", "-").replace("\u2044", "/").split())
    if _DRAW.fullmatch(plain):
        raise Invalid(f"{quoted(text)} {NO_DRAWS}")
    role = _ROLES.get(key_of(re.sub(r" (?:wins|won)$", "", key)), "")
    if "black" in used.at and (role in ("black", "white") or key in _COLOURS):
        return _COLOURS[(role or key)[0]], True
    score = re.fullmatch(r"([01+-])[-:/]?([01+-])", _FORFEIT.sub("", plain))
    if not (score and score[1] + score[2] in _SCORES):
        raise Invalid(
            f"{quoted(text)} is no result: write the winner's name, 1-0, 0-1, or +/- for a "
            "forfeit, in a cell that is formatted as text"
        )
    first_won, played = _SCORES[score[1] + score[2]]
    if first_won is None:
        return None, False
    winner = used.named_first if first_won else opponent(used.named_first)
    return winner, played and not _FORFEIT.search(plain)


def _in_rounds(table: Table, found: list[tuple[Row, Meeting]], is_numbered: bool) -> list[Meeting]:
    """Without a column for it, a game's round is the one after its players' last."""
    latest: Counter[int] = Counter()
    seen: dict[tuple[int, int], tuple[Row, set[int]]] = {}
    meetings = []
    for row, meeting in found:
        players = {meeting.black} | ({meeting.white} if meeting.white is not None else set())
        round = meeting.round if is_numbered else 1 + max(latest[player] for player in players)
        for player in players:
            latest[player] = round
            earlier, others = seen.setdefault((round, player), (row, players))
            # Only the two players of a match can meet again within a round.
            if earlier is not row and (others != players or len(players) == 1):
                raise table.bad(
                    f"row {row.number}: one of its players is in round {round} already, "
                    f"in row {earlier.number}"
                )
        meetings.append(replace(meeting, round=round))
    return meetings
