"""The jobs of the mail queue. Each is given a player, and locks nothing while it sends."""

from wyps._services.core.backend import Backend, Transaction
from wyps._services.core.job_kinds import JobKind
from wyps._services.notices import mailboxes, smtp, wording
from wyps._services.notices.commands import IN_THE_DIGEST
from wyps._services.players import codes
from wyps._services.players import queries as players

# A player who is at the board moves before a digest is due, and so gets none.
DIGEST_DELAY = 15 * 60_000
DIGEST_INTERVAL = 12 * 3_600_000

_CODE_MAILS: dict[codes.Purpose, tuple[str, str]] = {
    "confirm": ("confirm your address", "To get mail for the WYPS account {}, open this link:"),
    "reset": ("reset your password", "To choose a new password for {}, open this within an hour:"),
}


def send_notices(transaction: Transaction, player: str) -> None:
    notices = _waiting(transaction, player, digest=False)
    _deliver(transaction, player, "WYPS: news of your games", notices)


def send_digest(transaction: Transaction, player: str) -> None:
    notices = _waiting(transaction, player, digest=True)
    if not notices:
        return
    last = mailboxes.of(transaction.begin(), player).last_digest
    due = max(notices[0]["created_at"] + DIGEST_DELAY, last + DIGEST_INTERVAL)
    if due > transaction.now:
        transaction.enqueue(JobKind.MAIL_DIGEST, player, due=due)
        return
    games = "1 game" if len(notices) == 1 else f"{len(notices)} games"
    _deliver(transaction, player, f"WYPS: your move in {games}", notices)
    transaction.begin().execute(
        "UPDATE mailboxes SET last_digest = %s WHERE player = %s", (transaction.now, player)
    )


def send_code(backend: Backend, purpose: codes.Purpose, _: Transaction, player: str) -> None:
    server = backend.settings.mail_server
    # Committed on its own, so that the link works from the moment that it is sent.
    with backend.connection() as connection, connection.transaction():
        mailbox = mailboxes.of(connection, player, lock=True)
        address = mailbox.confirmed_address if purpose == "reset" else mailbox.unconfirmed_address
        if not (server and address):
            return
        link = codes.link(
            backend.settings.public_url or "", purpose, codes.issue(connection, player, purpose)
        )
        name = players.names_of(connection, [player])[player]
    subject, request = _CODE_MAILS[purpose]
    text = f"{request.format(name)}\n\n{link}\n\nIf you did not ask for this, do nothing.\n"
    smtp.send(server, address, f"WYPS: {subject}", text)


def _waiting(transaction: Transaction, player: str, *, digest: bool) -> list[wording.Notice]:
    rows = transaction.begin().execute(
        f"SELECT {wording.COLUMNS} FROM notices"
        " WHERE player = %s AND awaits_mail AND (kind = %s) = %s ORDER BY id",
        (player, IN_THE_DIGEST, digest),
    )
    return wording.worded(transaction.begin(), rows.fetchall())


def _deliver(
    transaction: Transaction, player: str, subject: str, notices: list[wording.Notice]
) -> None:
    settings, mailbox = transaction.settings, mailboxes.of(transaction.begin(), player)
    wanted = mailbox.confirmed_address if mailbox.enabled else None
    if notices and settings.mail_server and wanted:
        site, code = settings.public_url, mailboxes.unsubscribe_code(transaction.begin(), player)
        lines = "".join(f"{notice['text']}\n{site}{_page(notice)}\n\n" for notice in notices)
        unsubscribe = f"{site}/unsubscribe?code={code}"
        footer = f"To get no more mail about your games, open this link:\n{unsubscribe}\n"
        smtp.send(settings.mail_server, wanted, subject, lines + footer, unsubscribe)
    transaction.begin().execute(
        "UPDATE notices SET awaits_mail = false WHERE id = ANY(%s)",
        ([notice["id"] for notice in notices],),
    )


def _page(notice: wording.Notice) -> str:
    about = {"game": notice["game"], "tournament": notice["tournament"], "league": notice["league"]}
    about["club"] = notice["club"]
    if notice["series"]:
        return f"/series/{notice['series']}"
    return next((f"/{kind}s/{id}" for kind, id in about.items() if id), "/inbox")
