"""What the builder announces and the server reads: the last good pages, and the current errors."""

import secrets
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from generator.build.computed import Inputs
from generator.spec.names import GALLERY

# A request to edit must carry this, and no other site can read it from a page.
SECRET = secrets.token_urlsafe()


@dataclass(frozen=True)
class LivePage:
    html: str
    version: str  # the browser loads the page again when this changes
    inputs: Inputs | None = None  # of a map
    notes: tuple[str, ...] = ()  # what its build told the author
    content: bytes = b""  # of the spec that it was built from
    is_draft: bool = False
    editor: Mapping[str, Any] | None = None  # what the editor's panel shows


@dataclass(frozen=True, eq=False)
class SiteState:
    """Both by file name in `output/`."""

    pages: Mapping[str, LivePage] = field(default_factory=dict)
    errors: Mapping[str, str] = field(default_factory=dict)

    def for_browser(self, file_name: str) -> dict[str, Any]:
        """What the browser is told. A map shows its own errors and the site's; the gallery shows all."""
        page = self.pages.get(file_name)
        errors = [
            error
            for name, error in self.errors.items()
            if file_name == GALLERY or name in (file_name, GALLERY)
        ]
        return {
            "version": page.version if page else "",
            "errors": list(dict.fromkeys(errors)),
            "notes": list(page.notes) if page else [],
            "editor": page.editor if page else None,
            "secret": SECRET,
        }


class Broadcast:
    def __init__(self) -> None:
        self.current = SiteState()
        self.ready = threading.Event()  # set by the first state
        self.computing = threading.Lock()  # builds and live views share workers and memos, so they take turns
        self._changed = threading.Condition()

    def announce(self, state: SiteState) -> None:
        with self._changed:
            self.current = state
            self.ready.set()
            self._changed.notify_all()

    def after(self, seen: SiteState | None, timeout: float) -> SiteState:
        with self._changed:
            self._changed.wait_for(lambda: self.current is not seen, timeout)
            return self.current
