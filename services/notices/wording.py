"""What each kind of notice says. Names and titles are filled in when it is read."""

from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

from wyps._events.connection import Connection
from wyps._services.core import texts
from wyps._services.players import queries as players

SENTENCES = {
    "your-move": "It is your move against {other}.",
    "time-low": "Your time is running low against {other}.",
    "invitation": "{other} has invited you to a game.",
    "challenge-declined": "{other} has declined your challenge.",
    "game-won": "You won your game against {other}.",
    "game-lost": "You lost your game against {other}.",
    "game-void": "Your game against {other} ended with no result.",
    "vacation-started": "A clock of yours ran out, so your vacation began. A move there ends it.",
    "round-paired": "Round {round} of {title} is paired: you play {other}.",
    "bye": "Round {round} of {title} is paired: you have no game.",
    "arena-started": "{title} has started. You will be paired for as long as you are present.",
    "captain": "{other} has named you captain of {team} in {title}.",
    "name-boards": "{team} meet {opponents} in round {round} of {title}. You can name your boards.",
    "empty-board": "Round {round} of {title} is paired: you win by forfeit at an empty board.",
    "player-gone": "{other} is out of {title}, so {team} must field a reserve, if it has one.",
    "cannot-play": "{other} cannot play for {team} in round {round} of {title}.",
    "can-play": "{other} can play for {team} in round {round} of {title} after all.",
    "captain-gone": "The captain of {team} is out of {title}. You can name another.",
    "team-withdrew": "{team} has withdrawn from {title}.",
    "team-removed": "{team} has been removed from {title}.",
    "games-started": "All your games in {title} have started.",
    "play-interrupted": "Most players of {title} have dropped, so its clocks are stopped.",
    "game-added": "You have another game against {other} in {title}.",
    "entered": "{other} has entered you in {title}. You may withdraw.",
    "invited": "{other} has invited you to {title}.",
    "qualifying": "As the tables stand, you qualify for {title}. You may decline your place.",
    "qualified": "You have qualified for {title}, which is starting.",
    "entry-waiting": "{other} has asked to enter {title}, and awaits your approval.",
    "co-director": "{other} has named you a co-director of {title}.",
    "removed": "You are no longer in {title}: {cause}.",
    "director-called": "{other} has called a director to a game in {title}.",
    "announcement": "{other} has made an announcement in {title}.",
    "imported": "{other} has imported {title}, with results under your name.",
    "confirm-result": "{other} says that you {verdict} your game in {title}. Please confirm it.",
    "cancelled": "{title} has been cancelled.",
    "timetable-changed": "The dates of this season's rounds in {title} have changed.",
    "confirm-season": "You made no move this season in {title}. Confirm to stay for the next.",
    "club-request": "{other} has asked to join {title}.",
    "club-invitation": "{other} has invited you to join {title}.",
    "club-admitted": "{other} has made you a member of {title}.",
    "club-refused": "Your request to join {title} was not accepted.",
    "club-officer": "You are now an officer of {title}.",
    "club-officer-unnamed": "{other} has ended your time as an officer of {title}.",
    "club-closed": "{other} has closed {title}.",
    "message": "{other} has written to you in your game.",
    "refund": "{other} cheated: your games against them are annulled, and your rating is refunded.",
    "games-restored": "The sanction on {other} is lifted, so your games against them count again.",
    "sanctioned": "A moderator has sanctioned your account for {cause}.",
    "sanction-lifted": "A moderator has lifted the sanction on your account for {cause}.",
    "name-hidden": "A moderator has hidden your name. You are {other}, and can sign in as that.",
    "report-filed": "A report is waiting for the moderators.",
    "report-answered": "A moderator has dealt with your report or appeal.",
}

COLUMNS = "id, kind, stream, details, created, is_read"


class Notice(TypedDict):
    id: int
    kind: str
    text: str
    created_at: int
    read: bool
    game: str | None
    tournament: str | None
    league: str | None
    club: str | None
    series: str | None


def worded(connection: Connection, rows: Sequence[tuple[Any, ...]]) -> list[Notice]:
    """From rows of `COLUMNS`."""
    names = players.names_of(connection, (row[3].get("other") for row in rows))
    # `texts` are any others that its sentence quotes.
    quoted = (digest for row in rows for digest in row[3].get("texts", {}).values())
    titles = texts.read(connection, [*(row[3].get("title") for row in rows), *quoted])

    def text(kind: str, details: Mapping[str, Any]) -> str:
        other, title = names.get(details.get("other", "")), titles.get(details.get("title", ""))
        more = {key: titles.get(digest) for key, digest in details.get("texts", {}).items()}
        sentence = SENTENCES[kind].format_map({**details, **more, "other": other, "title": title})
        return f"{sentence} {details['why']}" if details.get("why") else sentence

    def id_in(stream: str, kind: str) -> str | None:
        return stream.removeprefix(f"{kind}/") if stream.startswith(f"{kind}/") else None

    return [
        Notice(
            id=id,
            kind=kind,
            text=text(kind, details),
            created_at=created,
            read=read,
            game=id_in(stream, "game") or details.get("game"),
            tournament=id_in(stream, "tournament"),
            league=id_in(stream, "league"),
            club=id_in(stream, "club"),
            series=id_in(stream, "series"),
        )
        for id, kind, stream, details, created, read in rows
    ]
