"""What a process learns from its environment. docs/operating.md lists the variables."""

import math
import os
from dataclasses import dataclass, field
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Self

from wyps._services.core.mail_server import MailServer
from wyps._services.core.refusals import CannotRun

DEFAULT_DATA = "wyps-data"
DEFAULT_BOT_SECONDS = 1.0


def _bot_seconds() -> float:
    text = os.environ.get("WYPS_BOT_SECONDS") or str(DEFAULT_BOT_SECONDS)
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds < math.inf:
        raise CannotRun(f"WYPS_BOT_SECONDS must be a number of seconds, not {text!r}")
    return seconds


def _games(variable: str, default: int) -> int:
    text = (os.environ.get(variable) or str(default)).strip()
    if not (text.isdecimal() and len(text) <= 6):
        raise CannotRun(f"{variable} must be a number of games from 0 to 999999, not {text!r}")
    return int(text)


def _limit_factor() -> float | None:
    text = (os.environ.get("WYPS_RATE_LIMITS") or "on").strip().lower()
    if text == "off":
        return None
    try:
        factor = 1.0 if text == "on" else float(text)
    except ValueError:
        factor = math.nan
    if not 0.001 <= factor <= 1000:
        raise CannotRun(f"WYPS_RATE_LIMITS must be on, off or a factor such as 2, not {text!r}")
    return factor


def _trusted_proxies() -> tuple[IPv4Network | IPv6Network, ...]:
    entries = os.environ.get("WYPS_TRUSTED_PROXIES", "").replace(",", " ").split()
    try:
        return tuple(ip_network(entry, strict=False) for entry in entries)
    except ValueError as error:
        raise CannotRun(f"WYPS_TRUSTED_PROXIES must list addresses or networks: {error}") from None


def _open_to(variable: str) -> str:
    text = (os.environ.get(variable) or "everyone").strip().lower()
    if text not in ("everyone", "named"):
        raise CannotRun(f"{variable} must be everyone or named, not {text!r}")
    return text


def public_url_in_environment() -> str | None:
    return os.environ.get("WYPS_PUBLIC_URL", "").strip().rstrip("/") or None


@dataclass(frozen=True)
class Settings:
    database_url: str
    redis_url: str
    data: Path
    public_url: str | None = None
    bot_seconds: float = field(default_factory=_bot_seconds)
    # The ladder's budget: games begun in any hour, and games at once.
    ladder_games: int = field(default_factory=lambda: _games("WYPS_LADDER_GAMES", 300))
    ladder_at_once: int = field(default_factory=lambda: _games("WYPS_LADDER_AT_ONCE", 2))
    mail_server: MailServer | None = field(default_factory=MailServer.from_environment)
    # What the limits on rates, streams and open games are multiplied by. None lifts them.
    limit_factor: float | None = field(default_factory=_limit_factor)
    trusted_proxies: tuple[IPv4Network | IPv6Network, ...] = field(default_factory=_trusted_proxies)
    # Who may do these: everyone, or the accounts that the operator has named as organisers.
    organising: str = field(default_factory=lambda: _open_to("WYPS_ORGANISING"))
    rosters: str = field(default_factory=lambda: _open_to("WYPS_ROSTERS"))

    @classmethod
    def from_environment(cls) -> Self:
        return cls(
            database_url=os.environ["WYPS_DATABASE_URL"],
            redis_url=os.environ["WYPS_REDIS_URL"],
            data=Path(os.environ.get("WYPS_DATA", DEFAULT_DATA)),
            public_url=public_url_in_environment(),
        )

    def environment(self) -> dict[str, str]:
        """What a child process needs, besides our own environment, to have the same settings."""
        return {
            "WYPS_DATABASE_URL": self.database_url,
            "WYPS_REDIS_URL": self.redis_url,
            "WYPS_DATA": str(self.data),
            "WYPS_PUBLIC_URL": self.public_url or "",
        }
