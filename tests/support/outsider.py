"""A small platform that a test may corrupt, served on loopback from this process."""

import secrets
import shutil
import threading
from contextlib import ExitStack, contextmanager

import psycopg
from werkzeug.serving import WSGIRequestHandler, make_server
from werkzeug.wrappers import Request, Response

from tests.support.filling import fill
from wyps._events import store
from wyps._events.event import Event, Head, canonical
from wyps._services.audit import checkpoints, tree
from wyps._services.core import keys, schema
from wyps._services.core.backend import Transaction
from wyps._services.core.settings import Settings
from wyps._services.operations import backup
from wyps._services.projections.commands import rebuild
from wyps._services.web.app import create_app


class _Quiet(WSGIRequestHandler):
    def log(self, *_):
        pass


@contextmanager
def serving(application):
    server = make_server("127.0.0.1", 0, application, threaded=True, request_handler=_Quiet)
    thread = threading.Thread(target=server.serve_forever, args=(0.01,))
    thread.start()
    try:
        yield f"http://127.0.0.1:{server.port}"
    finally:
        server.shutdown()
        thread.join()
        server.server_close()


class Operator:
    """The real app with no workers. `meddle(request, response)` may replace any answer."""

    def __init__(self, database, redis_url, data):
        self.database, self.data = database, data
        self.app = create_app(Settings(database, redis_url, data, limit_factor=None))
        self.connection = psycopg.connect(database, autocommit=True)
        self.meddle, self.asked = None, []
        for table in ("events", "checkpoints"):
            self.sql(f"ALTER TABLE {table} DISABLE TRIGGER ALL")

    def __call__(self, environ, start_response):
        if self.meddle:
            environ.pop("HTTP_ACCEPT_ENCODING", None)
        request, response = Request(environ), Response.from_app(self.app, environ, buffered=True)
        self.asked.append(request.full_path.removeprefix("/api/v1"))
        meddled = self.meddle and self.meddle(request, response)
        return (meddled or response)(environ, start_response)

    def sql(self, query, *values):
        cursor = self.connection.execute(query, values or None)
        return cursor.fetchall() if cursor.description else None

    def start_afresh(self):
        self.meddle, self.asked = None, []
        for table in ("events", "unsigned_heads", "checkpoints", "tree_sizes", "public_keys"):
            self.sql(f"DELETE FROM {table}")
        shutil.rmtree(self.data, ignore_errors=True)
        self.project()

    def streams(self, kind):
        query = "SELECT stream FROM events WHERE version = 1 AND starts_with(stream, %s) ORDER BY 1"
        return [stream for (stream,) in self.sql(query, f"{kind}/")]

    def play(self, games):
        """Gives the checkpoint that covers them."""
        fill(self.database, games)
        self.project()
        return self.sign()

    def project(self):
        for after, until in list(store.ranges(self.connection, 500)):
            with ExitStack() as scope:
                rebuild(Transaction(self.connection, None, scope), f"{after} {until}")

    def sign(self):
        tree.bring_up_to_date(self.connection, self.data)
        return checkpoints.bring_up_to_date(self.connection, self.data)

    def sign_made_up_heads(self, count):
        self.sql(
            "INSERT INTO unsigned_heads SELECT 'vacation/' || md5(random()::text), 1,"
            " repeat('0', 64) FROM generate_series(1, %s)",
            count,
        )
        return checkpoints.bring_up_to_date(self.connection, self.data)

    def rewrite(self, stream, change, *, sign=False):
        """With hashes that hold."""
        events = [event.to_json() for event in store.read(self.connection, Head(stream))]
        change(events)
        self.sql("DELETE FROM events WHERE stream = %s", stream)
        self.sql("DELETE FROM unsigned_heads WHERE stream = %s", stream)
        previous = None
        for fields in events:
            del fields["hash"]
            event = Event.from_bytes(canonical(fields | {"previous": previous}))
            row = (stream, event.version, event.type, event.hash, event.hashed_bytes.decode())
            self.sql("INSERT INTO events VALUES (%s, %s, %s, %s, %s)", *row)
            previous = event.hash
        if sign:
            self.sql(
                "INSERT INTO unsigned_heads VALUES (%s, %s, %s)", stream, len(events), previous
            )
        self.project()

    def go_back_to(self, number):
        """Leaving no trace of what came after that checkpoint."""
        self.sql("DELETE FROM checkpoints WHERE number > %s", number)
        self.sql("DELETE FROM unsigned_heads")
        self.sql(
            "DELETE FROM events WHERE version > (SELECT coalesce(max(version), 0) FROM tree_entries"
            " WHERE stream = events.stream"
            " AND position < (SELECT size FROM tree_sizes WHERE checkpoint = %s))",
            number,
        )
        self.sql("DELETE FROM tree_sizes")
        self.project()

    def restore_to(self, number, *, backup_time=None):
        note = checkpoints.stored(self.connection, number)
        self.go_back_to(number)
        taken = backup_time or checkpoints.Checkpoint.from_note(note).time
        return checkpoints.announce_restore(self.connection, keys.signer_in(self.data), taken)


@contextmanager
def own_platform(stack, data, backup_file=None):
    """An operator with a database of its own, which is empty or holds that backup."""
    name = f"outsider_{secrets.token_hex(4)}"
    database = f"{stack.database_url.rpartition('/')[0]}/{name}"
    stack.sql(f"CREATE DATABASE {name}")
    try:
        if backup_file:
            with backup_file.open("rb") as file, psycopg.connect(database) as connection:
                archive, manifest = backup.opened(file)
                backup.load_tables(connection, archive, manifest)
                backup.load_keys(archive, data)
        schema.prepare(database)
        operator = Operator(database, stack.redis_url[:-1] + "7", data)
        with operator.connection, serving(operator) as operator.url:
            yield operator
    finally:
        stack.sql(f"DROP DATABASE {name} WITH (FORCE)")
