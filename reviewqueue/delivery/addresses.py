"""Where a callback may go: public addresses, and the private hosts that an admin has allowed."""

import ipaddress
import re
import socket
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import SplitResult, urlsplit

from django.conf import settings

MAX_URL = 2000
_NAT64 = ipaddress.ip_network("64:ff9b::/96")


class Refused(ValueError):
    """The message never holds the URL's path or query, which may be secret."""


class Target(NamedTuple):
    url: SplitResult
    host: str
    port: int


def parse_url(url: str) -> Target:
    if len(url) > MAX_URL or re.search(r"[\x00-\x20\x7f\\]", url):
        raise Refused(f"A URL has no spaces, backslashes or control characters, and at most {MAX_URL} characters.")
    try:
        parts = urlsplit(url)
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        raise Refused("The URL's host or port is not valid.") from None
    if parts.scheme not in ("http", "https") or not 0 < len(host) <= 253:
        raise Refused("Give a whole URL that starts with http:// or https://.")
    return Target(parts, host, port or (443 if parts.scheme == "https" else 80))


def resolve(target: Target, allowed_hosts: Iterable[str]) -> list[str]:
    """The addresses to connect to. Looking the name up again could give others, so use only these."""
    found = socket.getaddrinfo(target.host, target.port, type=socket.SOCK_STREAM)
    addresses = list(dict.fromkeys(str(address[4][0]) for address in found))
    if not all(map(is_public, addresses)) and not _is_allowed(target, [*allowed_hosts, *settings.CALLBACK_HOSTS]):
        raise Refused(
            f"{target.host} is a private address. An admin can allow it: add “{target.host}” to the workflow's "
            "allowed hosts on its Delivery page, or to allowed_hosts in the file for `reviewqueue workflow apply`."
        )
    return addresses


def check_url(url: str, allowed_hosts: Iterable[str]) -> None:
    """Raises Refused. A name that does not resolve now may do so later, and each try checks it again."""
    try:
        resolve(parse_url(url), allowed_hosts)
    except OSError:
        return


def is_public(text: str) -> bool:
    address = ipaddress.ip_address(text)
    if isinstance(address, ipaddress.IPv6Address):
        inner = ipaddress.IPv4Address(int(address) & 0xFFFFFFFF) if address in _NAT64 else None
        address = address.ipv4_mapped or address.sixtofour or inner or address
    site_local = getattr(address, "is_site_local", False)
    return address.is_global and not (address.is_multicast or address.is_reserved or site_local)


def _is_allowed(target: Target, allowed_hosts: list[str]) -> bool:
    """An entry is a host, or `host:port` for that port alone."""
    host = f"[{target.host}]" if ":" in target.host else target.host
    return any(entry.strip().lower() in (target.host, host, f"{host}:{target.port}") for entry in allowed_hosts)
