"""Our texts, times and ids, as a feed can hold them."""

import re
from datetime import UTC, datetime
from uuid import NAMESPACE_URL, UUID, uuid5

# Neither format can hold control characters, and XML cannot hold the last two.
_UNFIT = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]+")


def one_line(text: str) -> str:
    return _UNFIT.sub(" ", text).strip()


def moment(time: int) -> datetime:
    return datetime.fromtimestamp(time / 1000, UTC)


def lasting_id(id: str) -> UUID:
    """It does not depend on the server's address, which may change."""
    return uuid5(NAMESPACE_URL, f"wyps:{id}")
