"""Obeys robots.txt, as RFC 9309 describes it."""

import threading
from urllib.parse import urljoin

from protego import Protego

from generator import limits
from generator.sources.net.client import PRODUCT, Client, RequestOptions
from generator.sources.net.fetch_errors import FetchError, GoneError, OversizeError, RefusedError


class Robots:
    """Asks each server once."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._locks: dict[str, threading.Lock] = {}
        self._rules: dict[str, Protego | str] = {}  # A text says why a server's rules are unknown.

    def permit(self, url: str) -> float:
        """Gives the crawl delay, or raises if the page may not be fetched."""
        address = urljoin(url, "/robots.txt")
        with self._locks.setdefault(address, threading.Lock()):
            if address not in self._rules:
                self._rules[address] = self._fetched(address)
        rules = self._rules[address]
        if isinstance(rules, str):
            raise FetchError(rules)
        if not rules.can_fetch(url, PRODUCT):
            raise GoneError("forbidden by robots.txt")
        delay = rules.crawl_delay(PRODUCT) or 0
        if delay > limits.CRAWL_DELAY_SECONDS:
            raise RefusedError(f"robots.txt asks for {delay:,.0f} s between requests")
        return delay

    def _fetched(self, address: str) -> Protego | str:
        try:
            reply = self._client.get(address, RequestOptions(limit=limits.ROBOTS_BYTES))
            if reply.status >= 500:
                raise FetchError(f"HTTP {reply.status}")
            body = reply.body if reply.status < 300 else b""
        except OversizeError as error:
            body = error.start.rpartition(b"\n")[0]
        except RefusedError:
            body = b""
        except FetchError as error:
            return f"{error}, when asked for robots.txt"
        return Protego.parse(body.decode("utf-8-sig", "replace"))
