"""Matching the names in a file to accounts."""

from collections.abc import Mapping
from typing import Literal, TypedDict

from wyps._engine.errors import quoted
from wyps._events.connection import Connection
from wyps._services.competitions.imports.past import PastResults, Person
from wyps._services.core.refusals import Invalid
from wyps._services.core.tables.table import Unclear
from wyps._services.players import lookalikes, names
from wyps._services.players import queries as players


class Match(TypedDict):
    number: int
    name: str
    # The account's name, which is to be made if it is `new`.
    player: str
    account: Literal["existing", "new"]
    similar: list[str]


def matched(
    connection: Connection,
    past: PastResults,
    chosen: Mapping[int, str],
    first_name_first: bool,
    warnings: list[str],
) -> list[Match]:
    """`chosen` gives an account's name for some of the people, by their number from 1."""
    people = past.people
    if strangers := [number for number in chosen if not 1 <= number <= len(people)]:
        raise Invalid(f"match: the file has no player number {strangers[0]}")
    if damaged := next((person for person in people if "\0" in person.name), None):
        raise Invalid(f"{damaged.place}: a name cannot hold the invisible character U+0000")
    asked = [*chosen.values(), *(form(p.name) for p in people for form in (str, _turned))]
    ids = players.find_all(connection, asked)
    kept = players.names_of(connection, ids.values())
    accounts = {names.key_of(name): kept[id] for name, id in ids.items()}
    unknown = [p.name for p in people if names.key_of(p.name) not in accounts]
    similar = lookalikes.of(connection, unknown)
    matches: dict[str, Match] = {}
    for number, person in enumerate(people, 1):
        name = chosen.get(number) or person.name
        found = accounts.get(names.key_of(name))
        if not (found or number in chosen):
            found = accounts.get(names.key_of(_turned(name))) or _completed(connection, person)
            if found:
                warnings.append(f"{quoted(name)} is taken to be the player {quoted(found)}.")
            name = _turned(name) if first_name_first else name
        match = Match(
            number=number,
            name=person.name,
            player=found or _new_name(name, person),
            account="existing" if found else "new",
            similar=similar.get(person.name, []),
        )
        if (earlier := matches.setdefault(names.key_of(match["player"]), match)) is not match:
            raise Unclear(
                f"{person.place}: {quoted(match['player'])} is number {earlier['number']} too: "
                f"if they are two people, give number {number} another name with `match`",
                "match",
                past.layout,
                clash=[earlier, match],
            )
        if match["similar"] and not (found or number in chosen):
            other = quoted(match["similar"][0])
            warnings.append(f"{quoted(name)} gets a new account, though {other} is similar.")
    spelt: dict[str, Person] = {}
    for person in people:
        first = spelt.setdefault(lookalikes.spelling(person.name), person)
        if first.name != person.name:
            warnings.append(
                f"{quoted(first.name)} ({first.place}) and {quoted(person.name)} ({person.place}) "
                "are taken to be two players. If they are one, spell them alike in the file."
            )
    return list(matches.values())


def _turned(name: str) -> str:
    """`Doyle, Pat` as `Pat Doyle`."""
    last, _, first = name.partition(",")
    return f"{first} {last}".strip()


def _completed(connection: Connection, person: Person) -> str | None:
    """A TRF cuts a long name short."""
    if not person.may_be_cut_short:
        return None
    found = players.search(connection, {"prefix": person.name, "limit": 2}).items
    return found[0]["name"] if len(found) == 1 else None


def _new_name(name: str, person: Person) -> str:
    try:
        return names.checked(names.without_slash(name))
    except Invalid as error:
        raise Invalid(f"{person.place}: {error}") from None
