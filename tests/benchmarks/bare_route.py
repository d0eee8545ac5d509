"""The yardstick for `load`: the platform's own server and pool, and the least that a write does."""

import os
import sys

from wyps._services.web.__main__ import Server


class BareServer(Server):
    def load(self):
        from flask import Flask, request
        from marshmallow import Schema, fields

        from wyps._services.core.database import Pool

        app, pool = Flask(__name__), Pool(os.environ["WYPS_DATABASE_URL"], 10, "bare")
        schema = Schema.from_dict({"move": fields.String(), "ply": fields.Integer()})()

        @app.post("/api/v1/games/<id>/moves")
        def store(id):
            body = schema.load(request.get_json())
            with pool.connection() as connection:
                (last,) = connection.execute(
                    "SELECT coalesce(max(version), 0) FROM bare WHERE game = %s", (id,)
                ).fetchone()
                connection.execute(
                    "INSERT INTO bare VALUES (%s, %s, %s)", (id, last + 1, body["move"])
                )
            return {"version": last + 1}, 201

        return app


if __name__ == "__main__":
    BareServer(sys.argv[1], 1).run()
