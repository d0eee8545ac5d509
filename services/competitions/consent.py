"""Who may organise, and whom a director may enter."""

from collections.abc import Collection

from wyps._events.connection import Connection
from wyps._services.core.refusals import NotAllowed
from wyps._services.core.settings import Settings
from wyps._services.players import blocks, preferences, roles, sanctions
from wyps._services.players import queries as players

_MOST_NAMED = 10


def require_may_organise(connection: Connection, settings: Settings, player: str) -> None:
    sanctions.require_none(connection, player, "abuse", "organise")
    if settings.organising == "named" and not roles.has(connection, player, "organiser"):
        raise NotAllowed("on this server only named accounts can organise: ask its operator")


def require_may_use_rosters(connection: Connection, settings: Settings, player: str) -> None:
    if settings.rosters == "named" and not roles.has(connection, player, "organiser"):
        raise NotAllowed(
            "on this server only named accounts can upload rosters and results: ask its operator"
        )


def require_willing(connection: Connection, director: str, entered: Collection[str]) -> None:
    """The refusal is the same whatever the cause, so that it tells of no block or sanction."""
    sentence = "you cannot enter {}: leave them out, to join by themselves"
    refuse(connection, unwilling_among(connection, director, entered), sentence)


def unwilling_among(connection: Connection, director: str, entered: Collection[str]) -> set[str]:
    others = [player for player in entered if player != director]
    unwilling = blocks.blockers_among(connection, others, director)
    unwilling |= sanctions.in_force_among(connection, list(entered), "cheating").keys()
    for player, chosen in preferences.chosen_by(connection, others).items():
        is_known = chosen.entries == "known" and _has_played_for(connection, player, director)
        if chosen.entries != "everyone" and not is_known:
            unwilling.add(player)
    return unwilling


def require_may_invite(connection: Connection, officer: str, invited: Collection[str]) -> None:
    """To a club. An invitation binds nobody, so only a block or the strictest setting bars it."""
    unwilling = blocks.blockers_among(connection, invited, officer)
    chosen = preferences.chosen_by(connection, invited)
    unwilling |= {player for player in chosen if chosen[player].entries == "nobody"}
    refuse(connection, unwilling, "you cannot invite {}: leave them out, to ask by themselves")


def require_no_block(
    connection: Connection,
    director: str,
    named: Collection[str],
    sentence: str = "you cannot add {} to a competition",
) -> None:
    unwilling = blocks.blockers_among(connection, named, director)
    refuse(connection, unwilling, sentence)


def require_may_return(connection: Connection, director: str, known: Collection[str]) -> None:
    """They have been in it or have asked to be, so their preference is not looked at."""
    require_no_block(connection, director, known)
    cheats = set(sanctions.in_force_among(connection, list(known), "cheating"))
    refuse(connection, cheats, "a sanction for cheating keeps {} out of competitions")


def refuse(connection: Connection, unwilling: set[str], sentence: str) -> None:
    if unwilling:
        names = sorted(players.names_of(connection, unwilling).values())
        more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
        raise NotAllowed(sentence.format(", ".join(names[:_MOST_NAMED]) + more))


def _has_played_for(connection: Connection, player: str, director: str) -> bool:
    """In a tournament that finished here, and not merely by being entered in it."""
    found = connection.execute(
        """
        SELECT FROM tournaments, json_array_elements(document -> 'standings') AS standing
        WHERE entrants @> ARRAY[%(player)s] AND directors @> ARRAY[%(director)s]
          AND status = 'finished' AND summary ->> 'imported_at' IS NULL
          AND standing ->> 'player' = %(player)s AND (standing ->> 'games')::integer > 0
        LIMIT 1
        """,
        {"player": player, "director": director},
    )
    return found.fetchone() is not None
