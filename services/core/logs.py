"""The logs of the long-running parts: one JSON object a line, on standard error."""

import json
import logging
import os
from contextvars import ContextVar
from datetime import UTC, datetime

# The request that is being served, or that called for the job that is running.
request_id: ContextVar[str | None] = ContextVar("request_id", default=None)


def fields(**values: object) -> dict[str, object]:
    """For a logging call's `extra`."""
    return {"fields": values}


class _JsonLines(logging.Formatter):
    def __init__(self, part: str) -> None:
        super().__init__()
        self._part = part

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "part": self._part,
            "message": record.getMessage(),
            "request_id": request_id.get(),
            **getattr(record, "fields", {}),
            "traceback": self.formatException(record.exc_info) if record.exc_info else None,
        }
        return json.dumps({name: v for name, v in line.items() if v is not None}, default=str)


def configure(part: str) -> None:
    name = os.environ.get("WYPS_LOG_LEVEL", "warning").upper()
    level = logging.getLevelNamesMapping().get(name, logging.WARNING)
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonLines(part))
    logging.basicConfig(level=level, handlers=[handler])
    if level == logging.INFO:
        # Celery would add two lines for each message, and its messages carry no work.
        logging.getLogger("celery").setLevel(logging.WARNING)
