"""Reading accounts, and turning names into ids and back."""

from collections.abc import Iterable, Mapping
from typing import Any, TypedDict

from wyps._events.connection import Connection, one
from wyps._services.core.paging import Page, page_of, read_cursor
from wyps._services.core.refusals import Invalid, NotFound, Refusal
from wyps._services.players import names

_PROFILE = """json_build_object(
    'id', id, 'name', name, 'bot', is_bot, 'guest', is_guest, 'created_at', created
)"""


class Profile(TypedDict):
    id: str
    name: str
    bot: bool
    guest: bool
    created_at: int


def name_sql(id: str) -> str:
    """Lent to other packages' queries: the name of the player that this SQL expression gives."""
    return f"(SELECT name FROM players WHERE players.id = {id})"


def is_present_sql(id: str) -> str:
    """Lent likewise: true unless that player has been erased."""
    return f"(SELECT erased IS NULL FROM players WHERE players.id = {id})"


def is_bot_sql(id: str) -> str:
    """Lent likewise."""
    return f"(SELECT is_bot FROM players WHERE players.id = {id})"


def profile(connection: Connection, name: str, missing: type[Refusal] = NotFound) -> Profile:
    row = connection.execute(
        f"SELECT {_PROFILE} FROM players WHERE name_key = %s", (names.key_of(name),)
    ).fetchone()
    if row is None:
        raise missing(f"there is no player called {name[: names.LONGEST_NAME]}")
    found: Profile = row[0]
    return found


def find(connection: Connection, name: str) -> str | None:
    """The id of the player with this name, if there is one."""
    row = connection.execute(
        "SELECT id FROM players WHERE name_key = %s", (names.key_of(name),)
    ).fetchone()
    return row[0] if row else None


def find_all(connection: Connection, given: Iterable[str]) -> dict[str, str]:
    """The id for each of these names that has an account."""
    by_key = {names.key_of(name): name for name in given}
    rows = connection.execute(
        "SELECT name_key, id FROM players WHERE name_key = ANY(%s)", (list(by_key),)
    )
    return {by_key[key]: id for key, id in rows}


def name_of(connection: Connection, player: str) -> str:
    return names_of(connection, [player])[player]


def is_erased(connection: Connection, player: str) -> bool:
    return not one(connection.execute(f"SELECT {is_present_sql('%s')}", (player,)))[0]


def erased_among(connection: Connection, ids: Iterable[str]) -> set[str]:
    query = "SELECT id FROM players WHERE id = ANY(%s) AND erased IS NOT NULL"
    return {id for (id,) in connection.execute(query, (list(ids),))}


def has_password(connection: Connection, player: str) -> bool:
    query = "SELECT password_hash IS NOT NULL FROM players WHERE id = %s"
    return bool(one(connection.execute(query, (player,)))[0])


def is_bot(connection: Connection, player: str) -> bool:
    return bool(one(connection.execute("SELECT is_bot FROM players WHERE id = %s", (player,)))[0])


def id_of(connection: Connection, name: str, missing: type[Refusal] = NotFound) -> str:
    return str(profile(connection, name, missing)["id"])


def ids_of(connection: Connection, given: Iterable[str]) -> list[str]:
    """For names in a request's body, where an unknown one is a wrong field."""
    return [id_of(connection, name, missing=Invalid) for name in given]


def named_in(connection: Connection, name: str | None) -> str | None:
    return None if name is None else ids_of(connection, [name])[0]


def house_bots(connection: Connection, given: Iterable[str]) -> list[str]:
    ids = ids_of(connection, given)
    if not all(map(names.is_house, ids)):
        raise Invalid(
            "players: only house bots can be entered here; people join, or come by roster"
        )
    return ids


def with_ids(connection: Connection, query: Mapping[str, Any], *fields: str) -> dict[str, Any]:
    """A list's filters, with the names in these fields replaced by ids."""
    return {**query, **{f: id_of(connection, query[f]) for f in fields if f in query}}


def names_of(connection: Connection, ids: Iterable[str | None]) -> dict[str, str]:
    rows = connection.execute(
        "SELECT id, name FROM players WHERE id = ANY(%s)", ([id for id in set(ids) if id],)
    )
    return dict(rows.fetchall())


def _plain_sql(key: str) -> str:
    """A name's key without accents. The letters with a stroke are not made of two characters."""
    bare = f"regexp_replace(normalize({key}, NFKD), '[\\u0300-\\u036f]', '', 'g')"
    unjoined = f"replace(replace({bare}, 'æ', 'ae'), 'œ', 'oe')"
    plain = f"translate({unjoined}, 'øłđðħ\N{LATIN SMALL LETTER DOTLESS I}', 'olddhi')"
    return f"CASE WHEN octet_length({key}) = length({key}) THEN {key} ELSE {plain} END"


def search(connection: Connection, query: Mapping[str, Any]) -> Page[Profile]:
    (after,) = read_cursor(query["after"], tuple[str]) if "after" in query else ("",)
    parts = names.key_of(query.get("contains", "")).split()
    words = {f"word{n}": word for n, word in enumerate(parts)}
    has_each_word = " ".join(
        f"AND strpos({_plain_sql('name_key')}, {_plain_sql(f'%({key})s::text')}) > 0"
        for key in words
    )
    rows = connection.execute(
        f"""
        SELECT {_PROFILE}, name_key FROM players
        WHERE name_key > %(after)s AND name_key >= %(prefix)s AND starts_with(name_key, %(prefix)s)
          {has_each_word}
          AND erased IS NULL
          AND (%(house)s::boolean IS NULL OR starts_with(id, %(house_prefix)s) = %(house)s)
        ORDER BY name_key LIMIT %(limit)s + 1
        """,
        {
            "after": after,
            "prefix": names.key_of(query.get("prefix", "")),
            **words,
            "house": query.get("house"),
            "house_prefix": names.HOUSE_PREFIX,
            "limit": query["limit"],
        },
    )
    return page_of(rows.fetchall(), query["limit"])
