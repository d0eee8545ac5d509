"""Finding what a request names, to report it or to hide it."""

from typing import Any, TypedDict

from wyps._events.connection import Connection
from wyps._services.clubs.state import CLUBS
from wyps._services.competitions.announcements import queries as announcements
from wyps._services.competitions.leagues.state import LEAGUES
from wyps._services.competitions.series.state import SERIES
from wyps._services.competitions.tournaments.state import TOURNAMENTS
from wyps._services.core import texts
from wyps._services.core.refusals import Invalid, NotFound
from wyps._services.core.streams import StreamKind
from wyps._services.games.chat import queries as chat
from wyps._services.games.state import GAMES
from wyps._services.moderation.reports import Kind, Subject, page_of_stream
from wyps._services.players import queries as players
from wyps._services.players import roles

COMPETITIONS: dict[str, StreamKind[Any, Any]] = {
    "tournament": TOURNAMENTS,
    "league": LEAGUES,
    "series": SERIES,
    "club": CLUBS,
}

_KINDS: tuple[Kind, ...] = (
    "game",
    "tournament",
    "league",
    "series",
    "club",
    "message",
    "announcement",
)


class Named(TypedDict, total=False):
    """One of these. With a game, `player` may say which of its players is meant."""

    player: str
    game: str
    tournament: str
    league: str
    series: str
    club: str
    message: str
    announcement: int


def find(connection: Connection, asker: str, named: Named) -> Subject:
    kinds = [kind for kind in _KINDS if kind in named]
    if len(kinds) > 1 or not (kinds or "player" in named):
        raise Invalid(f"name exactly one of these: player, {', '.join(_KINDS)}")
    player = players.named_in(connection, named.get("player"))
    if player and not kinds:
        return Subject("player", player, player)
    try:
        subject = _thing(connection, asker, kinds[0], str(named.get(kinds[0])), player)
    except NotFound as missing:
        raise Invalid(f"{kinds[0]}: {missing}") from None
    if player not in (None, subject.player):
        raise Invalid(f"player: that {subject.kind} is not theirs")
    return subject


def _thing(connection: Connection, asker: str, kind: Kind, id: str, player: str | None) -> Subject:
    if kind == "game":
        game = GAMES.load(connection, id).state
        opponent = chat.opponent_of(game, asker) if game.colour_of(asker) else None
        meant = player if player and game.colour_of(player) else opponent
        return Subject(kind, id, meant, f"/games/{id}")
    if kind == "message":
        message = chat.stored(connection, id)
        is_a_player = GAMES.load(connection, message.game).state.colour_of(asker)
        if not (is_a_player or roles.is_moderator(connection, asker)):
            raise NotFound("there is no such message")
        return Subject(kind, id, message.author, f"/games/{message.game}", message.text)
    if kind == "announcement":
        stream, author, text = announcements.stored(connection, int(id))
        return Subject(kind, id, author, page_of_stream(stream), text)
    competition = COMPETITIONS[kind].load(connection, id).state
    quote = as_written(connection, competition.terms)
    return Subject(kind, id, competition.director, page_of_stream(f"{kind}/{id}"), quote)


def as_written(connection: Connection, terms: Any) -> str:
    """A name, with any description below it."""
    hashes = terms.name, terms.description
    found = texts.read(connection, hashes, hidden_too=True)
    return "\n\n".join(found[digest] for digest in hashes if digest in found)
