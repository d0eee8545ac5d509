"""A player's appeal against a director's act. It joins the moderators' queue of reports."""

from wyps._events.connection import Connection
from wyps._services.competitions.acts import Act, Describe, Entry
from wyps._services.competitions.competition import Fact, State
from wyps._services.core.backend import Transaction
from wyps._services.core.refusals import Invalid, NotAllowed
from wyps._services.core.streams import StreamKind
from wyps._services.moderation import reports


def appeal(
    transaction: Transaction,
    streams: StreamKind[State, Fact],
    describe: Describe[State, Fact],
    id: str,
    player: str,
    reason: str,
    version: int | None = None,
    game: str | None = None,
) -> int:
    """Against the act with this `version`, or else the latest on this `game`. The report's id."""
    connection = transaction.begin()
    if player not in streams.load(connection, id).state.everyone():
        raise NotAllowed(f"only a player of this {streams.name} can appeal")
    version, act, entry = _act(connection, streams, describe, id, version, game)
    if act.by == player:
        raise NotAllowed("you cannot appeal against your own act")
    # Without names, which would outlive their owners' erasure.
    what = entry.what.removesuffix(", in {} against {}").format(*["a player"] * len(entry.players))
    lines = f"game={on}" if (on := entry.more.get("game")) else f"version={version}"
    path = f"/{streams.name}s/{id}/log?{lines}"
    subject = reports.Subject("appeal", f"{id}/{version}", act.by, path, what)
    return reports.file(transaction, player, subject, reason)


def _act(
    connection: Connection,
    streams: StreamKind[State, Fact],
    describe: Describe[State, Fact],
    id: str,
    version: int | None,
    game: str | None,
) -> tuple[int, Act, Entry]:
    found, before = None, None
    for event, fact, replayed in streams.steps(connection, id):
        is_named = version in (None, event.version) and game in (None, getattr(fact, "game", None))
        if is_named and (act := getattr(fact, "act", None)):
            found = event.version, act, describe(before, fact)
        before = replayed.state
    if found is None:
        raise Invalid(f"{'game' if game else 'version'}: the log has no such act of a director")
    return found
