"""Keys to services, which come only from the environment."""

import os
import re
from urllib.parse import urlsplit

from generator.errors import UsageError
from generator.sources.net.guard import is_loopback


def key_header(variable: str, home: str, url: str) -> dict[str, str]:
    """Only for the service at `home` or on this computer: a borrowed spec must not collect the key."""
    key, parts = os.environ.get(variable, "").strip(), urlsplit(url)
    if not key or not (parts[:2] == urlsplit(home)[:2] or is_loopback(parts.hostname or "")):
        return {}
    if not re.fullmatch(r"[!-~]+", key):
        raise UsageError(f"{variable} holds a space or a character that no key has")
    return {"Authorization": f"Bearer {key}"}
