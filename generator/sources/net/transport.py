"""One HTTP exchange, bounded in time and size, with vetted addresses only.

It uses requests' adapter without a Session, which would read a redirect's body whole and send .netrc logins.
"""

import os
import socket
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

import requests
import urllib3
from requests.adapters import HTTPAdapter
from urllib3.connection import HTTPConnection, HTTPSConnection

from generator.limits import ROBOTS_BYTES
from generator.sources.formats.decoding import too_large
from generator.sources.net.fetch_errors import BusyError, FetchError, OversizeError, RefusedError
from generator.sources.net.guard import is_loopback

# Some servers refuse a request without `Accept`. Any preference would turn a feed or an API into a web page.
_HEADERS = {"Accept": "*/*", "Accept-Encoding": "gzip, deflate"}
_MEDIA = ("image/", "audio/", "video/", "font/")
_ERROR_BYTES = 4096
_CHUNK_BYTES = 1 << 18
_LEAST_SECONDS = 0.01  # A time-out of zero would make the socket non-blocking.
_HOSTS_KEPT_OPEN = 100


@dataclass(frozen=True)
class Reply:
    url: str
    status: int
    headers: Mapping[str, str]
    body: bytes


@dataclass
class Exchange:
    seconds: float
    addresses: tuple[str, ...] = ()  # If it is empty, any address of the host's name will do.
    started: float = field(default_factory=time.monotonic)
    sent: float | None = None
    timer: threading.Timer | None = None

    @property
    def left(self) -> float:
        return self.started + self.seconds - time.monotonic()

    def watch(self, connection: socket.socket) -> None:
        """A socket's own time-out bounds each wait, so a dripping server would never meet it."""
        self.sent = time.monotonic()
        self.timer = threading.Timer(self.left, _cut, [connection])
        self.timer.daemon = True
        self.timer.start()


_exchange: ContextVar[Exchange] = ContextVar("exchange")


def _cut(connection: socket.socket) -> None:
    with suppress(OSError, TypeError):
        socket.socket.shutdown(connection, socket.SHUT_RDWR)


class _Connection(HTTPConnection):
    """`_new_conn` is private to urllib3, so pyproject.toml bounds its version and a test holds the hook."""

    def _new_conn(self) -> socket.socket:
        exchange = _exchange.get()
        if self.proxy or not exchange.addresses:
            return super()._new_conn()
        for address in exchange.addresses:
            with suppress(OSError):
                seconds = max(exchange.left, _LEAST_SECONDS) / min(2, len(exchange.addresses))
                connection = socket.create_connection((address, self.port), seconds)
                connection.settimeout(max(exchange.left, _LEAST_SECONDS))
                return connection
        raise urllib3.exceptions.NewConnectionError(self, "no address answers")

    def getresponse(self) -> Any:
        _exchange.get().watch(self.sock)
        return super().getresponse()


class _SecureConnection(_Connection, HTTPSConnection):
    pass


class _Pool(urllib3.HTTPConnectionPool):
    ConnectionCls = _Connection


class _SecurePool(urllib3.HTTPSConnectionPool):
    ConnectionCls = _SecureConnection


_POOLS = {"http": _Pool, "https": _SecurePool}


class Transport(HTTPAdapter):
    def __init__(self) -> None:
        super().__init__(pool_connections=_HOSTS_KEPT_OPEN, pool_maxsize=1)
        self.poolmanager.pool_classes_by_scheme = _POOLS

    def proxy_manager_for(self, proxy: str, **options: Any) -> Any:
        manager = super().proxy_manager_for(proxy, **options)
        if isinstance(manager, urllib3.ProxyManager):
            manager.pool_classes_by_scheme = _POOLS
        return manager

    def get(
        self, url: str, headers: Mapping[str, str], limit: int, exchange: Exchange, body: Any = None
    ) -> Reply:
        """Sends a GET, or with a `body` a POST of it as JSON."""
        _exchange.set(exchange)
        try:
            with self._open(url, headers, exchange.seconds, body) as response:
                reply = Reply(url, response.status_code, response.headers, _body(response, limit))
            if exchange.left > 0:
                return reply
        except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
            if exchange.left > 0:
                raise _explained(error, exchange) from None
        finally:
            if exchange.timer:
                exchange.timer.cancel()
        raise FetchError(f"too slow: timed out after {exchange.seconds:g} s")

    def _open(self, url: str, headers: Mapping[str, str], seconds: float, body: Any) -> requests.Response:
        request = requests.Request(
            "POST" if body else "GET", url, {**_HEADERS, **headers}, json=body
        ).prepare()
        verify = os.environ.get("REQUESTS_CA_BUNDLE") or True
        return self.send(request, stream=True, timeout=seconds, verify=verify, proxies=proxies_for(url))


def proxies_for(url: str) -> dict[str, str]:
    return {} if is_loopback(urlsplit(url).hostname or "") else requests.utils.get_environ_proxies(url)


def _body(response: requests.Response, limit: int) -> bytes:
    if not 200 <= response.status_code < 300:
        return bytes(response.raw.read1(_ERROR_BYTES, decode_content=True))
    if (kind := response.headers.get("Content-Type", "").lower()).startswith(_MEDIA):
        raise RefusedError(f"binary, not a document ({kind.partition('/')[0]})")
    body = bytearray()
    while chunk := response.raw.read1(_CHUNK_BYTES, decode_content=True):
        body += chunk
        if len(body) > limit:
            raise OversizeError(too_large(limit), bytes(body[:ROBOTS_BYTES]))
    return bytes(body)


def _explained(error: Exception, exchange: Exchange) -> FetchError:
    """Words the failure anew, since the libraries' messages hold memory addresses and proxy logins."""
    if isinstance(error, requests.exceptions.SSLError):
        return FetchError("no secure connection: the certificate or TLS handshake failed")
    if isinstance(error, requests.exceptions.ProxyError):
        return FetchError("no connection through the proxy")
    if isinstance(error, urllib3.exceptions.DecodeError):
        return FetchError("the reply's compression is damaged")
    if isinstance(error, ValueError):
        return RefusedError("not a valid address")
    if exchange.sent:
        return BusyError("the connection broke before the reply was whole")
    cause = getattr(error.args[0], "reason", None) if error.args else None
    unknown = isinstance(cause, urllib3.exceptions.NameResolutionError)
    return FetchError("host not found" if unknown else "no connection to the host")
