"""Failures that a user can act on. The message names the cause; no traceback is shown."""


class SomsiteError(Exception):
    """A map could not be built."""

    exit_status = 1


class UsageError(SomsiteError):
    """A bad spec, step or argument."""

    exit_status = 2
