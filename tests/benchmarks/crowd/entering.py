"""Making a tournament with its field."""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import requests

from tests.benchmarks.crowd.habits import SIZE
from tests.support.client import Client, ok


class Account(NamedTuple):
    name: str
    cookies: dict


def _guest(url):
    """A guest needs no password, whose hashing would take longer than the tournament."""
    guest = ok(Client(url).post("/guests"), 201)
    with requests.Session() as session:
        session.trust_env = False
        session.put(f"{url}/session", headers={"Authorization": f"Bearer {guest['token']}"})
        return Account(guest["name"], session.cookies.get_dict())


def tournament_of(director, players, **terms):
    """Its id, and the accounts that are entered."""
    with ThreadPoolExecutor(4) as pool:
        accounts = list(pool.map(_guest, [director.url] * players))
    terms = {"name": "Open", "variant": "standard", "size": SIZE} | terms
    id = ok(director.post("/tournaments", **terms), 201)["id"]
    rows = (f"{account.name},{2500 - place}\n" for place, account in enumerate(accounts))
    roster = "name,rating\n" + "".join(rows)
    entered = director.request("POST", f"/tournaments/{id}/roster", data=roster.encode())
    assert director.read(f"/tournaments/{id}")["players"] == players, entered.text
    return id, accounts
