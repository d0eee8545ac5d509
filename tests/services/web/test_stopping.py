from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from tests.support.client import Client
from tests.support.stack import Service


@pytest.mark.slow
def test_stopping_with_a_game_open_prints_nothing(stack, database, tmp_path):
    env = {"WYPS_DATABASE_URL": database, "WYPS_REDIS_URL": stack.redis_url[:-1] + "7"}
    with Service(tmp_path / "log", "web", "--port", 0, "--data", tmp_path, env=env) as web:
        api = Client(web.first_line().split()[-1])
        ada = api.sign_up()
        events = ada.follow(ada.start_game(api.sign_up()))
        next(events)
        # A browser keeps the connections open on which it fetched the page.
        with closing(HTTPConnection(urlsplit(api.url).netloc)) as kept_alive:
            kept_alive.request("GET", "/healthz")
            kept_alive.getresponse().read()
            assert web.stop() == 0
        assert list(events) == []
    assert "Traceback" not in web.log.read_text()
