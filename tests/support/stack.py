"""The real `wyps` command, and a whole platform started with it."""

import json
import os
import select
import signal
import subprocess
import sys
import time
from datetime import UTC, datetime
from pathlib import Path

import psutil
import psycopg
import requests
from prometheus_client.parser import text_string_to_metric_families
from redis import Redis

ROOT = Path(__file__).parents[2]
WYPS = Path(sys.executable).with_name("wyps")


def environment(**more):
    """The tester's own WYPS_ settings must never point a test at their servers."""
    kept = ("WYPS_CACHE", "WYPS_PROGRAMS")
    own = {k: v for k, v in os.environ.items() if not k.startswith("WYPS_") or k in kept}
    return own | {"WYPS_BOT_SECONDS": "0.05", "WYPS_MINING_PAUSE": "off"} | more


def wyps(*arguments, input="", env=None, timeout=180, **options):
    data = input if isinstance(input, bytes) else input.encode()
    done = subprocess.run(
        [WYPS, *map(str, arguments)],
        input=data,
        capture_output=True,
        env=environment(**(env or {})),
        timeout=timeout,
        **options,
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    return done


def eventually(check, seconds=30):
    """The first true value that `check` gives."""
    deadline = time.monotonic() + seconds
    while not (value := check()):
        assert time.monotonic() < deadline, f"still not so after {seconds} seconds"
        time.sleep(0.02)
    return value


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


class Service:
    """A long-running `wyps` command."""

    def __init__(self, log, *arguments, env=None, program=WYPS, **options):
        self.log = log
        with log.open("ab") as errors:
            self.process = subprocess.Popen(
                [program, *map(str, arguments)],
                stdout=subprocess.PIPE,
                stderr=errors,
                env=environment(**(env or {})),
                text=True,
                **options,
            )

    def first_line(self, seconds=240):
        assert select.select([self.process.stdout], [], [], seconds)[0], self.log.read_text()
        return self.process.stdout.readline().strip()

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        status = self.process.wait(30)
        self.process.stdout.close()
        return status

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()


class Stack(Service):
    def __init__(self, data, *arguments, port=0, **options):
        self.data, self.skipped = data, 0
        log = data.with_name(f"{data.name}.log")
        # One starts sooner. A later flag overrides it.
        arguments = ("--web-processes", 1, *arguments)
        super().__init__(log, "up", "--data", data, "--port", port, *arguments, **options)
        try:
            word, _, self.url = self.first_line().partition(" ")
            assert word == "ready", log.read_text()
        except BaseException:
            self.stop()
            raise
        status = self.status()
        self.database_url, self.redis_url = status["database_url"], status["redis_url"]

    def status(self):
        return json.loads(wyps("status", "--json", "--data", self.data).stdout)

    def pid(self, role, queue=None):
        found = (
            p for p in self.status()["processes"] if (p["role"], p.get("queue")) == (role, queue)
        )
        return next((process["pid"] for process in found), None)

    def page(self, path):
        with requests.Session() as session:
            session.trust_env = False
            return session.get(self.url + path, timeout=60)

    def metric(self, name, **labels):
        families = text_string_to_metric_families(self.page("/metrics").text)
        samples = (sample for family in families for sample in family.samples)
        return next((s.value for s in samples if (s.name, s.labels) == (name, labels)), None)

    def connect(self):
        return psycopg.connect(self.database_url, autocommit=True)

    def redis(self):
        return Redis.from_url(self.redis_url)

    def sql(self, query, *values):
        with self.connect() as connection:
            cursor = connection.execute(query, values or None)
            return cursor.fetchall() if cursor.description else None

    def skip(self, *, hours=0, days=0, was_up=True):
        """Move the platform's only clock forward, as if it had been up or down meanwhile."""
        self.settle()
        jump = round((hours + 24 * days) * 3_600_000)
        self.skipped += jump
        with self.connect() as connection, connection.transaction():
            connection.execute("UPDATE heartbeat SET beat = beat + %s", (jump * was_up,))
            connection.execute(
                "CREATE OR REPLACE FUNCTION now_ms() RETURNS bigint LANGUAGE sql VOLATILE AS $$"
                " SELECT floor(extract(epoch FROM clock_timestamp()) * 1000)::bigint"
                f" + {self.skipped} $$"
            )
        self.settle()

    def time_in(self, seconds):
        """A time so far from the platform's now, as the API takes it."""
        moment = time.time() + self.skipped / 1000 + seconds
        return datetime.fromtimestamp(moment, UTC).isoformat()

    def settle(self):
        """Wait until the workers have nothing to do but wait for deadlines."""
        busy = (
            "SELECT kind, stream FROM jobs"
            " WHERE due <= now_ms() + 250 OR (attempts > 0 AND queue <> 'mail')"
        )
        with self.connect() as connection:
            eventually(lambda: not connection.execute(busy).fetchall(), 120)
