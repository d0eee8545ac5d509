"""Every bad request gets a 4xx error and stores nothing."""

import http.client
import json
from urllib.parse import urlsplit

import pytest
from openapi_spec_validator import validate

from tests.support.client import Client, ok, refused

BAD_VALUES = [
    '"a\\u0000b"',
    '"\\ud800"',
    "9" * 30,
    "9" * 5000,
    "-1",
    "1e999",
    "1e300",
    "NaN",
    "[[]]",
    '{"a": 1}',
    f'"{"x" * 3000}"',
]


def slowly(*values):
    return [pytest.param(value, marks=pytest.mark.slow) for value in values]


@pytest.fixture(scope="module")
def scene(stack):
    anyone = Client(stack.url)
    ada, bob = anyone.sign_up(), anyone.sign_up()
    game = ada.start_game(bob)
    board = {
        "variant": "standard",
        "size": 7,
        "rated": True,
        "clock": {"initial": 60, "increment": 1, "cap": 60},
    }
    bodies = {
        "/players": {"name": "never stored", "password": "long enough"},
        "/tokens": {"name": ada.name, "password": "wrong", "label": "x"},
        "/games": {"opponent": bob.name, "colour": "black", **board},
        f"/games/{game['id']}/moves": {"move": f"{game['position']['rack'][0]}:a1", "ply": 0},
        "/tournaments": {
            "name": "Cup",
            "format": "round-robin",
            "cycles": 1,
            "players": [],
            **board,
        },
    }
    return ada, game, bodies


@pytest.fixture(autouse=True)
def _nothing_is_stored(stack, scene):
    counts = ", ".join(
        f"(SELECT count(*) FROM {t})" for t in ("events", "players", "tokens", "texts")
    )
    stack.settle()
    before = stack.sql(f"SELECT {counts}")
    yield
    assert stack.sql(f"SELECT {counts}") == before


def with_each_field_as(body, value):
    for name, inner in body.items():
        yield json.dumps(body | {name: "?"}).replace('"?"', value)
        for changed in with_each_field_as(inner, value) if isinstance(inner, dict) else ():
            yield json.dumps(body | {name: "?"}).replace('"?"', changed)


def assert_refused(response):
    assert 400 <= response.status_code < 500, (response.request.url, response.request.body)
    assert 0 < len(refused(response, response.status_code)) < 600


@pytest.mark.parametrize("value", BAD_VALUES, ids=lambda value: value[:12])
def test_a_bad_value_in_any_field(scene, value):
    ada, _, bodies = scene
    for path, body in bodies.items():
        for text in with_each_field_as(body, value):
            assert_refused(ada.request("POST", path, data=text))


@pytest.mark.parametrize(
    "data",
    [b"", b"{", b"[]", b"null", b"7", b'"\xff"', b"\0", b"[" * 50_000, b'{"a\\u0000": 1}', b"a=1"],
    ids=lambda data: repr(data[:12]),
)
def test_a_body_that_is_no_json_object_with_the_fields(scene, data):
    ada, _, bodies = scene
    for path in bodies:
        assert_refused(ada.request("POST", path, data=data))


def test_a_body_that_is_too_large(api):
    assert "65536" in refused(api.request("POST", "/players", data=b" " * 70_000), 413)
    assert_refused(api.request("POST", "/players", data=iter([b" " * 70_000])))


@pytest.mark.parametrize(
    "value", ["%00", "9" * 30, *slowly("-1", "%ff", "x" * 3000, "W10", "%27--")]
)
def test_bad_text_in_any_address_or_parameter(scene, value):
    ada, game, _ = scene
    for path, operations in ada.read("/openapi.json")["paths"].items():
        for method, operation in operations.items():
            if method == "parameters":
                continue
            if "{" in path:
                address = "/".join(value if "{" in part else part for part in path.split("/"))
                assert_refused(ada.request(method, address.removeprefix("/api/v1")))
            for name in (p["name"] for p in operation.get("parameters", []) if p["in"] == "query"):
                address = path.removeprefix("/api/v1").replace("{id}", game["id"])
                response = ada.request(method, f"{address}?{name}={value}")
                if response.status_code != 200 or value == "%00":
                    assert_refused(response)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"variant": "full-board", "size": 13}, "full-board is played on size 7 or 10, not 13"),
        ({"opponent": "nobody at all"}, "there is no player called nobody at all"),
        ({"size": True}, "size: not a valid integer"),
        ({"rated": "no"}, "rated: not a valid boolean"),
        (
            {"clock": {"initial": 60, "cap": 30}},
            "clock.cap: must not be less than the initial time",
        ),
        ({"color": "black"}, "color: unknown field"),
    ],
)
def test_the_detail_names_the_cause(scene, change, cause):
    ada, _, bodies = scene
    assert refused(ada.post("/games", **bodies["/games"] | change), 422) == cause


def test_nobody_plays_themselves(scene):
    ada, _, bodies = scene
    assert "yourself" in refused(
        ada.post("/games", **bodies["/games"] | {"opponent": ada.name}), 422
    )


@pytest.mark.parametrize("header", ["", "Bearer", "Basic abc", "Bearer wrong", "Bearer é"])
def test_a_bad_token(api, header):
    response = api.request("POST", "/games", {"Authorization": header}, data="not even JSON")
    refused(response, 401)
    assert response.headers["WWW-Authenticate"] == "Bearer"


def test_wrong_addresses_methods_and_headers(api, scene):
    refused(api.get("/nothing"), 404)
    response = api.request("PUT", "/games")
    refused(response, 405)
    assert "POST" in response.headers["Allow"]
    refused(api.request("GET", f"/games/{scene[1]['id']}/stream", {"Last-Event-ID": "²"}), 400)
    assert_refused(api.get(f"/games/{'x' * 20_000}"))


def test_a_nul_in_a_header(stack):
    connection = http.client.HTTPConnection(urlsplit(stack.url).netloc)
    connection.request("POST", "/api/v1/games", headers={"Authorization": b"Bearer a\0b"})
    response = connection.getresponse()
    assert (response.status, json.load(response)["status"]) == (400, 400)
    connection.close()


def test_the_openapi_document_is_valid_and_says_who_needs_a_token(api):
    document = ok(api.get("/openapi.json"))
    validate(document)
    # apispec numbers the second of two schemas whose classes have one name.
    assert [name for name in document["components"]["schemas"] if name[-1].isdigit()] == []
    moves = document["paths"]["/api/v1/games/{id}/moves"]["post"]
    assert moves["security"] == [{"token": []}]
    assert {"200", "201", "403", "409", "422"} <= moves["responses"].keys()
    assert list(moves["responses"]["422"]["content"]) == ["application/problem+json"]


@pytest.mark.parametrize(
    "value", [BAD_VALUES[0], "null", *slowly(*BAD_VALUES[1:3], "1e300", "[[]]", '""', "[]")]
)
def test_no_field_of_any_documented_body_makes_the_server_fail(stack, scene, value):
    ada, game, _ = scene
    document = ada.read("/openapi.json")
    plausible = {"reason": "why", "player": ada.name, "players": [], "round": 1, "winner": None}
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            content = (
                operation.get("requestBody", {}).get("content", {})
                if method != "parameters"
                else {}
            )
            if "application/json" not in content:
                continue
            name = content["application/json"]["schema"]["$ref"].rpartition("/")[2]
            fields = document["components"]["schemas"][name]["properties"]
            body = {field: plausible[field] for field in fields if field in plausible}
            address = (
                path.removeprefix("/api/v1").replace("{id}", "none").replace("{game}", game["id"])
            )
            for field in fields:
                text = json.dumps(body | {field: "?"}).replace('"?"', value)
                response = ada.request(method, address, data=text)
                assert response.status_code < 500, (method, path, text)
