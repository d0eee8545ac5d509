"""What an arena's pages, and the pages of its games, show besides what any tournament's do."""

from dataclasses import dataclass

from wyps._services.competitions.tournaments.views import PairingView, Presence, TournamentView
from wyps._services.games.queries import GameView
from wyps._services.web.site import arena_crowds, snapshots, tournament_tables
from wyps._services.web.site.snapshots import Snapshot

_RUNNING_SHOWN, _MINE_SHOWN = 8, 10


@dataclass(frozen=True)
class Overview:
    # Those of the best placed players, and how many there are in all.
    running: list[PairingView]
    running_in_all: int
    # The visitor's latest, and how many they have had.
    mine: list[PairingView]
    mine_in_all: int


@dataclass(frozen=True)
class GameInArena:
    counts: bool
    # The visitor's, if they play in this game and are still in the arena.
    presence: Presence | None
    # In a crowd their next game follows within seconds, so this page need not be fetched again.
    is_passing_through: bool
    # They lost it by forfeit, so the arena will pause them when it hears of that.
    has_forfeited: bool


def overview(snapshot: Snapshot, arena: TournamentView, me: str | None) -> Overview:
    running = snapshot.once("top games", lambda: tournament_tables.top_games(arena))
    mine = snapshot.once("games by player", lambda: _games_by_player(arena)).get(me or "", [])
    return Overview(running[:_RUNNING_SHOWN], len(running), mine[:_MINE_SHOWN], len(mine))


def _games_by_player(arena: TournamentView) -> dict[str | None, list[PairingView]]:
    found: dict[str | None, list[PairingView]] = {}
    for pairing in tournament_tables.newest_first(arena):
        found.setdefault(pairing["black"], []).append(pairing)
        found.setdefault(pairing["white"], []).append(pairing)
    return found


def around(
    snapshot: Snapshot, arena: TournamentView, game: GameView, me: str | None
) -> GameInArena:
    """`me` is a player of this game. The arena may not have heard yet that it has ended."""
    ends_at, ended_at = arena["ends_at"] or 0, game["ended_at"]
    entry = snapshot.once("entries", lambda: tournament_tables.entries(arena)).get(me or "")
    entry = arena_crowds.up_to_date(arena["id"], entry)
    presence, is_on = entry["presence"] if entry else None, arena["status"] == "playing"
    is_passing_through = (
        presence in ("waiting", "playing")
        and game["reason"] != "forfeit"
        and not arena["paused"]
        and arena_crowds.state_if_crowded(arena["id"]) is not None
    )
    if is_on and (is_passing_through or not ended_at):
        # As `stamps.arena_end_sql` gives it, but with no query, since a crowd asks for this page.
        stamp = f"playing{ends_at}{str(arena['paused']).lower()}"
        snapshots.follows()[f"arena-end/{arena['id']}"] = stamp
    winner = game["winner"] and game[game["winner"]]
    return GameInArena(
        counts=ended_at < ends_at if ended_at else is_on,
        presence=presence,
        is_passing_through=is_passing_through,
        has_forfeited=game["reason"] == "forfeit" and winner != me,
    )
