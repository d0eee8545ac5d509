import pytest


@pytest.fixture
def monitor(terminal, operator):
    """One pass over the operator's platform. Gives what it printed."""

    def run(*more, status=0, state="mirror"):
        operator.asked.clear()
        return terminal("monitor", operator.url, "--state", state, "--once", *more, status=status)

    return run
