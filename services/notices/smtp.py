"""Handing one message to the mail server."""

import logging
import smtplib
import ssl
from email.message import EmailMessage
from email.utils import formatdate, make_msgid, parseaddr

from wyps._services.core.refusals import TryLater
from wyps._services.core.settings import MailServer

_TIMEOUT = 15

log = logging.getLogger(__name__)


def send(server: MailServer, address: str, subject: str, text: str) -> None:
    """Subjects are our own words. What people wrote goes only in the plain text."""
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = server.sender, address, subject
    message["Date"] = formatdate(usegmt=True)
    message["Message-ID"] = make_msgid(domain=parseaddr(server.sender)[1].rpartition("@")[2])
    message["Auto-Submitted"] = "auto-generated"
    message.set_content(text, cte="quoted-printable")
    try:
        with _connect(server) as smtp:
            if server.scheme == "smtp+starttls":
                smtp.starttls(context=ssl.create_default_context())
            if server.user:
                smtp.login(server.user, server.password)
            smtp.send_message(message)
    except OSError as error:
        refusals = (
            error.recipients.values() if isinstance(error, smtplib.SMTPRecipientsRefused) else ()
        )
        if not any(code >= 500 for code, _ in refusals):
            raise TryLater(
                f"the mail server did not take a message: {type(error).__name__}"
            ) from error
        log.warning("the mail server refuses an address for good, so a message was dropped")


def _connect(server: MailServer) -> smtplib.SMTP:
    if server.scheme == "smtps":
        context = ssl.create_default_context()
        return smtplib.SMTP_SSL(server.host, server.port, timeout=_TIMEOUT, context=context)
    return smtplib.SMTP(server.host, server.port, timeout=_TIMEOUT)
