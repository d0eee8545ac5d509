"""Filling a store quickly with real games: legal, fairly drawn, finished and rated."""

from concurrent.futures import ProcessPoolExecutor
from functools import cache
from hashlib import sha256
from itertools import permutations
from multiprocessing import get_context
from random import Random

import psycopg

from wyps._engine.board import board_of, cells_in
from wyps._engine.lexicons.words import ENGLISH
from wyps._events.connection import now
from wyps._events.event import Event, Head
from wyps._services.core.ids import derived_id
from wyps._services.games import decide
from wyps._services.games.decide import Moment
from wyps._services.games.events import TimeControl
from wyps._services.games.state import GAMES
from wyps._services.ratings import decide as glicko
from wyps._services.ratings.events import Rating
from wyps._services.ratings.state import RATINGS, rating_id

PLAYERS = {derived_id("filler", number): f"filler {number}" for number in range(200)}
_CLOCK = TimeControl(900_000, 10_000)
_BATCH = 500


@cache
def _short_words():
    return {word for word in ENGLISH.words if len(word) <= 5}


def quick_move(position, random):
    """The first word that fits one of a few random paths, or else a single stone."""
    board = board_of(position.size)
    empty = [cell for cell, name in enumerate(board.names) if not position.letter_at(name)]
    for length in (5, 4, 4, 4, 3, 3, 3, 2):
        path = [random.choice(empty)]
        while len(path) < length and (
            onward := [cell for cell in cells_in(board.neighbours[path[-1]]) if cell not in path]
        ):
            path.append(random.choice(onward))
        cells = [board.names[cell] for cell in path]
        pattern = "".join(position.letter_at(cell) or "{}" for cell in cells)
        for stones in permutations(position.rack, pattern.count("{")):
            if (word := pattern.format(*stones)) in _short_words():
                theirs = (c for c in cells if position.colour_at(c) not in (None, position.to_move))
                turned = next(theirs, None)
                return f"{word}:" + "-".join(cell + "*" * (cell == turned) for cell in cells)
    return f"{position.rack[0]}:{board.names[random.choice(empty)]}"


def played(id, terms, time, choose=quick_move):
    """A whole game's events and its last state, with no server. The id seeds it."""
    random, seed = Random(id), sha256(id.encode()).digest()
    events = [Event.after(Head(GAMES.stream(id)), GAMES.new_event(terms), time)]
    game = GAMES.begin(id, terms, time)
    (fact,) = decide.start(game, terms.black, terms.white, seed)
    while True:
        events.append(Event.after(events[-1].head, GAMES.new_event(fact), time))
        game = GAMES.evolve(game, fact, time)
        if game.is_over:
            return events, game
        time += random.randrange(500, 9000)
        move = choose(game.position, random)
        (fact,) = decide.move(game, game.player_to_move, move, game.ply, Moment(time, seed), 400)


def _row(event):
    return event.stream, event.version, event.type, event.hash, event.hashed_bytes.decode()


def _batch(numbers, began):
    games = []
    for number in numbers:
        random = Random(number)
        person, other = random.sample(list(PLAYERS), 2)
        black, white = random.sample([person, random.choice((other, "bot-novice"))], 2)
        size = random.choice((7, 7, 7, 10))
        terms = decide.create(
            "standard", size, black, white, rated=True, clock=_CLOCK, creator=person
        )
        events, game = played(derived_id("filled game", number), terms, began + number)
        winner = game.player(game.winner)
        games.append((game.id, (black, white), winner, game.ended_at, [*map(_row, events)]))
    return games


def fill(database_url, games, *, rate=True, with_heads=True):
    """Add so many games among 200 players, half of them against bot-novice.

    Only the log is written: `wyps rebuild` makes the projections. The ratings follow the first
    rules, as in a store that the first release wrote.
    """
    with psycopg.connect(database_url, autocommit=True) as connection:
        for id, name in PLAYERS.items():
            connection.execute(
                "INSERT INTO players (id, name, name_key) VALUES (%s, %s, %s)"
                " ON CONFLICT DO NOTHING",
                (id, name, name),
            )
        (first,) = connection.execute(
            "SELECT count(*) FROM events WHERE version = 1 AND stream LIKE 'game/%'"
        ).fetchone()
        numbers, began = range(first, first + games), now(connection) - 86_400_000
        batches = [numbers[at : at + _BATCH] for at in range(0, games, _BATCH)]
        ratings = {player: _rating(connection, player) for player in (*PLAYERS, "bot-novice")}
        if len(batches) == 1:
            _store(connection, _batch(numbers, began), rate and ratings, with_heads)
        else:
            with ProcessPoolExecutor(mp_context=get_context("fork")) as pool:
                for batch in pool.map(_batch, batches, [began] * len(batches)):
                    _store(connection, batch, rate and ratings, with_heads)


def _rating(connection, player):
    id = rating_id(player, "standard")
    found = RATINGS.find(connection, id, afresh=True)
    return (found.head, found.state.current) if found else (Head(RATINGS.stream(id)), Rating())


def _store(connection, games, ratings, with_heads):
    rows = []
    for id, players, winner, ended_at, events in games:
        rows += events
        if not ratings:
            continue
        before = {player: ratings[player] for player in players}
        for player, opponent in permutations(players):
            (head, own), (_, theirs) = before[player], before[opponent]
            fact = glicko.rate(id, own, opponent, theirs, won=player == winner, rules=1)
            event = Event.after(head, RATINGS.new_event(fact), max(ended_at, head.time))
            ratings[player] = (event.head, fact.after)
            rows.append(_row(event))
    with connection.transaction(), connection.cursor() as cursor:
        with cursor.copy("COPY events (stream, version, type, hash, canonical) FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)
        with cursor.copy("COPY unsigned_heads FROM STDIN") as copy:
            for stream, version, _, hash, _ in {row[0]: row for row in rows if with_heads}.values():
                copy.write_row((stream, version, hash))
