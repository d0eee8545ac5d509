"""Our times and ids, as a feed can hold them."""

from datetime import UTC, datetime
from uuid import NAMESPACE_URL, UUID, uuid5


def moment(time: int) -> datetime:
    return datetime.fromtimestamp(time / 1000, UTC)


def lasting_id(id: str) -> UUID:
    """It does not depend on the server's address, which may change."""
    return uuid5(NAMESPACE_URL, f"wyps:{id}")
