"""Reads files within a size limit, and turns their bytes into text."""

import gzip
import io
import zipfile
import zlib
from pathlib import Path

from generator import limits
from generator.errors import SomsiteError

_DETECTED_BYTES = 200_000  # after the first that is not UTF-8


class UnreadableError(SomsiteError):
    """The message is a reason that may be published, so it names no path."""


def kind_of(path: Path) -> str:
    """The extension in lower case, before any `.gz`."""
    name = path.name.lower().removesuffix(".gz")
    return ".mbox" if name == "mbox" else Path(name).suffix  # Apple Mail exports `Inbox.mbox/mbox`.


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


def zipped_file(archive: zipfile.ZipFile, name: str) -> bytes:
    """Unpacks no more than the size that the archive states, so that this size can be checked beforehand."""
    member = archive.getinfo(name)
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile("a method of compression that cannot be bounded")
    with archive.open(member) as file:
        return file.read(member.file_size)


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
    """Reads a file that the spec names. A failure stops the build, and its message gives the path."""
    try:
        return file_bytes(path, limit)
    except UnreadableError as error:
        raise SomsiteError(f"{path}: {error}") from None


def read_text(path: Path, encoding: str | None = None) -> str:
    """The same for a text file, whose encoding is detected unless it is given."""
    try:
        return decode_plain(file_bytes(path, limits.FILE_BYTES), encoding)
    except UnreadableError as error:
        raise SomsiteError(f"{path}: {error}") from None


def decode(data: bytes, content_type: str | None = None, url: str | None = None) -> str:
    """Decodes HTML, XML or anything fetched, as a browser does."""
    from w3lib.encoding import html_to_unicode

    return html_to_unicode(content_type, data, url=url)[1]


def decode_plain(data: bytes, encoding: str | None = None) -> str:
    """Decodes a file that cannot name its own encoding. If one is given, broken characters are replaced."""
    try:
        text = data.decode(encoding, "replace") if encoding else data.decode()
    except UnicodeDecodeError as error:
        text = data.decode(_legacy_encoding(data, error.start), "replace")
    return text.removeprefix("\ufeff")


def _legacy_encoding(data: bytes, fault: int) -> str:
    import chardet

    # Any detector takes damaged UTF-8 for something else, and garbles all of it.
    text = data.decode(errors="replace")
    broken = text.count("\ufffd")
    if len(text) - len(text.encode("ascii", "ignore")) - broken >= 2 * broken - 1:
        line = data.count(b"\n", 0, fault) + 1
        raise UnreadableError(
            f"line {line}: a broken character in UTF-8 text; mend it, "
            'or set encoding = "utf-8" under [source] to read all the rest'
        )
    start = data.rfind(b"\n", 0, fault) + 1
    sample = data[start : fault + _DETECTED_BYTES]
    found = chardet.detect(
        sample, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(sample), prefer_superset=True
    )
    return found["encoding"] or "utf-8"  # None for binary data
