"""How the long-running parts write their logs."""

import logging
import os


def configure(role: str) -> None:
    level = os.environ.get("WYPS_LOG_LEVEL", "warning").upper()
    logging.basicConfig(
        level=logging.getLevelNamesMapping().get(level, logging.WARNING),
        format=f"%(asctime)s {role} %(levelname)s %(message)s",
    )
