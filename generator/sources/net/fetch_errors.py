"""Why something could not be fetched."""

from generator.errors import SomsiteError

QUOTED_CHARACTERS = 300  # This much of a service's own message is shown.


class FetchError(SomsiteError):
    """The failure may be transient, so it never replaces a good snapshot. Its message may be published."""


class BusyError(FetchError):
    """The request is worth another try soon."""

    def __init__(self, reason: str, wait: float = 0) -> None:
        super().__init__(reason)
        self.wait = wait


class StatusError(FetchError):
    """A JSON API answered with a status other than 200."""

    def __init__(self, status: int, detail: str) -> None:
        super().__init__(f"HTTP {status}{': ' * bool(detail)}{detail}")
        self.status = status


class UnknownHostError(FetchError):
    """This computer cannot resolve the name, though a proxy may."""


class RefusedError(FetchError):
    """Trying again would bring the same."""


class GoneError(RefusedError):
    """The owner has withdrawn the page, so its snapshot is no longer mapped."""


class ForbiddenError(RefusedError):
    """The status was 403, which either withdraws one page or turns a crawler away from all."""


class PrivateError(RefusedError):
    """The host is private. Not even its snapshots are mapped until the spec names it."""

    REASON = "a private address, on a host that the spec does not name"


class OversizeError(RefusedError):
    """Holds the start of the body, since that much of a robots.txt still counts."""

    def __init__(self, reason: str, start: bytes) -> None:
        super().__init__(reason)
        self.start = start
