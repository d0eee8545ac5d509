"""Who is asking, when a proxy may stand between."""

from collections.abc import Sequence
from functools import lru_cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

Networks = Sequence[IPv4Network | IPv6Network]


def client(peer: str, forwarded_for: str, trusted: Networks) -> str:
    """Each proxy appends whom it saw. So the list is believed from its end, while it is trusted."""
    address, hops = _parsed(peer), forwarded_for.split(",")
    while address and hops and any(address in network for network in trusted):
        if not (earlier := _parsed(hops.pop().strip()[:64])):
            break
        address = earlier
    if isinstance(address, IPv6Address):
        # One subscriber has a whole /64 to choose from.
        return str(IPv6Network((address.packed, 64), strict=False))
    return str(address)


@lru_cache(maxsize=4096)
def _parsed(text: str) -> IPv4Address | IPv6Address | None:
    # Some proxies add the port.
    host = text.partition(":")[0] if text.count(":") == 1 else text.lstrip("[").partition("]")[0]
    try:
        address = ip_address(host)
    except ValueError:
        return None
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address
