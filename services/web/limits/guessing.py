"""Throttling wrong passwords. The count is in Postgres, so all web servers share it.

A try is counted before its password is checked and given back if that was right, so that guesses
sent all at once are counted too.
"""

from hashlib import sha256

from wyps._events.connection import Connection, one
from wyps._services.web.limits.rates import Rate

# The tight limit is on the pair, so that a stranger elsewhere cannot lock a player out with it.
AT_ONE_ACCOUNT_FROM_ONE_ADDRESS = Rate("wrong passwords for this account", 10, 2)
AT_ONE_ACCOUNT = Rate("wrong passwords for this account", 100, 6)
FROM_ONE_ADDRESS = Rate("wrong passwords from this address", 500, 60)

Try = list[tuple[bytes, Rate]]


def try_of(account: str, address: str, factor: float) -> Try:
    rates = {
        f"{address} at {account}": AT_ONE_ACCOUNT_FROM_ONE_ADDRESS,
        f"at {account}": AT_ONE_ACCOUNT,
        address: FROM_ONE_ADDRESS,
    }
    # Hashed, since people type passwords where the name belongs.
    return [(sha256(key.encode()).digest(), rate.times(factor)) for key, rate in rates.items()]


def count(connection: Connection, attempt: Try) -> None:
    with connection.transaction():
        for key, rate in attempt:
            found = connection.execute(
                """
                INSERT INTO password_tries AS tries VALUES (%(key)s, now_ms() + %(cost)s)
                ON CONFLICT (key) DO UPDATE
                SET forgiven = greatest(tries.forgiven, now_ms()) + %(cost)s
                RETURNING forgiven - now_ms()
                """,
                {"key": key, "cost": _cost(rate)},
            )
            rate.refuse_beyond(one(found)[0] / 1000)
    connection.execute(
        "DELETE FROM password_tries WHERE key IN (SELECT key FROM password_tries"
        " WHERE forgiven < (SELECT now_ms()) LIMIT 10 FOR UPDATE SKIP LOCKED)"
    )


def give_back(connection: Connection, attempt: Try) -> None:
    for key, rate in attempt:
        connection.execute(
            "UPDATE password_tries SET forgiven = forgiven - %s WHERE key = %s", (_cost(rate), key)
        )


def _cost(rate: Rate) -> int:
    return int(1000 * rate.seconds_each)
