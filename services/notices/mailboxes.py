"""A player's e-mail address: giving it, confirming it, and turning mail off."""

from dataclasses import dataclass

from email_validator import EmailNotValidError, validate_email

from wyps._events.connection import Connection, one
from wyps._services.core.backend import Transaction
from wyps._services.core.job_kinds import JobKind
from wyps._services.core.refusals import Invalid, StateConflict
from wyps._services.players import codes
from wyps._services.players import queries as players

# Asking again within this time sends nothing, so the link that is on its way stays good.
_CODE_INTERVAL = 60_000
# A family may share an address, and a bot's owner uses theirs twice.
_MOST_RESETS_FOR_AN_ADDRESS = 20


@dataclass(frozen=True)
class Mailbox:
    address: str | None = None
    confirmed: bool = False
    enabled: bool = False
    last_digest: int = 0
    # It takes the place of a confirmed address once it is confirmed too.
    pending: str | None = None

    @property
    def confirmed_address(self) -> str | None:
        return self.address if self.confirmed else None

    @property
    def unconfirmed_address(self) -> str | None:
        return self.pending if self.confirmed else self.address


def of(connection: Connection, player: str, *, lock: bool = False) -> Mailbox:
    row = connection.execute(
        "SELECT address, confirmed, enabled, last_digest, pending FROM mailboxes WHERE player = %s"
        + (" FOR UPDATE" if lock else ""),
        (player,),
    ).fetchone()
    return Mailbox(*row or ())


def set_address(transaction: Transaction, player: str, given: str) -> None:
    _require_mail(transaction)
    try:
        address = _normalised(given)
    except EmailNotValidError as error:
        raise Invalid(f"address: {error}") from error
    connection = transaction.begin()
    current = of(connection, player, lock=True)
    if address == current.confirmed_address:
        drop_pending(connection, player)
        return
    if address != current.unconfirmed_address:
        # A link that went to another address must say nothing about this one.
        codes.withdraw(connection, player, "confirm")
        column = "pending" if current.confirmed else "address"
        connection.execute(
            "INSERT INTO mailboxes (player, address) VALUES (%s, %s)"
            f" ON CONFLICT (player) DO UPDATE SET {column} = excluded.address",
            (player, address),
        )
    _ask_to_mail_code(transaction, player, "confirm", JobKind.MAIL_CONFIRMATION)


def drop_pending(connection: Connection, player: str) -> None:
    dropped = connection.execute(
        "UPDATE mailboxes SET pending = NULL WHERE player = %s AND pending IS NOT NULL", (player,)
    )
    if dropped.rowcount:
        codes.withdraw(connection, player, "confirm")


def remove(connection: Connection, player: str) -> None:
    connection.execute("DELETE FROM mailboxes WHERE player = %s", (player,))
    # A link that went to the old address must say nothing about a new one.
    codes.withdraw(connection, player, "confirm", "reset")


def confirm(transaction: Transaction, code: str) -> str:
    connection = transaction.begin()
    player = codes.owner(connection, code, "confirm")
    connection.execute("UPDATE mailboxes SET confirmed = true WHERE player = %s", (player,))
    replaced = connection.execute(
        "UPDATE mailboxes SET address = pending, pending = NULL, unsubscribe_secret = DEFAULT"
        " WHERE player = %s AND pending IS NOT NULL",
        (player,),
    )
    if replaced.rowcount:
        codes.withdraw(connection, player, "reset")
    return player


def enable(connection: Connection, player: str, enabled: bool) -> None:
    changed = connection.execute(
        "UPDATE mailboxes SET enabled = %s WHERE player = %s", (enabled, player)
    )
    if enabled and not changed.rowcount:
        raise StateConflict("give an e-mail address first")


def unsubscribe_code(connection: Connection, player: str) -> str:
    """The same in every mail to one address. It can do nothing but turn mail off."""
    query = "SELECT unsubscribe_secret FROM mailboxes WHERE player = %s"
    return str(one(connection.execute(query, (player,)))[0])


def unsubscribe(connection: Connection, code: str) -> None:
    changed = connection.execute(
        "UPDATE mailboxes SET enabled = false WHERE unsubscribe_secret = %s", (code.strip(),)
    )
    if not changed.rowcount:
        raise Invalid("this link is incomplete, or its address has been removed from the account")


def ask_for_reset(transaction: Transaction, name_or_address: str) -> None:
    """Says nothing of whether the player exists or has an address."""
    _require_mail(transaction)
    connection = transaction.begin()
    try:
        address = _normalised(name_or_address)
    except EmailNotValidError:
        address = None
    rows = connection.execute(
        "SELECT player FROM mailboxes"
        " WHERE confirmed AND (player = %s OR lower(address) = lower(%s)) ORDER BY player LIMIT %s",
        (players.find(connection, name_or_address), address, _MOST_RESETS_FOR_AN_ADDRESS),
    )
    for (player,) in rows.fetchall():
        _ask_to_mail_code(transaction, player, "reset", JobKind.MAIL_RESET)


def _normalised(given: str) -> str:
    checked = validate_email(
        given.strip(), check_deliverability=False, allow_smtputf8=False, test_environment=True
    )
    return str(checked.ascii_email)


def _ask_to_mail_code(
    transaction: Transaction, player: str, purpose: codes.Purpose, work: JobKind
) -> None:
    if codes.issued_at(transaction.begin(), player, purpose) + _CODE_INTERVAL <= transaction.now:
        transaction.enqueue(work, player)


def _require_mail(transaction: Transaction) -> None:
    if transaction.settings.mail_server is None:
        raise StateConflict("this server does not send e-mail")
