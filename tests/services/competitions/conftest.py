import pytest

from tests.support.client import Client
from wyps._services.audit.verify import verify

_BEGUN = "SELECT stream FROM events WHERE type IN ('tournament-created', 'league-created')"


@pytest.fixture(autouse=True)
def whatever_happened_verifies(request):
    """These tests do all that a director can, so they also show that no honest record fails."""
    used = [
        request.getfixturevalue(n) for n in ("stack", "slow_stack") if n in request.fixturenames
    ]
    earlier = {stack: set(stack.sql(_BEGUN)) for stack in used}
    yield
    for stack in used:
        api = Client(stack.url)
        for (stream,) in set(stack.sql(_BEGUN)) - earlier[stack]:
            kind, id = stream.split("/")
            if kind == "tournament":
                verify(api.read(f"/tournaments/{id}/record"))
            else:
                for season in api.read(f"/leagues/{id}")["seasons"]:
                    verify(api.read(f"/leagues/{id}/seasons/{season['number']}/record"))
