import os

import pytest

from tests.support.forgery import Terminal


@pytest.fixture
def terminal(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith("WYPS_") and name != "WYPS_CACHE"]:
        monkeypatch.delenv(name)
    return Terminal(tmp_path, capsys)
