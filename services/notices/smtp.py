"""Handing one message to the mail server, and telling what its reply means."""

import logging
import re
import smtplib
import ssl
from base64 import b64encode
from contextlib import closing, suppress
from email.message import EmailMessage
from email.utils import formataddr, formatdate, make_msgid
from typing import Literal

from wyps._services.core import counters
from wyps._services.core.mail_server import MailServer
from wyps._services.core.refusals import TryLater

# A message is kept and tried again if it is deferred or refused, and otherwise is done with.
Outcome = Literal["sent", "deferred", "refused", "rejected", "bad-address"]

_TIMEOUT = 15
_LONGEST_LINE = 998
_LONGEST_REPLY = 500
_AUTH_ACCEPTED, _AUTH_GO_ON = 235, 334

_ENHANCED_CODE = re.compile(r"#?\b5\.\d{1,3}\.\d{1,3}\b(?!\.\d)")
# RFC 3463: the address or its mailbox is at fault. 5.1.7 and 5.1.8 are about the sender's.
_RECIPIENTS_FAULT = re.compile(r"#?5\.(1\.(?![78]$)|2\.)\d+")
# For servers that give no enhanced code, as Exim does not.
_NO_SUCH_RECIPIENT = re.compile(
    r"no such|unroute?able|(unknown|invalid) (user|recipient|mailbox|address)"
    r"|(user|recipient|mailbox|address) (unknown|unavailable|not found|does not exist)",
    re.IGNORECASE,
)
_ABOUT_US = re.compile(r"\b(sender|helo|ehlo)\b", re.IGNORECASE)
_ANY_ADDRESS = re.compile(r"[^\s<>]+@[^\s<>]+")

log = logging.getLogger(__name__)


def send(
    server: MailServer, address: str, subject: str, text: str, unsubscribe: str | None = None
) -> None:
    """Subjects are our own words. What people wrote goes only in the plain text."""
    message = _message(server, address, subject, text, unsubscribe)
    try:
        with closing(_connect(server)) as smtp:
            if server.scheme == "smtp+starttls":
                smtp.starttls(context=ssl.create_default_context())
            if server.user:
                _log_in(smtp, server.user, server.password)
            smtp.send_message(message, server.sender, [address])
            # The message has been taken, so trying again would send it twice.
            with suppress(OSError):
                smtp.quit()
    except OSError as error:
        _settle(error)
    else:
        counters.add("mail", "sent")


def warn_if_exposed(server: MailServer | None) -> None:
    if server and server.exposes_password:
        log.warning(
            "the password in WYPS_SMTP_URL is sent unencrypted: use smtp+starttls:// or smtps://"
        )


def _message(
    server: MailServer, address: str, subject: str, text: str, unsubscribe: str | None
) -> EmailMessage:
    message = EmailMessage()
    message.set_content(text, cte="quoted-printable")
    # A header that is folded at 78 characters has a long link encoded, and no reader finds it.
    message.policy = message.policy.clone(max_line_length=_LONGEST_LINE)
    # Raw, since the email package may drop the encoding round a comma in an accented name.
    message.set_raw("From", formataddr((server.sender_name, server.sender)))
    message["To"], message["Subject"] = address, subject
    message["Date"] = formatdate(usegmt=True)
    message["Message-ID"] = make_msgid(domain=server.sender.rpartition("@")[2])
    message["Auto-Submitted"] = "auto-generated"
    if unsubscribe:
        message["List-Unsubscribe"] = f"<{unsubscribe}>"
        message["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
    return message


def _connect(server: MailServer) -> smtplib.SMTP:
    if server.scheme == "smtps":
        context = ssl.create_default_context()
        return smtplib.SMTP_SSL(server.host, server.port, timeout=_TIMEOUT, context=context)
    return smtplib.SMTP(server.host, server.port, timeout=_TIMEOUT)


def _log_in(smtp: smtplib.SMTP, user: str, password: str) -> None:
    if (user + password).isascii():
        smtp.login(user, password)
        return
    # smtplib can send only ASCII, though RFC 4616 asks for UTF-8.
    smtp.ehlo_or_helo_if_needed()
    if "PLAIN" in smtp.esmtp_features.get("auth", "").upper().split():
        mechanism, answers = "PLAIN", [f"\0{user}\0{password}"]
    else:
        mechanism, answers = "LOGIN", [user, password]
    code, reply = smtp.docmd("AUTH", mechanism)
    for answer in answers:
        if code == _AUTH_GO_ON:
            code, reply = smtp.docmd(b64encode(answer.encode(errors="surrogateescape")).decode())
    if code != _AUTH_ACCEPTED:
        raise smtplib.SMTPAuthenticationError(code, reply)


def _settle(error: OSError) -> None:
    code, reply = _reply_in(error)
    outcome = _outcome_of(error, code, reply)
    counters.add("mail", outcome)
    said = f"{code} {reply}" if code else reply
    if outcome == "deferred":
        raise TryLater(f"the mail server did not take a message: {said}") from error
    if outcome == "refused":
        raise TryLater(f"the mail server refuses to send for us: {said}") from error
    if outcome == "rejected":
        log.error("the mail server rejected a message, so it was dropped: %s", said)
    else:
        log.warning("an address takes no mail, so a message was dropped: %s", said)


def _reply_in(error: OSError) -> tuple[int, str]:
    """The code is 0 if there was no reply. The text goes to logs, so it holds no address."""
    text: str | bytes
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        ((code, text),) = error.recipients.values()
    elif isinstance(error, smtplib.SMTPResponseException):
        code, text = error.smtp_code, error.smtp_error
    else:
        code, text = 0, str(error) or type(error).__name__
    words = (text.decode(errors="replace") if isinstance(text, bytes) else text).split()
    return code, _ANY_ADDRESS.sub("ADDRESS", " ".join(words)[:_LONGEST_REPLY])


def _outcome_of(error: OSError, code: int, reply: str) -> Outcome:
    if isinstance(error, ssl.SSLCertVerificationError | smtplib.SMTPNotSupportedError):
        return "refused"
    if code < 500:
        return "deferred"
    if isinstance(error, smtplib.SMTPDataError):
        return "rejected"
    if isinstance(error, smtplib.SMTPRecipientsRefused) and _blames_the_recipient(reply):
        return "bad-address"
    return "refused"


def _blames_the_recipient(reply: str) -> bool:
    """Postfix also reports a refused relay, HELO or sender here. In doubt, the mail is kept."""
    if _ABOUT_US.search(reply):
        return False
    if enhanced := _ENHANCED_CODE.match(reply):
        return bool(_RECIPIENTS_FAULT.fullmatch(enhanced[0]))
    return bool(_NO_SUCH_RECIPIENT.search(reply))
