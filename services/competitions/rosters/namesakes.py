"""Two members with one name, whose accounts need a name each."""

from collections.abc import Sequence

from wyps._services.competitions.rosters.columns import Columns, role_of
from wyps._services.core.tables.table import Row, Table
from wyps._services.players import names


def told_apart(table: Table, columns: Columns, name: str, rows: Sequence[Row]) -> list[str]:
    """A name for each row: with the club or town, or else a number, since names are public."""
    roles = {
        column: role_of(header) or "other"
        for column, header in enumerate(table.header)
        if column not in columns.name and column != columns.rating
    }
    values = {column: [names.key_of(row.text(column)) for row in rows] for column in roles}
    differing = [column for column in roles if len(set(values[column])) == len(rows)]
    # A form that one person sent twice has the same address both times.
    is_one_person = any(
        role == "identity" and column not in differing and all(values[column])
        for column, role in roles.items()
    )
    telling = [
        column
        for column in differing
        if roles[column] not in ("serial", "rating") and not _counts_rows(table, column)
    ]
    if is_one_person or not telling:
        raise table.bad(
            f"row {rows[1].number}: {name} is in row {rows[0].number} already, "
            "and no other column tells them apart"
        )
    for column in telling:
        if roles[column] == "place":
            places = [names.without_slash(table.cell(row, column)) for row in rows]
            longer = [f"{name} ({place})" if place else name for place in places]
            if max(map(len, longer)) <= names.LONGEST_NAME:
                return longer
    # By the column and not by the row, so that sorting the file does not swap their accounts.
    numbers = {value: n for n, value in enumerate(sorted(values[telling[0]]), 1)}
    return [f"{name} ({numbers[value]})" for value in values[telling[0]]]


def _counts_rows(table: Table, column: int) -> bool:
    texts = (row.text(column).rstrip(".") for row in table.rows)
    return all(text == str(number) for number, text in enumerate(texts, 1))
