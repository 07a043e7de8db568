"""Failures that a user can act on. The message names the cause; no traceback is shown."""

import traceback


class SomsiteError(Exception):
    """A map could not be built."""

    exit_status = 1


class UsageError(SomsiteError):
    """A bad spec, step or argument."""

    exit_status = 2


def explained(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        path = error.filename2 or error.filename
        return f"{path}: {error.strerror}" if path else error.strerror
    if isinstance(error, SomsiteError | OSError):
        return str(error)
    if isinstance(error, MemoryError):
        return "out of memory; set a lower limit, or use fewer --workers"
    return f"somsite has a bug; please report this:\n{''.join(traceback.format_exception(error))}"
