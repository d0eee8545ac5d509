"""How lists show a championship once."""


def once(conditions: str, *, of_a_player: bool = False) -> str:
    """SQL that keeps one row of a championship: the most active that meets the conditions.

    So its status is the championship's, and it is the stage that can be entered if there is one.
    In one player's list, their section comes before its entry list, which has no games.
    """
    sections_first = "summary ->> 'entry_list' IS NULL," if of_a_player else ""
    return f"""
        championship IS NULL OR stream = (
            SELECT stream FROM tournaments AS stage
            WHERE stage.championship = tournaments.championship AND {conditions}
            ORDER BY array_position(ARRAY['playing', 'open', 'finished', 'cancelled'], status),
                {sections_first} stream <> 'tournament/' || championship, created, stream
            LIMIT 1
        )
    """
