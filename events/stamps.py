"""SQL that is lent to the live pages."""


def count_sql(kind: str, field: str, value: str) -> str:
    """How many events `search.by_field` would find for this SQL expression, by the same index."""
    return (
        f"(SELECT count(*) FROM events WHERE stream LIKE '{kind}/%%'"
        f" AND events.canonical::json #>> '{{body,{field}}}' = {value})"
    )
