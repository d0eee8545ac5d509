"""What a process learns from its environment. docs/operating.md lists the variables."""

import math
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from services.core.refusals import CannotRun

DEFAULT_DATA = "wyps-data"
DEFAULT_BOT_SECONDS = 1.0


@dataclass(frozen=True)
class Settings:
    database_url: str
    redis_url: str
    data: Path
    public_url: str | None = None
    bot_seconds: float = DEFAULT_BOT_SECONDS

    @classmethod
    def from_environment(cls) -> Self:
        return cls(
            database_url=os.environ["WYPS_DATABASE_URL"],
            redis_url=os.environ["WYPS_REDIS_URL"],
            data=Path(os.environ.get("WYPS_DATA", DEFAULT_DATA)),
            public_url=os.environ.get("WYPS_PUBLIC_URL") or None,
            bot_seconds=bot_seconds(),
        )

    def environment(self) -> dict[str, str]:
        """What a child process needs to have the same settings."""
        return {
            "WYPS_DATABASE_URL": self.database_url,
            "WYPS_REDIS_URL": self.redis_url,
            "WYPS_DATA": str(self.data),
            "WYPS_PUBLIC_URL": self.public_url or "",
            "WYPS_BOT_SECONDS": str(self.bot_seconds),
        }


def bot_seconds() -> float:
    text = os.environ.get("WYPS_BOT_SECONDS") or str(DEFAULT_BOT_SECONDS)
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds < math.inf:
        raise CannotRun(f"WYPS_BOT_SECONDS must be a number of seconds, not {text!r}")
    return seconds
