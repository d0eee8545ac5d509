"""The rows that one game gives in each table. docs/exporting.md describes the columns."""

import sqlite3
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from functools import lru_cache

from wyps._engine.board import COLOURS, Colour, opponent
from wyps._engine.notation import Move
from wyps._services.audit.source import Source
from wyps._services.competitions.tournaments.exports import FORMULA_STARTS
from wyps._services.competitions.tournaments.state import TOURNAMENTS, Tournament
from wyps._services.core.projection import Document
from wyps._services.export.archive import Archive
from wyps._services.export.selection import state_of
from wyps._services.games import past
from wyps._services.games.events import GameRuled
from wyps._services.games.past import Step
from wyps._services.games.state import Game
from wyps._services.ratings import decide
from wyps._services.ratings.decide import MILLION
from wyps._services.ratings.events import GameRated, Rating
from wyps._services.ratings.state import RATINGS, rating_id

Row = dict[str, object]

COLUMNS = {
    "games": "game variant size rated started_at ended_at status winner reason ruled plies"
    " black black_id black_rating white white_id white_rating clock_initial_ms clock_increment_ms"
    " over_the_board ladder tournament tournament_name round final_at league lexicon club"
    " championship counts",
    "moves": "game ply colour player player_id move word time spent_ms left_ms rack placed"
    " placed_cells turned_cells drawn rating opponent_rating",
    "results": "game ended_at variant tournament round colour player player_id rating opponent"
    " opponent_id opponent_rating result points reason ruled counts",
    "rating_changes": "game time variant player player_id opponent opponent_id version result"
    " rating_before rating_after change deviation_before deviation_after games",
}

_EPOCH = datetime.fromtimestamp(0, UTC)


def as_text(text: str | None) -> str | None:
    """An apostrophe keeps a spreadsheet from running it. Removing one undoes that exactly."""
    return f"'{text}" if text and text.lstrip("'").startswith(FORMULA_STARTS) else text


def _time(time: int | None) -> str | None:
    if time is None:
        return None
    return (_EPOCH + timedelta(milliseconds=time)).isoformat(timespec="milliseconds")[:-6] + "Z"


def _points(millionths: int) -> float:
    return round(millionths / MILLION, 2)


class _PastRatings:
    """Each player's rating at any time. They are kept in a temporary file, and not in memory."""

    def __init__(self, source: Source) -> None:
        self._source, self._file = source, sqlite3.connect("")
        self._file.executescript(
            "CREATE TABLE spooled (stream TEXT PRIMARY KEY);"
            " CREATE TABLE past (stream TEXT, time INTEGER, version INTEGER, rating INTEGER,"
            " PRIMARY KEY (stream, time, version)) WITHOUT ROWID"
        )

    def close(self) -> None:
        self._file.close()

    def at(self, stream: str, time: int) -> int:
        if self._file.execute("INSERT OR IGNORE INTO spooled VALUES (?)", (stream,)).rowcount:
            changes = RATINGS.replay(self._source.events(stream))
            rows = ((stream, e.time, e.version, now.current.rating) for e, _, now in changes)
            self._file.executemany("INSERT INTO past VALUES (?, ?, ?, ?)", rows)
        row = self._file.execute(
            "SELECT rating FROM past WHERE stream = ? AND time <= ?"
            " ORDER BY time DESC, version DESC LIMIT 1",
            (stream, time),
        ).fetchone()
        return int(row[0]) if row else Rating().rating


class Rows:
    def __init__(self, archive: Archive) -> None:
        self._archive, self._past = archive, _PastRatings(archive)
        self._places = lru_cache(256)(self._places_in)

    def close(self) -> None:
        self._past.close()

    def of(self, steps: Sequence[Step]) -> Iterator[tuple[str, Row]]:
        """Each with its table. A row may have more fields than its table has columns."""
        game = steps[-1].after
        seats = {colour: self._seat(game, colour) for colour in COLOURS}
        about = self._game(steps)
        for colour, seat in seats.items():
            about |= {colour: seat["player"], f"{colour}_id": seat["player_id"]}
            about[f"{colour}_rating"] = seat["rating"]
        for colour, seat in seats.items():
            other = seats[opponent(colour)]
            seat |= {"opponent": other["player"], "opponent_id": other["player_id"]}
            seat["opponent_rating"] = other["rating"]
        yield "games", about
        for move in past.moves_of(steps):
            yield "moves", {"game": game.id} | seats[move["colour"]] | _move(move)
        for colour in COLOURS if game.is_over else ():
            result = "none" if not game.winner else "won" if game.winner == colour else "lost"
            score: Row = {"result": result, "points": int(result == "won")}
            yield "results", about | seats[colour] | score
        yield from (("rating_changes", row) for row in self._rating_changes(game))

    def _game(self, steps: Sequence[Step]) -> Row:
        game = steps[-1].after
        terms, clock = game.terms, game.terms.clock
        competition, places = self._places(terms.tournament) if terms.tournament else ({}, {})
        is_ruled = game.reason in ("ruling", "annulled") or any(
            isinstance(step.fact, GameRuled) for step in steps
        )
        return competition | {
            "game": game.id,
            "variant": terms.variant,
            "size": terms.size,
            "rated": terms.rated,
            "started_at": _time(game.started_at),
            "ended_at": _time(game.ended_at),
            "status": game.status,
            "winner": game.winner,
            "reason": game.reason,
            "ruled": is_ruled,
            "plies": game.ply,
            "clock_initial_ms": clock and clock.initial,
            "clock_increment_ms": clock and clock.increment,
            "over_the_board": game.over_the_board,
            "ladder": terms.ladder,
            "lexicon": terms.lexicon,
            **places.get(game.id, {}),
        }

    def _places_in(self, id: str) -> tuple[Row, dict[str, Row]]:
        """A tournament's columns, and those that it gives each of its games."""
        cup: Tournament | None = state_of(self._archive, TOURNAMENTS, id)
        if cup is None:
            return {"tournament": id}, {}
        title = as_text(self._archive.title(TOURNAMENTS.stream(id), cup.terms.name))
        places: dict[str, Row] = {
            game: {"round": cup.round_of(game), "counts": cup.counts(game)} for game in cup.places
        }
        about: Row = {"tournament": id, "tournament_name": title, "league": cup.league}
        about["championship"] = cup.stage.championship
        return about | {"final_at": _time(cup.final_at), "club": cup.terms.club}, places

    def _name(self, player: str) -> str | None:
        return as_text(self._archive.name(player))

    def _seat(self, game: Game, colour: Colour) -> Row:
        player = game.player(colour) or ""
        if fixed := decide.anchor(player):
            rating = fixed.rating
        else:
            stream = RATINGS.stream(rating_id(player, game.terms.variant))
            rating = self._past.at(stream, game.started_at or 0)
            # An import is rated long after it was played, in the order of its games.
            for event in self._archive.rating_events(game.id)[::-1] if game.is_imported else ():
                rating = RATINGS.fact(event).before.rating if event.stream == stream else rating
        seat: Row = {"colour": colour, "player": self._name(player), "player_id": player}
        return seat | {"rating": _points(rating)}

    def _rating_changes(self, game: Game) -> Iterator[Row]:
        events = self._archive.rating_events(game.id) if game.terms.rated else ()
        for event in sorted(events, key=lambda event: (event.stream, event.version)):
            fact, player = RATINGS.fact(event), RATINGS.id_of(event.stream).partition("/")[0]
            yield {
                "game": game.id,
                "time": _time(event.time),
                "variant": game.terms.variant,
                "player": self._name(player),
                "player_id": player,
                "opponent": self._name(fact.opponent),
                "opponent_id": fact.opponent,
                "version": event.version,
                "result": ("won" if fact.won else "lost")
                if isinstance(fact, GameRated)
                else "annulled",
                "rating_before": _points(fact.before.rating),
                "rating_after": _points(fact.after.rating),
                "change": _points(fact.after.rating - fact.before.rating),
                "deviation_before": _points(fact.before.deviation),
                "deviation_after": _points(fact.after.deviation),
                "games": fact.after.games,
            }


def _move(move: Document) -> Row:
    return {
        "ply": move["ply"],
        "move": move["move"],
        "word": Move(move["move"]).word,
        "time": _time(move["time"]),
        "spent_ms": move["spent"],
        "left_ms": move["left"],
        "rack": move["rack"],
        "placed": "".join(move["placed"].values()),
        "placed_cells": " ".join(move["placed"]),
        "turned_cells": " ".join(move["turned"]),
        "drawn": move["drawn"],
    }
