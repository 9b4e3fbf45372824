"""Keep a stranger's links away from this machine and its network."""

import socket
from ipaddress import IPv6Address, ip_address, ip_network

from kgupdate.errors import FetchError

_NAT64 = ip_network("64:ff9b::/96")
_IPV4_COMPATIBLE = ip_network("::/96")


def is_public(written: str) -> bool:
    address = ip_address(written)
    if isinstance(address, IPv6Address):
        if address.is_site_local:
            return False
        # These forms carry an IPv4 address, which is where they end up.
        carried = ip_address(int(address) & 0xFFFFFFFF) if address in _NAT64 or address in _IPV4_COMPATIBLE else None
        address = address.ipv4_mapped or address.sixtofour or carried or address
    return address.is_global and not address.is_multicast


def public_address(host: str, url: str) -> str:
    """The address to connect to. Looking the name up a second time would let it change in between."""
    try:
        found = socket.getaddrinfo(host.strip("[]"), None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError) as error:
        raise FetchError(f"{url}: the host can't be found: {error}", passing=True) from None
    addresses = [str(entry[4][0]) for entry in sorted(found, key=lambda entry: entry[0] != socket.AF_INET)]
    if private := [address for address in addresses if not is_public(address)]:
        raise FetchError(
            f"{url}: not followed, since {private[0]} is a private address; --allow-private-links allows it"
        )
    return addresses[0]
