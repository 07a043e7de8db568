"""Files to bytes, and bytes to text."""

import gzip
import io
import zlib
from pathlib import Path

from generator import limits
from generator.errors import SomsiteError


class UnreadableError(SomsiteError):
    """The message is a reason that may be published, so it names no path."""


def kind_of(path: Path) -> str:
    """The extension in lower case, before any `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def too_large(limit: int) -> str:
    return f"larger than the limit of {limit / 1e6:,.0f} MB"


def too_long() -> str:
    return f"longer than {limits.DOCUMENT_CHARACTERS:,} characters"


def unpacked(data: bytes, limit: int) -> bytes:
    if not data.startswith(b"\x1f\x8b"):
        return data
    try:
        with gzip.open(io.BytesIO(data)) as file:
            # Measured first, so that a refusal takes no memory.
            if file.seek(limit + 1) > limit:
                raise UnreadableError(f"{too_large(limit)} once unpacked")
        return gzip.decompress(data)
    except (OSError, EOFError, zlib.error) as error:
        raise UnreadableError(f"damaged gzip data ({error})") from None


def file_bytes(path: Path, limit: int) -> bytes:
    try:
        if path.stat().st_size > limit:
            raise UnreadableError(too_large(limit))
        if not path.is_file():  # A pipe or a device has no size, and may have no end.
            raise UnreadableError("a folder, not a file" if path.is_dir() else "not a regular file")
        return unpacked(path.read_bytes(), limit)
    except OSError as error:
        raise UnreadableError(f"cannot be read ({error.strerror})") from None


def read_bytes(path: Path, limit: int = limits.FILE_BYTES) -> bytes:
    """For a file that the spec names: without it there is no map."""
    try:
        return file_bytes(path, limit)
    except UnreadableError as error:
        raise SomsiteError(f"{path}: {error}") from None


def decode(data: bytes, content_type: str | None = None, url: str | None = None) -> str:
    """HTML or XML, or anything fetched, as a browser does."""
    from w3lib.encoding import html_to_unicode

    return html_to_unicode(content_type, data, url=url)[1]


def decode_plain(data: bytes) -> str:
    """As `decode`, for a file in which a <meta charset> is only something quoted."""
    from frostwork import encoding

    name, start = encoding.bom_encoding(data) or (encoding.autodetect_encoding(data), 0)
    return encoding.decode(data[start:], name)
