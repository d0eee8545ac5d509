"""Routes for players and their tokens."""

from typing import Any

from wyps._services.core.paging import Page
from wyps._services.core.projection import Document
from wyps._services.players import commands, guests, queries, tokens
from wyps._services.ratings import profiles
from wyps._services.ratings.profiles import PlayerFilter, PlayerView
from wyps._services.web.http.context import backend
from wyps._services.web.http.fields import page_schema
from wyps._services.web.http.routes import Routes
from wyps._services.web.limits.declared import ACCOUNTS, NAMED_PASSWORD, OWN_PASSWORD
from wyps._services.web.schemas import players as schemas

route = Routes("players", "Accounts, signing in, and tokens.")


@route(
    "POST /players",
    schemas.SessionSchema,
    status=201,
    body=schemas.SignUpSchema,
    also={409: "The name is taken."},
    limits=[ACCOUNTS],
)
def sign_up(body: dict[str, Any]) -> commands.Session:
    """Sign up, and get a first token."""
    return commands.sign_up(backend(), **body)


@route("POST /guests", schemas.SessionSchema, status=201, limits=[ACCOUNTS])
def admit_guest() -> commands.Session:
    """Get an account with a made-up name and no password. The token is the only way into it."""
    return guests.admit(backend())


@route("GET /players", page_schema(schemas.PlayerSchema), query=schemas.PlayersQuery)
def list_players(query: PlayerFilter) -> Page[PlayerView]:
    """List players by name."""
    with backend().connection() as connection:
        return profiles.search(connection, query)


@route("GET /players/<name>", schemas.PlayerSchema)
def get_player(name: str) -> PlayerView:
    """Read a player and their ratings."""
    with backend().connection() as connection:
        return profiles.read(connection, name)


@route("GET /me", schemas.PlayerSchema, signed_in=True)
def get_me(caller: str) -> PlayerView:
    """Read the player to whom the token belongs."""
    with backend().connection() as connection:
        return profiles.read(connection, queries.name_of(connection, caller))


@route(
    "PUT /me/account",
    schemas.PlayerSchema,
    body=schemas.AccountSchema,
    signed_in=True,
    also={409: "The name is taken, or you are no guest."},
)
def keep_account(caller: str, body: dict[str, Any]) -> PlayerView:
    """Keep your guest account, with its games and ratings, by choosing a name and a password."""
    guests.keep(backend(), caller, **body)
    return get_me(caller)


@route(
    "PUT /me/password",
    schemas.SessionSchema,
    body=schemas.PasswordChangeSchema,
    signed_in=True,
    also={403: "The current password is wrong."},
    limits=[OWN_PASSWORD],
)
def change_password(caller: str, body: dict[str, Any]) -> commands.Session:
    """Change your password. All your tokens are revoked, and you get a new one."""
    return commands.change_password(backend(), caller, **body)


@route(
    "POST /tokens",
    schemas.SessionSchema,
    status=201,
    body=schemas.SignInSchema,
    also={401: "The name or the password is wrong."},
    limits=[ACCOUNTS, NAMED_PASSWORD],
)
def sign_in(body: dict[str, Any]) -> commands.Session:
    """Sign in, and get a new token."""
    return commands.sign_in(backend(), **body)


@route("POST /claim", schemas.SessionSchema, body=schemas.CodeAndPasswordSchema, limits=[ACCOUNTS])
def claim_account(body: dict[str, Any]) -> commands.Session:
    """Take over an account that a director's roster made for you, by choosing its password."""
    return commands.set_password(backend(), "claim", **body)


@route("POST /reset", schemas.SessionSchema, body=schemas.CodeAndPasswordSchema, limits=[ACCOUNTS])
def reset_password(body: dict[str, Any]) -> commands.Session:
    """Choose a new password with the code that was mailed to you. All your tokens are revoked."""
    return commands.set_password(backend(), "reset", **body)


@route("GET /tokens", schemas.TokensSchema, signed_in=True)
def list_tokens(caller: str) -> Document:
    """List your tokens that still work."""
    with backend().connection() as connection:
        return {"items": tokens.live(connection, caller)}


@route(
    "DELETE /tokens/current",
    None,
    status=204,
    also={401: "The token is missing or unknown."},
    with_token=True,
)
def sign_out(token: str) -> None:
    """Revoke the token that this request carries."""
    with backend().connection() as connection:
        tokens.revoke_itself(connection, token)


@route("DELETE /tokens/<token_id>", None, status=204, signed_in=True)
def revoke_token(caller: str, token_id: str) -> None:
    """Revoke one of your tokens."""
    with backend().connection() as connection:
        tokens.revoke(connection, caller, token_id)
