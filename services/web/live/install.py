"""Each web process keeps one watch for all the accounts that follow their games."""

from flask import Flask

from wyps._services.web.live.agendas import Agendas


def install(app: Flask) -> None:
    app.extensions["agendas"] = Agendas(app.extensions["wyps"].backend)
