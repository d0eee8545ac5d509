"""Schemathesis on every operation of the OpenAPI document. `make fuzz` goes on for longer."""

import json

import pytest
import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from tests.support.client import Client
from tests.support.scene import Scene
from tests.support.stack import Stack

SIGNING_OUT = {"DELETE /api/v1/me", "DELETE /api/v1/tokens/current"}


@pytest.fixture(scope="module")
def target(tmp_path_factory):
    """Its own, since what the fuzzer makes would keep the shared platform busy."""
    data = tmp_path_factory.mktemp("fuzzed") / "data"
    with Stack(data, env={"WYPS_RATE_LIMITS": "off"}) as running:
        yield running


def fuzz(stack, scene, operation, session):
    modes = schemathesis.GenerationMode
    cases = st.one_of(*(operation.as_strategy(generation_mode=mode) for mode in modes))
    account = scene.anyone.sign_up() if operation.label in SIGNING_OUT else scene.director
    real, failures = scene.parameters_of(operation.path), []

    @settings(
        max_examples=max(4, settings().max_examples // 20),
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(cases, st.integers(0, 3))
    def send(case, is_made_up):
        if is_made_up < 3:
            # Or nearly every request would end at a 404.
            case.path_parameters = {**(case.path_parameters or {}), **real}
        options = case.as_transport_kwargs(stack.url, {"Authorization": f"Bearer {account.token}"})
        try:
            response = session.request(**options, stream=True, timeout=60, allow_redirects=False)
        except (requests.exceptions.InvalidHeader, UnicodeError):
            return
        with response:
            if response.status_code >= 500:
                failures.append(f"{response.status_code}: {options}")
        scene.statuses[response.status_code] += 1

    send()
    return failures[:1]


@pytest.mark.slow
def test_no_request_makes_the_server_fail(target):
    schema = schemathesis.openapi.from_dict(Client(target.url).read("/openapi.json"))
    scene = Scene(target)
    operations = [result.ok() for result in schema.get_all_operations()]
    # What ends the scene's game and events goes last.
    operations.sort(key=lambda op: op.path.endswith(("/cancel", "/resign", "/withdraw")))
    with requests.Session() as session:
        session.trust_env = False
        failures = [f for op in operations for f in fuzz(target, scene, op, session)]
    print(f"{len(operations)} operations: {dict(sorted(scene.statuses.items()))}")
    lines = target.log.read_text().splitlines()
    assert (failures, [json.loads(line) for line in lines if '"traceback"' in line]) == ([], [])
    # Or the later operations were all tried with a dead token.
    assert scene.director.get("/me").ok
    assert scene.statuses[200] > len(operations) / 2
