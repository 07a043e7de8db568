"""Writes that either happen whole or not at all."""

import os
import secrets
from collections.abc import Callable
from pathlib import Path

TEMPORARY_SUFFIX = ".somsite-tmp"


def write_atomically(
    path: Path, data: bytes, *, durable: bool = True, before_replacing: Callable[[Path], None] | None = None
) -> None:
    """`before_replacing` is given the new file at the last moment, and may raise to call the write off."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{secrets.token_hex(6)}{TEMPORARY_SUFFIX}")
    try:
        with temporary.open("wb") as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        if before_replacing:
            before_replacing(temporary)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def keep_out_of_git(folder: Path) -> None:
    """Makes the folder, for texts that a public repository must not hold."""
    write_atomically(folder / ".gitignore", b"# Whole texts, which may be private.\n*\n")
