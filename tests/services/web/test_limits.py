"""The limits, at a hundredth of their size, on a second web server behind a trusted proxy."""

import http.client
import itertools
import tracemalloc
from ipaddress import ip_network

import pytest
from werkzeug.exceptions import TooManyRequests

from tests.support.client import PASSWORD, Client, at_once, ok, refused
from tests.support.stack import Service, eventually
from wyps._services.web.limits import addresses, rates
from wyps._services.web.limits import declared as limits

_hosts = itertools.count(1)


class Visitor(Client):
    """From an address of their own."""

    def __init__(self, url, account=None):
        super().__init__(url, account and account.token, account and account.name)
        self.address = f"198.51.100.{next(_hosts)}"

    def request(self, method, path, headers=None, **options):
        forwarded = {"X-Forwarded-For": self.address}
        return super().request(method, path, forwarded | (headers or {}), **options)


@pytest.fixture(scope="module")
def strict(stack, tmp_path_factory):
    env = {"WYPS_RATE_LIMITS": "0.01", "WYPS_TRUSTED_PROXIES": "127.0.0.1"}
    log = tmp_path_factory.mktemp("strict") / "log"
    with Service(log, "web", "--port", 0, "--data", stack.data, env=env) as web:
        yield web.first_line().split()[1]


def accepted_before_429(send, cause):
    for accepted in range(1000):
        if (response := send()).status_code == 429:
            assert cause in refused(response, 429)
            assert int(response.headers["Retry-After"]) >= 1
            return accepted
        assert response.ok, response.text
    pytest.fail("there was no limit")


@pytest.mark.slow
def test_one_address_is_limited_and_its_neighbour_is_not(strict):
    greedy = Visitor(strict)
    assert accepted_before_429(lambda: greedy.get("/keys"), "requests from this address") >= 100
    assert Visitor(strict).get("/keys").ok
    assert eventually(lambda: greedy.get("/keys").ok)


def test_sign_ups_are_limited(strict):
    club = Visitor(strict)
    names = (f"{club.address} {n}" for n in itertools.count())
    made = accepted_before_429(
        lambda: club.post("/players", name=next(names), password=PASSWORD), "sign-ups"
    )
    assert made == 20


def test_one_accounts_writes_are_limited_and_its_clubmates_are_not(strict, ada, bob):
    greedy, clubmate = Visitor(strict, ada), Visitor(strict, bob)
    clubmate.address = greedy.address
    assert accepted_before_429(lambda: greedy.post("/inbox/read"), "by this account") >= 10
    assert clubmate.post("/inbox/read").ok


def test_open_games_are_limited_until_one_is_closed(stack, strict, ada, bob):
    greedy = Visitor(strict, ada)
    games = [ada.challenge(bob.name) for _ in range(5)]
    other = bob.sign_up()
    stack.settle()
    terms = {"variant": "standard", "size": 7}
    assert "5 games" in refused(greedy.post("/games", opponent=other.name, **terms), 429)
    ok(Visitor(strict, bob).post("/games", opponent=ada.name, **terms), 201)
    ok(ada.post(f"/games/{games[0]['id']}/cancel"))
    stack.settle()
    ok(greedy.post("/games", opponent=other.name, **terms), 201)


def test_streams_are_limited_until_they_end(strict, ada, bob):
    game, crowd = ada.start_game(bob), Visitor(strict)
    streams = [crowd.follow(game) for _ in range(40)]
    assert "streams" in refused(crowd.get(f"/games/{game['id']}/stream"), 429)
    ok(ada.post(f"/games/{game['id']}/resign"))
    assert all(map(list, streams))
    assert eventually(lambda: crowd.get(f"/games/{game['id']}/stream").ok)


def test_guesses_are_throttled_even_all_at_once_and_from_forged_addresses(api, ada, bob):
    def guess():
        stranger = Visitor(api.url)
        return stranger.post("/tokens", name=ada.name.upper(), password="wrong").status_code

    assert sorted(at_once(*[guess] * 14)) == [401] * 10 + [429] * 4
    assert "wrong passwords" in refused(api.post("/tokens", name=ada.name, password=PASSWORD), 429)
    assert ada.get("/me").ok
    for _ in range(12):
        ok(api.post("/tokens", name=bob.name, password=PASSWORD), 201)


def test_a_stolen_token_cannot_guess_its_password(ada):
    tries = (ada.put("/me/email", address="a@club.test", password="wrong") for _ in range(11))
    assert [response.status_code for response in tries] == [403] * 10 + [429]


def test_a_huge_body_is_refused_before_it_is_sent(stack):
    connection = http.client.HTTPConnection(stack.url.removeprefix("http://"), timeout=20)
    connection.request(
        "POST",
        "/api/v1/games/any/moves",
        headers={"Authorization": "Bearer any", "Content-Length": str(10**10)},
    )
    assert connection.getresponse().status == 413
    connection.close()


def test_a_club_of_five_hundred_at_one_address_is_left_alone():
    """They all sign up and open five pages in one minute, and then ask every other second."""
    accounts, requests = (
        rates.Allowances(limits.ACCOUNTS.rate),
        rates.Allowances(limits.REQUESTS.rate),
    )
    for player in range(500):
        accounts.spend("club", player * 0.12)
        for _ in range(5 * 6):
            requests.spend("club", player * 0.12)
    for request in range(250 * 600):
        requests.spend("club", 60 + request / 250)


def test_an_allowance_refills_and_says_when():
    allowances = rates.Allowances(rates.Rate("knocks", 2, 6))
    allowances.spend("door", 0)
    allowances.spend("door", 0)
    with pytest.raises(TooManyRequests, match="too many knocks: try again in 7 seconds"):
        allowances.spend("door", 3)
    allowances.spend("door", 10)


def test_ever_new_addresses_take_bounded_memory(monkeypatch):
    monkeypatch.setattr(rates, "MOST_REMEMBERED", 100)
    allowances = rates.Allowances(limits.REQUESTS.rate)
    tracemalloc.start()
    for address in range(10_000):
        allowances.spend(str(address), 0)
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert kept < 100_000


@pytest.mark.parametrize(
    ("peer", "forwarded", "client"),
    [
        ("203.0.113.9", "192.0.2.1", "203.0.113.9"),
        ("10.0.0.1", "", "10.0.0.1"),
        ("10.0.0.1", "192.0.2.66, 192.0.2.1", "192.0.2.1"),
        ("10.0.0.1", "192.0.2.66, 192.0.2.1:5000, 10.0.0.2", "192.0.2.1"),
        ("10.0.0.1", "192.0.2.66, nonsense", "10.0.0.1"),
        ("::ffff:10.0.0.1", "[2001:db8::7]:443", "2001:db8::/64"),
    ],
)
def test_an_address_is_believed_only_from_a_trusted_proxy(peer, forwarded, client):
    assert addresses.client(peer, forwarded, [ip_network("10.0.0.0/8")]) == client
