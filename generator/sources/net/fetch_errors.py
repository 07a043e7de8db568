"""Why something could not be fetched."""

from generator.errors import SomsiteError

QUOTED_CHARACTERS = 300  # of a service's own message


class FetchError(SomsiteError):
    """May pass, so it never replaces a good snapshot. The message is a reason that may be published."""


class BusyError(FetchError):
    """Worth another try soon."""

    def __init__(self, reason: str, wait: float = 0) -> None:
        super().__init__(reason)
        self.wait = wait


class StatusError(FetchError):
    """A JSON API's answer other than 200."""

    def __init__(self, status: int, detail: str) -> None:
        super().__init__(f"HTTP {status}{': ' * bool(detail)}{detail}")
        self.status = status


class UnknownHostError(FetchError):
    """This computer cannot resolve the name, though a proxy may."""


class RefusedError(FetchError):
    """Trying again would bring the same."""


class GoneError(RefusedError):
    """The owner has withdrawn the page, so an earlier copy is no longer mapped."""


class ForbiddenError(RefusedError):
    """A 403, which withdraws one page or else turns a crawler away from all."""


class PrivateError(RefusedError):
    """Even an earlier copy is no longer mapped, until the spec names the host."""

    REASON = "a private address, on a host that the spec does not name"


class OversizeError(RefusedError):
    """Holds the start of the body, since that much of a robots.txt still counts."""

    def __init__(self, reason: str, start: bytes) -> None:
        super().__init__(reason)
        self.start = start
