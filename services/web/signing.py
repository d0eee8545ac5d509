"""The web server signs the checkpoints, since no worker holds a key."""

import logging
import threading
import time

from flask import Flask

from wyps._services.audit import checkpoints
from wyps._services.core.backend import Backend

CHECKPOINT_SECONDS = 10

log = logging.getLogger(__name__)


def install(app: Flask) -> None:
    backend = app.extensions["wyps"].backend
    threading.Thread(target=_keep_signing, args=(backend,), daemon=True).start()


def _keep_signing(backend: Backend) -> None:
    while True:
        try:
            with backend.connection() as connection:
                checkpoints.bring_up_to_date(connection, backend.settings.data)
        except Exception as error:
            log.warning("no checkpoint was signed, and it will be tried again: %s", error)
        time.sleep(CHECKPOINT_SECONDS)
