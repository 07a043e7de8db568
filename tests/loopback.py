"""Servers of the tests' own, on loopback."""

import json
import socket
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ipaddress import ip_address
from urllib.parse import parse_qsl, urlsplit

import pytest


@dataclass(frozen=True)
class Request:
    path: str
    query: dict
    headers: dict
    time: float
    handler: BaseHTTPRequestHandler


def reply(body="", status=200, content_type="text/html; charset=utf-8", **headers):
    """Header names take `_` for `-`. A dict is sent as JSON."""
    if isinstance(body, dict):
        body, content_type = json.dumps(body), "application/json"
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    return status, {"Content-Type": content_type, **named}, body.encode() if isinstance(body, str) else body


def article(topic, extra_head=""):
    paragraphs = "".join(
        f"<p>Part {n} of this article is about {topic}, and says enough of {topic} to count as prose.</p>"
        for n in range(5)
    )
    return (
        f"<html><head><title>About {topic}</title>{extra_head}</head>"
        f"<body><nav><a href='/'>Home menu</a></nav><article>{paragraphs}</article></body></html>"
    )


def in_turn(*replies):
    """One reply a request; the last is repeated."""
    waiting = list(replies)
    return lambda _request: waiting.pop(0) if len(waiting) > 1 else waiting[0]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self):
        parts = urlsplit(self.path)
        request = Request(
            parts.path, dict(parse_qsl(parts.query)), dict(self.headers), time.monotonic(), self
        )
        self.server.requests.append(request)
        route = self.server.routes.get(parts.path, reply(status=404))
        answer = route(request) if callable(route) else route
        if answer is None:
            self.close_connection = True
            return
        status, headers, body = answer if isinstance(answer, tuple) else reply(answer)
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def do_POST(self):
        self.posted = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.do_GET()

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    """`routes` gives each path a body, a `reply`, or a function of the request.

    A function that gives None has written its own bytes, if any, and the connection is closed.
    """

    def __init__(self, routes):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.routes = dict(routes)
        self.requests = []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def url(self, path="", host="127.0.0.1"):
        return f"http://{host}:{self.server_port}{path}"

    @property
    def paths(self):
        return [request.path for request in self.requests]

    def stop(self):
        self.shutdown()
        self.server_close()


@pytest.fixture
def names(monkeypatch):
    """The only resolver: a dict of host name to addresses. No socket can connect beyond loopback."""
    known = {"localhost": ["127.0.0.1"]}
    real_connect = socket.socket.connect

    def resolve(host, port, *_, **__):
        try:
            addresses = [str(ip_address(host))]
        except ValueError:
            addresses = known.get(host, [])
        if not addresses:
            raise socket.gaierror(socket.EAI_NONAME, "unknown in tests")
        family = {4: socket.AF_INET, 6: socket.AF_INET6}
        return [(family[ip_address(a).version], socket.SOCK_STREAM, 0, "", (a, port or 0)) for a in addresses]

    def connect(self, address):
        if isinstance(address, tuple) and not ip_address(address[0]).is_loopback:
            raise AssertionError(f"a test tried to connect to {address[0]}")
        return real_connect(self, address)

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    monkeypatch.setattr(socket.socket, "connect", connect)
    monkeypatch.setenv("no_proxy", "*")
    return known


@pytest.fixture
def serve(names):
    """Starts a `Server` for a dict of routes."""
    servers = []

    def start(routes=()):
        servers.append(Server(routes))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()
