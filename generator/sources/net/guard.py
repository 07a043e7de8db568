"""Keeps addresses that others supply away from the user's own network, and from the user's API keys."""

import os
import re
import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

from generator.errors import UsageError
from generator.sources.net.fetch_errors import PrivateError, UnknownHostError

# These IPv6 addresses stand for the IPv4 address in their last four bytes.
_CARRIERS = (ip_network("::ffff:0:0/96"), ip_network("64:ff9b::/96"))
_PRIVATE_SUFFIXES = (".localhost", ".local", ".internal", ".intranet", ".lan", ".corp", ".home", ".home.arpa")


def is_public(text: str) -> bool:
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        if any(address in network for network in _CARRIERS):
            address = IPv4Address(address.packed[-4:])
        elif address.sixtofour or address.is_site_local:
            return False
    return address.is_global and not (address.is_multicast or address.is_reserved)


def is_loopback(hostname: str) -> bool:
    try:
        return ip_address(hostname).is_loopback
    except ValueError:
        return hostname == "localhost"


def looks_private(hostname: str) -> bool:
    """Judges a host by its spelling alone, which needs no network."""
    try:
        return not is_public(hostname)
    except ValueError:
        return "." not in hostname.rstrip(".") or hostname.rstrip(".").endswith(_PRIVATE_SUFFIXES)


def public_addresses(hostname: str) -> tuple[str, ...]:
    """Connect to these and not to the name, which could resolve differently a second time."""
    try:
        found = socket.getaddrinfo(hostname, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise UnknownHostError("host not found") from None
    addresses = tuple(dict.fromkeys(str(entry[4][0]) for entry in found))
    if not addresses or not all(map(is_public, addresses)):
        raise PrivateError(PrivateError.REASON)
    return addresses


def key_header(variable: str, home: str, url: str) -> dict[str, str]:
    """Gives the key in this environment variable, but only for the service at `home` or on this computer.

    A spec that was copied from someone else must not be able to collect the key.
    """
    key, parts = os.environ.get(variable, "").strip(), urlsplit(url)
    if not key or not (parts[:2] == urlsplit(home)[:2] or is_loopback(parts.hostname or "")):
        return {}
    if not re.fullmatch(r"[!-~]+", key):
        raise UsageError(f"{variable} holds a space or a character that no key has")
    return {"Authorization": f"Bearer {key}"}
