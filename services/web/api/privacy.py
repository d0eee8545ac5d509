"""Routes for a player's own data."""

from typing import Any
from urllib.parse import quote

import msgspec
from flask import Response
from marshmallow import Schema, fields, validate

from wyps._events import store
from wyps._services.core.projection import Document
from wyps._services.core.refusals import Invalid
from wyps._services.players import commands as players
from wyps._services.players import passwords
from wyps._services.players.queries import has_password
from wyps._services.privacy import erasure, holdings
from wyps._services.web.http.context import backend, site
from wyps._services.web.http.downloads import JSON, a_file, download
from wyps._services.web.http.fields import about
from wyps._services.web.http.routes import API_ROOT, Routes
from wyps._services.web.limits.declared import DOWNLOADS, OWN_PASSWORD

route = Routes("privacy", "Downloading your data, and erasing your account.")


class ErasureSchema(Schema):
    password = fields.String(
        validate=validate.Length(max=passwords.LONGEST),
        metadata=about("Needed unless you are a guest.", format="password"),
    )


@route("GET /me/data", None, signed_in=True, responses=a_file(JSON), limits=[DOWNLOADS])
def download_my_data(caller: str) -> Response:
    """Download all that is held about you. `history` is the address of your games' records."""
    with backend().connection() as connection, store.snapshot(connection):
        data: Document = holdings.everything(connection, caller)
    data["history"] = f"{site()}{API_ROOT}/players/{quote(data['account']['name'])}/history"
    return download(msgspec.json.format(msgspec.json.encode(data)), JSON, "my-data.json")


@route(
    "DELETE /me",
    None,
    status=204,
    body=ErasureSchema,
    signed_in=True,
    also={403: "The password is wrong."},
    limits=[OWN_PASSWORD],
)
def erase_my_account(caller: str, body: dict[str, Any]) -> None:
    """Erase your account, for good. You resign your games, and leave every event.

    Your name and e-mail address go. Your games stay, under a name that says nothing of you.
    """
    with backend().connection() as connection:
        has_a_password = has_password(connection, caller)
    if has_a_password and "password" not in body:
        raise Invalid("password: this cannot be undone, so it needs your password")
    if has_a_password:
        players.check_password(backend(), caller, body["password"])
    backend().transact(lambda transaction: erasure.erase(transaction, caller))
