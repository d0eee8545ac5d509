"""What must hold after a fault run. Each check yields a sentence for each thing that does not."""

import json
import time
from collections import Counter
from contextlib import suppress

import psycopg

from tests.faults.saboteur import QUEUES
from tests.support.client import Client
from tests.support.organiser import pairings
from tests.support.stack import wyps
from wyps._events import jobs
from wyps._events.connection import now
from wyps._services.core.job_kinds import URGENT, WHEN_IDLE, ping_kind
from wyps._services.projections.commands import PROJECTIONS
from wyps._services.stack import ports

RESUMES_WITHIN = 15
PATIENCE = 45


def seconds_to_resume(stack, since=None):
    """Until the web server is ready, and every queue has done all that is due now."""
    began, cutoff = since or time.monotonic(), None
    while time.monotonic() - began < PATIENCE:
        with suppress(psycopg.OperationalError), stack.connect() as connection:
            if cutoff is None:
                pings = [jobs.Request(ping_kind(q), q, "", 0, URGENT, 0) for q in QUEUES]
                jobs.enqueue(connection, pings)
                cutoff = now(connection)
            left = connection.execute(
                "SELECT FROM jobs WHERE due <= %s AND priority < %s", (cutoff, WHEN_IDLE)
            )
            if not left.rowcount and ports.is_ready(stack.url):
                break
        time.sleep(0.2)
    return time.monotonic() - began


def games_of(stack, hall):
    anyone = Client(stack.url)
    return [game for id in hall.tournaments for game in anyone.read_all("/games", tournament=id)]


def moves_are_stored_once(stack, hall, games):
    stored = set(stack.sql("SELECT stream, version, hash FROM events WHERE type = 'move-played'"))
    receipts = {}
    for said in hall.acknowledged:
        where = (said.receipt["stream"], said.receipt["version"], said.receipt["hash"])
        if where not in stored or receipts.setdefault((said.game, said.ply), where) != where:
            yield f"{said.move} in {said.game} is not stored as its receipt says"
    by_people = {
        (game["id"], ply, move)
        for game in games
        for ply, move in enumerate(game["moves"])
        if not game[("black", "white")[ply % 2]].startswith("bot-")
    }
    for id, ply, move in by_people ^ {(a.game, a.ply, a.move) for a in hall.acknowledged}:
        yield f"{move} at ply {ply} of {id} was acknowledged or stored, but not both"
    events = Counter(stream for stream, _, _ in stored)
    for game in games:
        if events[f"game/{game['id']}"] != game["ply"]:
            yield f"game {game['id']} does not have one event for each move"


def tournaments_are_finished(stack, hall, games):
    for id in hall.tournaments:
        cup = Client(stack.url).read(f"/tournaments/{id}")
        shown = {p["game"]: p["winner"] for p in pairings(cup) if p["game"]}
        if cup["status"] != "finished":
            yield f"tournament {id} is still {cup['status']}"
        elif shown != {game["id"]: game["winner"] for game in games if game["tournament"] == id}:
            yield f"the results of tournament {id} are not those of its games"


def nobody_lost_on_time(games):
    for game in games:
        if game["reason"] in ("time", "forfeit"):
            yield f"game {game['id']} was lost on time"


def games_are_rated_once(stack, games):
    played = Counter(
        game[colour]
        for game in games
        if game["winner"] and game["ply"] > 1
        for colour in ("black", "white")
    )
    for name, count in played.items():
        rated = Client(stack.url).read(f"/players/{name}")["ratings"]["standard"]["games"]
        # A house bot's rating is fixed.
        if rated != (0 if name.startswith("bot-") else count):
            yield f"{name} played {count} games, and is rated for {rated}"


def projections_equal_a_replay(stack):
    def rows():
        tables = (projection.table for projection in PROJECTIONS.values())
        return {row for t in tables for row in stack.sql(f"SELECT stream, t::text FROM {t} AS t")}

    before = rows()
    if (rebuilt := wyps("rebuild", "--data", stack.data)).returncode:
        yield f"the rebuild failed: {rebuilt.stderr}"
    for stream in sorted({stream for stream, _ in before ^ rows()}):
        yield f"the projection of {stream} differs from a replay"


def the_audit_passes(stack):
    if (audit := wyps("audit", "--data", stack.data)).returncode:
        yield f"the audit failed: {audit.stdout}{audit.stderr}"


def no_job_crashed(stack):
    for text in stack.log.read_text().splitlines():
        if '"job failed' in text and '"traceback"' in text:
            yield f"a job crashed: {json.loads(text)['traceback']}"
