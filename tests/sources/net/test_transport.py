"""urllib3 must keep calling the private hook through which connections go to the vetted address."""

from contextlib import closing

import pytest

from generator.sources.net.fetch_errors import FetchError
from generator.sources.net.transport import Exchange, Transport


def get(url):
    """The host's name does not resolve, so only the hook can reach the server."""
    with closing(Transport()) as transport:
        return transport.get(url, {}, 1000, Exchange(5, ("127.0.0.1",)))


def test_http_connects_to_the_vetted_address(serve):
    assert get(serve({"/": "here"}).url("/", "unknown.test")).body == b"here"


def test_so_does_https(serve):
    server = serve()
    server.finish_request = lambda connection, _: (connection.recv(65536), connection.sendall(b"not TLS\r\n"))
    with pytest.raises(FetchError, match="handshake failed"):
        get(server.url("/", "unknown.test").replace("http:", "https:"))
