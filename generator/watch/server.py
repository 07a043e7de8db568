"""Serves `output/`, live views and the editor on 127.0.0.1, and nothing else."""

import json
import mimetypes
import os
import re
import secrets
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qs, unquote

from pydantic import ValidationError

from generator import limits
from generator.errors import SomsiteError, UsageError, explained
from generator.spec.names import GALLERY
from generator.steps import parse_step
from generator.watch.answers import ANSWERS
from generator.watch.edits import RefusalError, Request
from generator.watch.served import live_html, waiting_html
from generator.watch.session import Session
from generator.watch.state import SECRET

_USUAL_PORT = 8000
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?", re.IGNORECASE)
_HEARTBEAT_SECONDS = 15
_POLL_SECONDS = 0.1
_REQUEST_BYTES = 10 * limits.DOCUMENTS  # room for the number of every document


class _Handler(BaseHTTPRequestHandler):
    timeout = 60

    def __init__(self, session: Session, *arguments: Any) -> None:
        self._session, self._broadcast = session, session.broadcast
        self._output = session.runtime.root / "output"
        with suppress(ConnectionError):  # The reader has left.
            super().__init__(*arguments)

    def do_GET(self) -> None:
        path, _, query = self.path.partition("?")
        name, asked = unquote(path).removeprefix("/") or GALLERY, parse_qs(query)
        # Another site's page may link to a map, but not set this computer to work.
        foreign = "live" in asked and self.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
        if foreign or not _OWN_HOST.fullmatch(self.headers.get("Host", "")):
            self._send(b"This server answers only its own pages.", status=HTTPStatus.FORBIDDEN)
            return
        self._broadcast.ready.wait()
        match asked.get("live"):
            case None:
                self._send_page(name)
            case ["events"]:
                self._send_events(name)
            case [what] if what in ANSWERS:
                self._send_answer(name, what, asked.get("step", []))
            case _:
                self._send_file(name)

    def do_HEAD(self) -> None:
        self.do_GET()

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        if not self._is_from_own_page():
            return self._send(b"Only a page of this server may edit.", status=HTTPStatus.FORBIDDEN)
        if not re.fullmatch(r"[0-9]{1,9}", length) or int(length) > _REQUEST_BYTES:
            return self._send(b"The request is too large.", status=HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        name, status = unquote(self.path.partition("?")[0]).removeprefix("/"), HTTPStatus.OK
        try:
            reply = self._session.edit(name, Request.model_validate_json(self.rfile.read(int(length))))
        except ValidationError as error:
            mistake = error.errors()[0]
            message = ": ".join(map(str, (*mistake["loc"], mistake["msg"])))
            reply, status = {"message": message}, HTTPStatus.BAD_REQUEST
        except RefusalError as error:
            reply, status = {"phrase": str(error)}, HTTPStatus.CONFLICT
        except Exception as error:  # The author must hear of any failure, and keeps the edits so far.
            reply, status = {"message": explained(error)}, HTTPStatus.UNPROCESSABLE_ENTITY
        return self._send(json.dumps(reply).encode(), "application/json", status)

    def _is_from_own_page(self) -> bool:
        """A browser lets no page forge its origin, and lets no other site read the secret."""
        host, secret = self.headers.get("Host", ""), self.headers.get("Somsite-Secret", "")
        is_own = _OWN_HOST.fullmatch(host) and self.headers.get("Origin") == f"http://{host}"
        return bool(is_own) and secrets.compare_digest(secret.encode(), SECRET.encode())

    def _send_page(self, name: str) -> None:
        current = self._broadcast.current
        if name in current.pages:
            self._send(live_html(current, name), "text/html")
        elif name in current.errors:
            self._send(waiting_html(current, name, self._output), "text/html")
        else:
            self._send_file(name)

    def _send_file(self, name: str) -> None:
        with suppress(OSError, ValueError):
            path = (self._output / os.fsdecode(name.encode())).resolve()
            inside = path.relative_to(self._output.resolve())
            if path.is_file() and not any(part.startswith(".") for part in inside.parts):
                return self._send(
                    path.read_bytes(), mimetypes.guess_type(path)[0] or "application/octet-stream"
                )
        return self._send(b"Not found.", status=HTTPStatus.NOT_FOUND)

    def _send_events(self, name: str) -> None:
        self._send_headers(HTTPStatus.OK, "text/event-stream")
        current = None
        while self.command == "GET":
            current = self._broadcast.after(current, _HEARTBEAT_SECONDS)
            self.wfile.write(f"retry: 500\ndata: {json.dumps(current.for_browser(name))}\n\n".encode())

    def _send_answer(self, name: str, what: str, chain: list[str]) -> None:
        page = self._broadcast.current.pages.get(name)
        if not (page and page.inputs):
            return self._send(b"There is no such map.", status=HTTPStatus.NOT_FOUND)
        try:
            if len(chain) > limits.CHAIN_STEPS:
                raise UsageError(f"a chain has at most {limits.CHAIN_STEPS} steps")
            steps = [parse_step(step) for step in chain]
            with self._broadcast.computing:
                body = ANSWERS[what](page.inputs, steps)
        except SomsiteError as error:
            return self._send(str(error).encode(), status=HTTPStatus.UNPROCESSABLE_ENTITY)
        return self._send(body, "application/json")

    def _send(self, body: bytes, kind: str = "text/plain", status: HTTPStatus = HTTPStatus.OK) -> None:
        self._send_headers(status, kind, len(body))
        if self.command != "HEAD":
            self.wfile.write(body)

    def _send_headers(self, status: HTTPStatus, kind: str, length: int | None = None) -> None:
        self.send_response(status)
        self.send_header("Content-Type", kind + "; charset=utf-8" * kind.startswith("text/"))
        self.send_header("Cache-Control", "no-store")
        self.send_header("X-Content-Type-Options", "nosniff")
        self.send_header("Cross-Origin-Resource-Policy", "same-origin")
        if length is not None:
            self.send_header("Content-Length", str(length))
        self.end_headers()

    def log_message(self, *_arguments: Any) -> None:
        """Requests are not logged, since they would bury the build's messages."""


class _Server(ThreadingHTTPServer):
    allow_reuse_port = False

    def server_bind(self) -> None:
        # On Windows, SO_REUSEADDR would let this socket take a port that another server is listening on.
        self.allow_reuse_address = sys.platform != "win32"
        super().server_bind()


@contextmanager
def serving(session: Session, port: int | None) -> Iterator[str]:
    """Yields the address. With no port given it takes the usual one, or else any that is free."""
    with _listen(partial(_Handler, session), [_USUAL_PORT, 0] if port is None else [port]) as server:
        threading.Thread(target=server.serve_forever, args=[_POLL_SECONDS], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def _listen(handler: Any, ports: list[int]) -> _Server:
    try:
        return _Server(("127.0.0.1", ports[0]), handler)
    except OSError as error:
        if ports[1:]:
            return _listen(handler, ports[1:])
        raise UsageError(
            f"cannot serve on port {ports[0]}: {error.strerror}; choose another --port"
        ) from None
