"""What another site's scripts may read, and which pages it may frame."""

import re

import pytest
import requests

from tests.support.client import ok
from tests.support.organiser import Cup
from tests.support.stack import ROOT
from wyps._services.web.http.cookies import SESSION

ORIGIN = {"Origin": "https://club.test"}
HTML = {"Accept": "text/html"}
ALLOW = "Access-Control-Allow-Origin"


@pytest.fixture
def send(stack):
    with requests.Session() as session:
        session.trust_env = False

        def send(method, path, headers, **options):
            options |= {"stream": True, "allow_redirects": False, "timeout": 60}
            with session.request(method, stack.url + path, headers=headers, **options) as response:
                if "event-stream" not in response.headers.get("Content-Type", ""):
                    _ = response.content
                assert "Access-Control-Allow-Credentials" not in response.headers
                return response

        yield send


def asking(method):
    return ORIGIN | {"Access-Control-Request-Method": method}


def test_every_route_that_reads_without_a_token_allows_any_origin_and_no_other_does(api, send):
    checked = set()
    for path, operations in api.read("/openapi.json")["paths"].items():
        address = re.sub(r"{\w+}", "1", path)
        for method in operations.keys() - {"parameters"}:
            is_public = method == "get" and "security" not in operations[method]
            expected = "*" if is_public else None
            assert send(method, address, ORIGIN).headers.get(ALLOW) == expected, (method, path)
            preflight = send("OPTIONS", address, asking(method.upper()))
            assert preflight.headers.get(ALLOW) == expected, (method, path)
            checked.add(is_public)
    assert checked == {True, False}


def test_a_script_may_resume_a_stream_and_read_an_error_but_send_no_token(ada, bob, send):
    stream = f"/api/v1/games/{ada.start_game(bob)['id']}/stream"
    allowed = send("OPTIONS", stream, asking("GET")).headers["Access-Control-Allow-Headers"]
    assert "Last-Event-ID" in allowed
    assert not re.search(r"\*|authorization|csrf", allowed, re.IGNORECASE)
    for path, status in ((stream, 200), ("/api/v1/openapi.json", 200), ("/api/v1/gmaes", 404)):
        response = send("GET", path, ORIGIN)
        assert (response.status_code, response.headers[ALLOW]) == (status, "*")
        assert "Retry-After" in response.headers["Access-Control-Expose-Headers"]
    for path in ("/", "/live", "/metrics", "/settings"):
        assert ALLOW not in send("GET", path, ORIGIN).headers


def test_a_cookie_changes_nothing_in_an_answer_that_any_origin_may_read(stack, send):
    cup = Cup(stack, "swiss", unlisted=True)
    stack.settle()
    path, token = f"/api/v1/tournaments?director={cup.director.name}", cup.director.token
    assert len(ok(send("GET", path, {"Authorization": f"Bearer {token}"}))["items"]) == 1
    assert ok(send("GET", path, ORIGIN, cookies={SESSION: token}))["items"] == []


def test_only_the_embeds_can_be_framed(stack, declared_routes, send):
    rules = [rule.rule for rule, _ in declared_routes if "GET" in rule.methods]
    cup = Cup(stack, "swiss")
    for rule in [*(rule for rule in rules if not rule.startswith("/api/")), "/api/v1/docs", "/no"]:
        path = re.sub("<.*?>", "1", rule.replace("/tournaments/<id>", cup.path))
        headers = send("GET", path, HTML, cookies={SESSION: cup.director.token}).headers
        policy = headers["Content-Security-Policy"]
        if rule.startswith("/embed/"):
            assert ("frame-ancestors" in policy, "Set-Cookie" in headers) == (False, False), rule
        else:
            assert "frame-ancestors 'none'" in policy, rule


def test_the_proxy_leaves_those_headers_alone():
    settings = (ROOT / "deploy" / "Caddyfile").read_text()
    assert re.findall(r"^\s*header\S* (?:@\w+ )?(\S+)", settings, re.MULTILINE) == [
        "Strict-Transport-Security"
    ]
