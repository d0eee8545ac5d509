"""A player's e-mail address: giving it, confirming it, and turning mail off."""

from dataclasses import dataclass

from email_validator import EmailNotValidError, validate_email

from wyps._events.connection import Connection
from wyps._services.core.backend import Transaction
from wyps._services.core.job_kinds import JobKind
from wyps._services.core.refusals import Invalid, StateConflict
from wyps._services.players import codes

# Asking again within this time sends nothing, so the link that is on its way stays good.
_CODE_INTERVAL = 60_000


@dataclass(frozen=True)
class Mailbox:
    address: str | None = None
    confirmed: bool = False
    enabled: bool = False
    last_digest: int = 0


def of(connection: Connection, player: str) -> Mailbox:
    row = connection.execute(
        "SELECT address, confirmed, enabled, last_digest FROM mailboxes WHERE player = %s",
        (player,),
    ).fetchone()
    return Mailbox(*row or ())


def set_address(transaction: Transaction, player: str, given: str) -> None:
    _require_mail(transaction)
    try:
        checked = validate_email(
            given.strip(), check_deliverability=False, allow_smtputf8=False, test_environment=True
        )
    except EmailNotValidError as error:
        raise Invalid(f"address: {error}") from error
    connection = transaction.begin()
    current = of(connection, player)
    if current.address != checked.ascii_email:
        remove(connection, player)
        connection.execute(
            "INSERT INTO mailboxes (player, address) VALUES (%s, %s)"
            " ON CONFLICT (player) DO UPDATE SET address = excluded.address, confirmed = false",
            (player, checked.ascii_email),
        )
    elif current.confirmed:
        return
    _ask_to_mail_code(transaction, player, "confirm", JobKind.MAIL_CONFIRMATION)


def remove(connection: Connection, player: str) -> None:
    connection.execute("DELETE FROM mailboxes WHERE player = %s", (player,))
    # A link that went to the old address must say nothing about a new one.
    codes.withdraw(connection, player, "confirm", "reset")


def confirm(transaction: Transaction, code: str) -> str:
    player = codes.owner(transaction.begin(), code, "confirm")
    transaction.begin().execute(
        "UPDATE mailboxes SET confirmed = true WHERE player = %s", (player,)
    )
    return player


def enable(connection: Connection, player: str, enabled: bool) -> None:
    changed = connection.execute(
        "UPDATE mailboxes SET enabled = %s WHERE player = %s", (enabled, player)
    )
    if enabled and not changed.rowcount:
        raise StateConflict("give an e-mail address first")


def ask_for_reset(transaction: Transaction, player: str | None) -> None:
    """Says nothing of whether the player exists or has an address."""
    _require_mail(transaction)
    if player and of(transaction.begin(), player).confirmed:
        _ask_to_mail_code(transaction, player, "reset", JobKind.MAIL_RESET)


def _ask_to_mail_code(
    transaction: Transaction, player: str, purpose: codes.Purpose, work: JobKind
) -> None:
    if codes.issued_at(transaction.begin(), player, purpose) + _CODE_INTERVAL <= transaction.now:
        transaction.enqueue(work, player)


def _require_mail(transaction: Transaction) -> None:
    if transaction.settings.mail_server is None:
        raise StateConflict("this server does not send e-mail")
