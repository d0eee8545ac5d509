"""How lists show a championship once."""


def once(conditions: str) -> str:
    """SQL that keeps one row of a championship: of those that meet the conditions, the liveliest.

    So its status is the championship's, and it is the stage that can be entered if there is one.
    """
    return f"""
        championship IS NULL OR stream = (
            SELECT stream FROM tournaments AS stage
            WHERE stage.championship = tournaments.championship AND {conditions}
            ORDER BY array_position(ARRAY['playing', 'open', 'finished', 'cancelled'], status),
                stream <> 'tournament/' || championship, created, stream
            LIMIT 1
        )
    """
