"""Routes for what moderators do to accounts and texts. They overrule by a director's routes."""

from typing import Any, cast

from wyps._services.core.backend import Transaction
from wyps._services.core.paging import Page, PageFilter
from wyps._services.moderation import accounts, hiding, log, sanctioning, subjects
from wyps._services.moderation.sanctioning import SanctionView
from wyps._services.players import queries as players
from wyps._services.players import roles
from wyps._services.web.http.context import backend
from wyps._services.web.http.fields import PageQuery, page_schema
from wyps._services.web.http.routes import Routes
from wyps._services.web.schemas import moderation as schemas

route = Routes("moderation", "What moderators do to accounts, names and texts.")

Body = dict[str, Any]


@route(
    "POST /players/<name>/sanctions",
    schemas.SanctionSchema,
    status=201,
    body=schemas.NewSanctionSchema,
    for_moderators=True,
    also={409: "One of this kind is in force, for another period."},
)
def impose_sanction(caller: str, name: str, body: Body) -> SanctionView:
    """Sanction an account.

    For `cheating`, its games are annulled, the opponents are refunded and told, and it leaves the
    leaderboards and loses its trophies. For `abuse`, its challenges are withdrawn, its texts are
    hidden and its open competitions are cancelled.
    """

    def impose(transaction: Transaction) -> SanctionView:
        sanction = sanctioning.impose(transaction, caller, name, **body)
        return sanctioning.views_of(transaction.begin(), [sanction])[0]

    return backend().transact(impose)


@route(
    "GET /players/<name>/sanctions",
    schemas.SanctionsSchema,
    signed_in=True,
    also={403: "The caller is neither that player nor a moderator."},
)
def list_sanctions(caller: str, name: str) -> dict[str, list[SanctionView]]:
    """List your own sanctions or, as a moderator, anyone's. Newest first."""
    with backend().connection() as connection:
        player = players.id_of(connection, name)
        if player != caller:
            roles.require_moderator(connection, caller)
        return {"items": sanctioning.of_player(connection, player)}


@route(
    "POST /players/<name>/sanctions/<sanction>/lift",
    schemas.SanctionSchema,
    body=schemas.PublicReasonSchema,
    for_moderators=True,
)
def lift_sanction(caller: str, name: str, sanction: str, body: Body) -> SanctionView:
    """Lift it. Results, ratings and texts come back. What was cancelled stays so."""

    def lift(transaction: Transaction) -> SanctionView:
        lifted = sanctioning.lift(transaction, caller, name, sanction, body["reason"])
        return sanctioning.views_of(transaction.begin(), [lifted])[0]

    return backend().transact(lift)


def _set_suspended(caller: str, name: str, body: Body, suspended: bool) -> Body:
    backend().transact(
        lambda t: accounts.set_suspended(t, caller, name, body["reason"], suspended=suspended)
    )
    return {"player": name, "suspended": suspended}


@route(
    "POST /players/<name>/suspend",
    schemas.AccountStandingSchema,
    body=schemas.ModeratorsReasonSchema,
    for_moderators=True,
)
def suspend_player(caller: str, name: str, body: Body) -> Body:
    """Stop an account from signing in and from using its tokens. It undoes nothing."""
    return _set_suspended(caller, name, body, suspended=True)


@route(
    "POST /players/<name>/reinstate",
    schemas.AccountStandingSchema,
    body=schemas.ModeratorsReasonSchema,
    for_moderators=True,
)
def reinstate_player(caller: str, name: str, body: Body) -> Body:
    """End a suspension."""
    return _set_suspended(caller, name, body, suspended=False)


@route(
    "POST /players/<name>/free-name",
    None,
    status=204,
    body=schemas.ModeratorsReasonSchema,
    for_moderators=True,
    also={409: "No roster made the account, or it has been claimed, or it has a game."},
)
def free_name(caller: str, name: str, body: Body) -> None:
    """Free a name that a roster took, so that anyone can sign up with it."""
    backend().transact(lambda t: accounts.free_name(t, caller, name, body["reason"]))


@route(
    "POST /hide",
    schemas.HiddenSchema,
    body=schemas.HidingSchema,
    for_moderators=True,
    also={409: "The name that would come back has been taken, or a sanction hides the text."},
)
def hide_name_or_text(caller: str, body: Body) -> Body:
    """Hide a name with any description, or a message, announcement or reason."""
    options = {name: body.pop(name) for name in ("hidden", "entry", "reason")}

    def hide(transaction: Transaction) -> Body:
        subject = subjects.find(transaction.begin(), caller, cast(subjects.Named, body))
        author = hiding.set_hidden(transaction, caller, subject, **options)
        return {"hidden": options["hidden"], "player": players.name_of(transaction.begin(), author)}

    return backend().transact(hide)


@route(
    "GET /moderation/log",
    page_schema(schemas.ModeratorsActSchema),
    query=PageQuery,
    for_moderators=True,
)
def get_moderators_log(caller: str, query: PageFilter) -> Page[log.Line]:
    """List what the moderators have done, newest first. A competition logs overruling itself."""
    with backend().connection() as connection:
        return log.read(connection, query)
