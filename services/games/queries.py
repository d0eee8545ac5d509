"""Reading games: as they are shown, as lists, and as other features need them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple, TypedDict, cast

from wyps._engine.board import COLOURS, Colour
from wyps._engine.position import Position
from wyps._events import jobs
from wyps._events.connection import Connection, one
from wyps._services.core.job_kinds import JobKind
from wyps._services.core.paging import Page, PageFilter, newest_first
from wyps._services.core.refusals import Invalid
from wyps._services.core.streams import Replayed
from wyps._services.games.projection import PROJECTION, GameFields, describe
from wyps._services.games.state import GAMES, Game, Status
from wyps._services.players import queries as players


class GameView(GameFields):
    """A game as it is shown. `black`, `white` and `creator` are names, and no longer ids."""

    version: int


class HistoryFilter(TypedDict, total=False):
    opponent: str
    result: Literal["won", "lost", "none"]
    variant: str
    since: int
    until: int


class GameFilter(PageFilter, HistoryFilter, total=False):
    """Players are given by name."""

    player: str
    to_move: str
    status: Status
    size: int
    tournament: str
    open: bool


class Duty(NamedTuple):
    kind: Literal["challenge", "turn", "wait"]
    ply: int
    has_begun: bool


# What one player has to do, by game.
Agenda = dict[str, Duty]

# Games that have just changed: their rows are behind, or not there yet.
_BEHIND = jobs.streams_awaiting(JobKind.PROJECT.kind, GAMES.stream(""))

# Each game from both its sides, so that two index scans merge in order.
_SEATS = "({}) AS seats".format(
    " UNION ALL ".join(
        f"SELECT *, {own} AS player, {other} AS opponent, CASE WHEN winner = '{own}' THEN 'won'"
        f" WHEN winner = '{other}' THEN 'lost' WHEN status = 'aborted' THEN 'none' END AS result"
        " FROM games"
        for own, other in (("black", "white"), ("white", "black"))
    )
)

_CONDITIONS = {
    "player": "player = %(player)s",
    "opponent": "opponent = %(opponent)s",
    "result": "result = %(result)s AND (%(result)s <> 'none' OR status = 'aborted')",
    "since": "created >= %(since)s",
    "until": "created <= %(until)s",
    "to_move": "to_move = %(to_move)s",
    "status": "status = %(status)s",
    "variant": "variant = %(variant)s",
    "size": "size = %(size)s",
    "tournament": "tournament = %(tournament)s",
    "open": "is_open = %(open)s AND (status = 'invited' OR NOT %(open)s)",
}


def read(connection: Connection, id: str, ply: int | None = None) -> GameView:
    """The game now, or as it last stood with `ply` moves made."""
    if ply is None:
        return read_each(connection, [id])[0]
    history = list(GAMES.history(connection, id))
    if not history:
        raise GAMES.missing(id)
    if ply > history[-1].state.ply:
        raise Invalid(f"ply: the game has reached only ply {history[-1].state.ply}")
    return views_of(connection, [then for then in history if then.state.ply == ply][-1:])[0]


def read_each(connection: Connection, ids: Iterable[str]) -> list[GameView]:
    return _named(connection, [cast(GameView, PROJECTION.read(connection, id)) for id in ids])


def read_with_seats(connection: Connection, id: str) -> tuple[GameView, dict[Colour, str]]:
    """The game, and the id of the player in each seat that is taken."""
    game = cast(GameView, PROJECTION.read(connection, id))
    seats = {colour: player for colour in COLOURS if (player := game[colour])}
    return _named(connection, [game])[0], seats


def search(connection: Connection, filter: GameFilter) -> Page[GameView]:
    """Newest first."""
    if "player" not in filter and (needy := sorted(filter.keys() & {"opponent", "result"})):
        raise Invalid(f"{needy[0]}: this needs `player` too")
    values = players.with_ids(connection, filter, "player", "opponent", "to_move")
    source = _SEATS if "player" in filter else None
    page = newest_first(connection, PROJECTION, _CONDITIONS, values, source=source)
    return Page(_named(connection, cast(list[GameView], page.items)), page.next)


def views_of(connection: Connection, games: Iterable[Replayed[Game]]) -> list[GameView]:
    return _named(connection, list(map(_unnamed, games)))


def view_with_names(game: Replayed[Game], names: Mapping[str, str]) -> GameView:
    """For a caller who has the players' names already, as a move does."""
    return _with_names(_unnamed(game), names)


def _unnamed(game: Replayed[Game]) -> GameView:
    return {"version": game.head.version, **describe(game.state)}


def _named(connection: Connection, games: Sequence[GameView]) -> list[GameView]:
    if not games:
        return []
    ids = (id for game in games for id in (game["black"], game["white"], game["creator"]))
    names = players.names_of(connection, ids)
    return [_with_names(game, names) for game in games]


def _with_names(game: GameView, names: Mapping[str, str]) -> GameView:
    return {
        **game,
        "black": names.get(game["black"] or ""),
        "white": names.get(game["white"] or ""),
        "creator": names.get(game["creator"] or ""),
    }


def current(connection: Connection, stream: str) -> Game:
    """From the log. It takes a game's stream, as jobs are given, or its id."""
    return GAMES.load(connection, GAMES.id_of(stream)).state


def positions_of(connection: Connection, id: str) -> list[Position]:
    """Before each move, and after the last."""
    by_ply = {then.state.ply: then.state.position for then in GAMES.history(connection, id)}
    return list(by_ply.values())


def ids_of_player(connection: Connection, player: str) -> list[str]:
    """Oldest first."""
    rows = connection.execute(
        "SELECT stream FROM games WHERE %s IN (black, white) ORDER BY created", (player,)
    )
    return [GAMES.id_of(stream) for (stream,) in rows.fetchall()]


def with_a_rated_game(connection: Connection, players: list[str], variant: str) -> list[str]:
    rows = connection.execute(
        """
        SELECT id FROM unnest(%s::text[]) AS id, LATERAL (
            SELECT FROM games WHERE id IN (black, white) AND variant = %s AND status = 'finished'
              AND (document->>'rated')::boolean LIMIT 1
        ) AS played
        """,
        (players, variant),
    )
    return [id for (id,) in rows]


def count_unfinished_created_by(connection: Connection, player: str) -> int:
    """Only their own challenges count, so that nobody else can use up their allowance."""
    found = connection.execute(
        "SELECT count(*) FROM games"
        " WHERE status IN ('invited', 'playing') AND %(player)s IN (black, white)"
        " AND document ->> 'creator' = %(player)s",
        {"player": player},
    )
    return int(one(found)[0])


def agendas(connection: Connection, players: Iterable[str]) -> dict[str, Agenda]:
    found: dict[str, Agenda] = {player: {} for player in players}
    rows = connection.execute(
        """
        SELECT stream, status, black, white, to_move, document->>'creator', document->>'ply'
        FROM games
        WHERE status IN ('invited', 'playing') AND (black = ANY(%(ids)s) OR white = ANY(%(ids)s))
        """,
        {"ids": list(found)},
    )
    for stream, status, black, white, to_move, creator, ply in rows:
        for player in found.keys() & {black, white}:
            if status == "invited" and player != creator:
                duty = Duty("challenge", int(ply), has_begun=False)
            else:
                duty = Duty("turn" if player == to_move else "wait", int(ply), status == "playing")
            found[player][GAMES.id_of(stream)] = duty
    return found


def invitations_by(connection: Connection, creator: str, to: str | None = None) -> list[Game]:
    """Their challenges that are waiting: to one player, or else to anyone."""
    waiting = _invitations_with(connection, [creator, to or creator])
    return [game for game in waiting if game.terms.creator == creator]


def invitations_to(connection: Connection, player: str) -> list[Game]:
    waiting = _invitations_with(connection, [player, player])
    return [game for game in waiting if game.terms.creator != player]


def _invitations_with(connection: Connection, both: list[str]) -> list[Game]:
    """A new game has no row yet, and may be one of them."""
    rows = connection.execute(
        "SELECT stream FROM games"
        " WHERE status = 'invited' AND %s IN (black, white) AND %s IN (black, white)"
        f" UNION SELECT stream FROM ({_BEHIND}) AS behind"
        " WHERE NOT EXISTS (SELECT FROM games WHERE games.stream = behind.stream)",
        both,
    )
    found = GAMES.find_all(connection, [GAMES.id_of(stream) for (stream,) in rows.fetchall()])
    games = (replayed.state for replayed in found.values())
    return [game for game in games if game.status == "invited" and all(map(game.colour_of, both))]


def have_played(connection: Connection, player: str, other: str) -> bool:
    """Whether both have moved in a game against each other."""
    found = connection.execute(
        "SELECT FROM games WHERE (black, white) IN ((%(one)s, %(other)s), (%(other)s, %(one)s))"
        " AND (document->>'ply')::integer >= 2 LIMIT 1",
        {"one": player, "other": other},
    )
    return found.fetchone() is not None


def ids_played_by(connection: Connection, player: str, since: int) -> list[str]:
    """The games that have started, and had not ended by then. The latest to end comes first."""
    behind = [GAMES.id_of(stream) for (stream,) in connection.execute(_BEHIND).fetchall()]
    changed = (replayed.state for replayed in GAMES.find_all(connection, behind).values())
    endings = {g.id: g.ended_at for g in changed if g.started_at and g.colour_of(player)}
    rows = connection.execute(
        "SELECT stream, (document->>'ended_at')::bigint FROM games"
        " WHERE %s IN (black, white) AND document->>'started_at' IS NOT NULL",
        (player,),
    )
    endings = {GAMES.id_of(stream): ended for stream, ended in rows} | endings
    latest_first = sorted(((ended or 2**62, id) for id, ended in endings.items()), reverse=True)
    return [id for ended, id in latest_first if ended >= since]


def latest_played(
    connection: Connection,
    player: str,
    tournaments: Sequence[str] | None,
    since: int | None,
    until: int | None,
    *,
    most: int,
) -> list[Game]:
    """Those that are over and had a move, oldest first. With `tournaments`, only their games."""
    since, until = since or 0, 2**62 if until is None else until
    rows = connection.execute(
        f"""
        (SELECT stream FROM games
         WHERE %(player)s IN (black, white) AND status IN ('finished', 'aborted')
           AND (document->>'ply')::integer > 0
           AND (%(tournaments)s::text[] IS NULL OR tournament = ANY(%(tournaments)s))
           AND created BETWEEN %(since)s AND %(until)s
         ORDER BY created DESC LIMIT %(most)s)
        UNION {_BEHIND}
        """,
        {
            "player": player,
            "tournaments": None if tournaments is None else list(tournaments),
            "since": since,
            "until": until,
            "most": most,
        },
    )
    found = GAMES.find_all(connection, [GAMES.id_of(stream) for (stream,) in rows.fetchall()])
    played = [
        game
        for game in (replayed.state for replayed in found.values())
        if game.is_over and game.ply and game.colour_of(player)
        if since <= game.created_at <= until
        if tournaments is None or game.terms.tournament in tournaments
    ]
    return sorted(played, key=lambda game: (game.created_at, game.id))[-most:]


def oldest_first(connection: Connection, ids: Sequence[str]) -> list[tuple[str, str | None]]:
    """These games in the order of their ends, each with its tournament."""
    rows = connection.execute(
        "SELECT stream, tournament FROM games WHERE stream = ANY(%s)"
        " ORDER BY (document->>'ended_at')::bigint, stream",
        (list(map(GAMES.stream, ids)),),
    )
    found = {GAMES.id_of(stream): tournament for stream, tournament in rows}
    new = [(id, current(connection, id).terms.tournament) for id in ids if id not in found]
    return [*found.items(), *new]


def unfinished_of(connection: Connection, player: str) -> list[Game]:
    condition = "status IN ('invited', 'playing') AND %s IN (black, white)"
    games = _matching_or_behind(connection, condition, player)
    return [game for game in games if game.colour_of(player) and not game.is_over]


def with_a_stake(connection: Connection, size: int, stones: int) -> Iterator[Game]:
    """Among them, every running rated or tournament game with this many stones on the board."""
    condition = """
        status = 'playing' AND size = %s
        AND (tournament IS NOT NULL OR (document->>'rated')::boolean) AND %s =
            (SELECT count(*) FROM json_object_keys(document#>'{position,black}'))
            + (SELECT count(*) FROM json_object_keys(document#>'{position,white}'))
    """
    for game in _matching_or_behind(connection, condition, size, stones):
        if game.status == "playing" and (game.terms.rated or game.terms.tournament):
            yield game


def _matching_or_behind(connection: Connection, condition: str, *values: object) -> Iterator[Game]:
    """A row that is behind says nothing, so the caller must look at each game again."""
    rows = connection.execute(
        f"SELECT stream FROM games WHERE {condition} UNION {_BEHIND} ORDER BY 1", values
    )
    return (current(connection, stream) for (stream,) in rows.fetchall())


def latest_finished(connection: Connection, variant: str, largest_size: int) -> list[str]:
    """Of the last few hundred, those of this kind that were played out."""
    rows = connection.execute(
        """
        SELECT stream FROM (
            SELECT * FROM games WHERE status = 'finished' ORDER BY created DESC LIMIT 300
        ) AS latest
        WHERE variant = %s AND size <= %s AND document->>'reason' = 'connection'
        """,
        (variant, largest_size),
    )
    return [GAMES.id_of(stream) for (stream,) in rows]
