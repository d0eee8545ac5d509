"""The mail server and the sender, read from the environment as people really write them."""

import os
import re
from dataclasses import dataclass, field
from email.utils import parseaddr
from email.utils import unquote as without_quotes
from typing import Self
from urllib.parse import unquote, urlsplit

from wyps._services.core.refusals import CannotRun

_PORTS = {"smtp": 25, "smtp+starttls": 587, "smtps": 465}
_ADDRESS = re.compile(r"[\w.!#$%&'*+/=?^`{|}~-]+@[\w.-]+", re.ASCII)


@dataclass(frozen=True)
class MailServer:
    scheme: str
    host: str
    port: int
    user: str
    password: str = field(repr=False)
    sender_name: str
    sender: str

    @classmethod
    def from_environment(cls) -> Self | None:
        if not (url := os.environ.get("WYPS_SMTP_URL", "").strip()):
            return None
        scheme, _, rest = url.partition("://")
        # Split at the last @ by hand, so that a password may hold /, #, ? and @ as they are.
        login, _, server = rest.rpartition("@")
        return cls(
            scheme.lower(),
            *_host_and_port(scheme.lower(), server),
            *_user_and_password(login),
            *_sender(os.environ.get("WYPS_MAIL_FROM", "").strip()),
        )

    @property
    def exposes_password(self) -> bool:
        return self.scheme == "smtp" and bool(self.password)


def _host_and_port(scheme: str, server: str) -> tuple[str, int]:
    try:
        address = urlsplit(f"//{server}")
        if scheme in _PORTS and address.hostname:
            return address.hostname, address.port or _PORTS[scheme]
    except ValueError:
        pass
    raise CannotRun(
        "WYPS_SMTP_URL must look like smtp://HOST:PORT, or have the scheme smtp+starttls or smtps"
    )


def _user_and_password(login: str) -> tuple[str, str]:
    user, _, password = login.partition(":")
    if password and not user:
        raise CannotRun("WYPS_SMTP_URL has a password but no user: write USER:PASSWORD@HOST")
    try:
        return unquote(user, errors="strict"), unquote(password, errors="strict")
    except UnicodeDecodeError:
        raise CannotRun("in the user and password of WYPS_SMTP_URL, write % as %25") from None


def _sender(text: str) -> tuple[str, str]:
    """The name and the address. A name needs no quotes, even with a comma in it."""
    if not text:
        raise CannotRun("with WYPS_SMTP_URL, set WYPS_MAIL_FROM to the sender's address")
    if named := re.fullmatch(r"([^<>]*)<([^<>]*)>", text):
        name, address = without_quotes(named[1].strip()), named[2].strip()
    else:
        name, address = parseaddr(text) if text.endswith(")") else ("", text)
    mailbox, _, domain = address.rpartition("@")
    try:
        address = f"{mailbox}@{domain.encode('idna').decode()}"
    except UnicodeError:
        address = ""
    if not (_ADDRESS.fullmatch(address) and text.isprintable()):
        raise CannotRun(
            "WYPS_MAIL_FROM must be one address with no accents before its @, such as "
            f"wyps@club.example or WYPS <wyps@club.example>, not {text!r}"
        )
    return name, address
