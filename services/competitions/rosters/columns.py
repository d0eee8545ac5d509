"""Which columns of a roster hold the name and the rating, by the headers that clubs use."""

# ruff: noqa: RUF001 (the headers are in many alphabets)
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from wyps._engine.errors import either, quoted
from wyps._services.core.tables.table import Table, key_of, words_of

Role = Literal["name", "person", "given", "family", "rating", "place", "identity", "serial"]


def _keys(headers: str) -> list[str]:
    return [key_of(header) for header in headers.split(",")]


# Within a role, the earlier header wins.
_HEADERS: dict[Role, list[str]] = {
    "name": _keys(
        "name, player, player name, full name, players name, name of player, first and last name,"
        "first name last name, last name first name, name and surname, name surname,"
        "surname name, spieler, spielerin, spieler/in, spielername, name vorname, vorname name,"
        "vor- und nachname, nachname vorname, vorname nachname, vollständiger name, nom, joueur,"
        "joueuse, nom complet, nom prénom, prénom nom, nom et prénom, prénom et nom,"
        "nom du joueur, nombre, jugador, jugadora, nombre completo, nombre y apellidos,"
        "nombre y apellido, apellidos y nombre, apellidos nombre, nome, giocatore, nominativo,"
        "nome e cognome, cognome e nome, cognome nome, nome completo, jogador, naam, speler,"
        "volledige naam, zawodnik, gracz, imię i nazwisko, nazwisko i imię, nazwisko imię, jméno,"
        "meno, hráč, jméno a příjmení, příjmení a jméno, příjmení jméno, meno a priezvisko,"
        "priezvisko a meno, namn, navn, spelare, spiller, nimi, pelaaja, név, teljes név,"
        "játékos, nume, jucător, nume și prenume, ime, ime i prezime, igrač, ad soyad,"
        "adı soyadı, isim, oyuncu, ονοματεπώνυμο, όνομα, παίκτης, фио, имя, игрок, фамилия имя,"
        "имя фамилия, фамилия и имя, имя и фамилия, піб, ім'я, гравець, име, играч"
    ),
    # Weaker than a name, since a title often says no more than this.
    "person": _keys(
        "participant, participant name, attendee, attendee name, member, member name, entrant,"
        "competitor, student, student name, players, names, display name, username, nickname,"
        "teilnehmer, teilnehmerin, mitglied, participante, partecipante, deelnemer, uczestnik,"
        "участник, учасник"
    ),
    "given": _keys(
        "first name, given name, given names, forename, forenames, first, vorname, prénom,"
        "voornaam, imię, křestní jméno, krstné meno, förnamn, fornavn, etunimi, keresztnév,"
        "utónév, prenume, primeiro nome, nombres, ad, adı"
    ),
    "family": _keys(
        "last name, surname, family name, last, nachname, familienname, zuname, nom de famille,"
        "apellidos, apellido, cognome, sobrenome, apelido, achternaam, nazwisko, příjmení,"
        "priezvisko, efternamn, etternavn, efternavn, sukunimi, vezetéknév, nume de familie,"
        "prezime, soyad, soyadı, επώνυμο, фамилия, прізвище"
    ),
    "rating": _keys(
        "rating, elo, rtg, rtng, rtgi, irtg, rtgn, nrtg, dwz, twz, wertung, wertungszahl,"
        "elozahl, cote, classement elo, punteggio elo, rejting, rejtink, ratingtal, vahvuusluku,"
        "élőpont, рейтинг, рейт, эло, ело"
    ),
    "place": _keys(
        "club, team, town, city, school, country, federation, fed, club/city, verein, verein/ort,"
        "ort, stadt, schule, land, ville, pays, équipe, ciudad, equipo, circolo, società, città,"
        "clube, cidade, vereniging, woonplaats, klub, klubb, oddíl, miasto, město, seura,"
        "egyesület, клуб, город, команда, місто"
    ),
    "identity": _keys("email, email address, mail, emailadresse, courriel, fide id, member id"),
    "serial": _keys(
        ", no, nr, n, sno, number, lp, line, row, rank, rk, pos, place, seed, platz, rang,"
        "points, timestamp, date, time, start time, completion time, submitted at, zeitstempel,"
        "horodateur, marca temporal, datum"
    ),
}
_ROLES = {key: role for role, keys in _HEADERS.items() for key in keys}
# What a form puts round a header to make it a question.
_ASKING = frozenset(
    words_of("what whats is s please enter your the current dein deine ihr ihre votre ton tu su")
)
_NO_RATING = frozenset(words_of("change diff date id type gain performance avg average opponent"))
# A whole name, or in the company of another column only the first name or the surname.
_WHOLE_OR_PART = frozenset(
    _keys(
        "name, nom, nombre, nome, naam, jméno, meno, namn, navn, nimi, név, nume, ime, isim, όνομα,"
        "имя, ім'я, име"
    )
)
_LIKE_A_RATING = re.compile(r"(?:[12][\s.,'\u2019]?)?[0-9]{3}(?:[.,][0-9]+| ?[A-Za-z?*])?")
_TUSSENVOEGSEL = key_of("tussenvoegsel")


@dataclass(frozen=True)
class Columns:
    # Joined in this order.
    name: list[int]
    rating: int | None


def _asked_for(header: str) -> list[str]:
    return [word for word in words_of(header) if word not in _ASKING]


@lru_cache(maxsize=1024)
def _meaning(header: str) -> tuple[Role | None, int]:
    """Its role, and its place in the order of preference."""
    words = words_of(header)
    key = "".join(words)
    if key not in _ROLES:
        key = "".join(_asked_for(header)) or key
    if role := _ROLES.get(key):
        return role, _HEADERS[role].index(key)
    # Such as "FIDE rating", but not a whole line that was split at the wrong separator.
    is_one_cell = len(words) <= 6 and not re.search(r"[,;\t|]", header)
    if is_one_cell and "rating" in map(_ROLES.get, words) and _NO_RATING.isdisjoint(words):
        return "rating", len(_HEADERS["rating"])
    return None, 0


def role_of(header: str) -> Role | None:
    return _meaning(header[:200])[0]


def fit(cells: list[str], name: Sequence[str], rating: str | None) -> int:
    """How well a row would do as the header."""
    roles = {role_of(cell) for cell in set(cells) if cell}
    keys = set(map(key_of, set(cells))) if name or rating else set()
    if name:
        # A repeated header is chosen with its number in brackets, which its key leaves out.
        has_name = 2 * any(key_of(asked) in keys for asked in name)
        has_name = has_name or int(bool(roles & {"name", "rating"}))
    elif "name" in roles or {"given", "family"} <= roles:
        has_name = 2
    else:
        has_name = int(bool(roles & {"person", "given", "family"}))
    has_rating = key_of(rating) in keys if rating else "rating" in roles
    return has_name and has_name + 2 * has_rating


def chosen(table: Table, name: Sequence[str], rating: str | None) -> Columns:
    """As the director asks, or else by the headers. An empty `rating` asks for none."""
    named = [table.column(asked, "name") for asked in name] or _name(table)
    if rating is None:
        return Columns(named, _rating(table, named))
    return Columns(named, table.column(rating, "rating") if rating else None)


def _having(table: Table, role: Role) -> list[int]:
    """The best first. A form's export may have a column that nobody filled in."""
    found = [n for n, header in enumerate(table.header) if role_of(header) == role]
    used = [n for n in found if any(row.text(n) for row in table.rows)]
    return sorted(used or found, key=lambda n: _meaning(table.header[n][:200])[1])


def _best(table: Table, found: list[int], setting: str) -> int:
    first, *others = found
    if twins := [n for n in others if table.keys[n] == table.keys[first]]:
        cause = f"row {table.header_row}: two columns are called {table.keys[first]}"
        raise table.unclear(cause, setting, [first, *twins])
    if others:
        unused = either(quoted(table.label(n)) for n in others)
        table.warnings.append(
            f"The {setting} is taken from {quoted(table.label(first))}, and not from {unused}."
        )
    return first


def _name(table: Table) -> list[int]:
    whole, given, family = (_having(table, role) for role in ("name", "given", "family"))
    if not (given and family):
        # Alone, these may be a first prize or a last game.
        given, family = (
            [n for n in part if table.keys[n] not in ("first", "last", "ad")]
            for part in (given, family)
        )
    if given and family and not any(row.text(n) for n in whole for row in table.rows):
        parts = [given, family]
    elif whole and "".join(_asked_for(table.header[whole[0]])) not in _WHOLE_OR_PART:
        parts = [whole + given + family]
    elif whole and bool(given) != bool(family):
        # Beside a first name, "Name" is the surname; beside a surname, "Nombre" is the first name.
        parts = [given or whole, family or whole]
        if _holds(table, whole[0], (given or family)[0]):
            parts = [whole]
    elif whole and given and not _holds(table, whole[0], family[0]):
        raise table.unclear("several columns could hold the name", "name", whole + given + family)
    elif alone := whole or _having(table, "person"):
        parts = [alone]
    else:
        raise table.unclear("the header has only part of a name", "name")
    columns = [_best(table, found, "name") for found in parts]
    if len(columns) == 2 and _TUSSENVOEGSEL in table.keys:
        columns.insert(1, table.keys.index(_TUSSENVOEGSEL))
    return columns


def _holds(table: Table, whole: int, part: int) -> bool:
    """Whether one column already has, in most rows, the part of the name that another has."""
    pairs = [(words_of(r.text(whole)), words_of(r.text(part))) for r in table.rows if r.text(part)]
    return 2 * sum(set(name) > set(piece) for name, piece in pairs) >= len(pairs)


def _rating(table: Table, named: list[int]) -> int | None:
    found = _having(table, "rating")
    if len(found) > 1 and table.keys[found[0]] not in ("rating", "elo"):
        raise table.unclear("several columns could hold the rating", "rating", found)
    if found:
        return _best(table, found, "rating")
    for column in sorted(set(range(len(table.header))) - set(named)):
        # Words do not count against it: they are how a list says "unrated".
        texts = [text for row in table.rows if re.search("[0-9]", text := row.text(column))]
        if 2 * sum(bool(_LIKE_A_RATING.fullmatch(text)) for text in texts) > len(texts):
            table.warnings.append(
                f"No ratings were read. If {quoted(table.label(column))} holds them, "
                "choose it as the rating column."
            )
    return None
