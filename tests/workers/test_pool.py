import signal
import time

import psutil
import pytest

from tests.support.client import Client
from tests.support.stack import Service, Stack, eventually, is_running, wyps
from wyps._services.core.backend import Backend
from wyps._services.core.ids import new_id
from wyps._services.core.settings import Settings
from wyps._services.games import commands, decide
from wyps._workers.pool import CALM_SECONDS, Size


def test_a_pool_grows_at_once_and_shrinks_after_a_calm_within_its_bounds():
    size = Size(2, 8)
    looks = [(1, 0), (99, 1), (5, 10), (1, CALM_SECONDS), (1, CALM_SECONDS + 2), (1, 99)]
    assert [size.given(wanted, now) for wanted, now in looks] == [2, 8, 8, 8, 5, 2]


@pytest.mark.parametrize(
    ("queue", "bounds", "cause"),
    [("bots", "3:2", "more than"), ("bots", "0:2", "from 1 to 64"), ("mail", "1:2", "bots' queue")],
)
def test_bounds_that_make_no_sense_are_refused(queue, bounds, cause):
    done = wyps("worker", "--queue", queue, "--processes", bounds)
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr


@pytest.mark.slow
def test_a_pool_follows_the_work_and_loses_no_turn(stack, database, connection, tmp_path):
    def count(query):
        return connection.execute(f"SELECT count(*) FROM {query}").fetchone()[0]

    def queue_games(backend):
        terms = decide.create("standard", 7, "bot-champion", "bot-master", rated=False, clock=None)
        for _ in range(12):
            backend.transact(lambda t: commands.create(t, new_id(), terms))

    redis_url = f"{stack.redis_url.rpartition('/')[0]}/7"
    env = {"WYPS_DATABASE_URL": database, "WYPS_REDIS_URL": redis_url}
    command = ("worker", "--queue", "bots", "--processes", "1:3")
    with (
        Service(tmp_path / "log", *command, env=env, cwd=tmp_path) as pool,
        Backend(Settings(database, redis_url, tmp_path)) as backend,
    ):
        parent = psutil.Process(pool.process.pid)
        eventually(lambda: count("workers") == 1, 240)
        queue_games(backend)
        eventually(lambda: count("workers") == 3)
        # Made to leave in mid-work, as when the pool shrinks.
        (leaver := parent.children()[0]).send_signal(signal.SIGTERM)
        eventually(lambda: not is_running(leaver.pid))
        eventually(lambda: not count("jobs WHERE kind = 'play-bot'"), 120)
        time.sleep(CALM_SECONDS)
        eventually(lambda: len(parent.children()) == count("workers") == 1)
        (last,) = parent.children()
        parent.kill()
        eventually(lambda: not is_running(last.pid))
    done = dict(connection.execute("SELECT name, sum(total) FROM counters GROUP BY name"))
    assert done["bot moves"] == count("events WHERE type = 'move-played'") > 24
    assert not done.get("bot fallbacks")
    assert "Traceback" not in pool.log.read_text()


@pytest.mark.slow
def test_a_platform_with_an_automatic_pool_plays_and_stops_it_all(tmp_path):
    with Stack(tmp_path / "data", "--bot-workers", "auto") as stack:
        ada = Client(stack.url).sign_up()
        assert ada.play_out(ada.challenge("bot-club"))["reason"] == "connection"
        assert stack.metric("wyps_bot_workers_wanted") == 1
        children = psutil.Process(stack.pid("worker", "bots")).children()
    assert children
    assert not any(is_running(child.pid) for child in children)
