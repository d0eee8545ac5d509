"""SQL that is lent to the live pages."""


def review_sql(game: str) -> str:
    status = "CASE WHEN is_done THEN 'done' ELSE 'pending' END"
    return f"(SELECT {status} FROM reviews WHERE game = {game})"
