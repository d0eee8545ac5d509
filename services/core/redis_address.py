"""Reading a Redis URL once, so that Celery connects just as redis-py does.

Left to itself, kombu checks no certificate, ignores `?db=` and does not know `unix://`.
"""

import re
from typing import Any
from urllib.parse import quote, urlsplit

from redis import ConnectionPool, RedisError
from redis.connection import parse_url

_VERIFYING = {"ssl_cert_reqs": "required", "ssl_check_hostname": True}


def celery_settings(url: str) -> dict[str, Any]:
    parts = parse_url(url)
    user, password = (quote(parts.get(name, ""), safe="") for name in ("username", "password"))
    login = f"{user}:{password}@" if user or password else ""
    database = parts.get("db", 0)
    if url.startswith("unix:"):
        path = quote(parts["path"])
        return {"broker_url": f"redis+socket://{login}{path}?virtual_host={database}"}
    host = parts.get("host", "localhost")
    server = f"{f'[{host}]' if ':' in host else host}:{parts.get('port', 6379)}"
    tls = _VERIFYING | {name: value for name, value in parts.items() if name.startswith("ssl_")}
    return {
        "broker_url": f"redis://{login}{server}/{database}",
        "broker_use_ssl": tls if url.startswith("rediss:") else False,
    }


def why_not_an_address(url: str) -> str | None:
    """In words that quote no password."""
    try:
        address = urlsplit(url)
        is_socket = address.scheme == "unix"
        if "@" in url and "@" not in address.netloc and not is_socket:
            return "in a password, write / as %2F, ? as %3F and # as %23"
        if is_socket and not address.path:
            return "unix:// needs the path of a socket"
        if not is_socket and not re.fullmatch(r"/?\d*/?", address.path):
            return "what follows the port must be the number of a database"
    except ValueError:
        return "it cannot be read: in a password, write [ as %5B and ] as %5D"
    try:
        ConnectionPool.from_url(url).make_connection()
    except TypeError as error:
        return f"it has an option that {address.scheme}:// does not take ({error})"
    except (ValueError, RedisError) as error:
        return str(error)
    return None
