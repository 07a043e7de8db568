"""Where a record is kept. It is the user's data, so nothing here discards it."""

from dataclasses import dataclass
from pathlib import Path

from generator.errors import SomsiteError
from generator.runtime.atomic import write_atomically
from generator.spec.names import RECORDS, comparable, find_specs, readable


@dataclass(frozen=True)
class RecordFile:
    name: str = ""  # as messages show it
    content: bytes | None = None  # None before the first build
    last_edition: int | None = None  # new documents join this edition, rather than open a later one


NO_RECORD = RecordFile()


def _path(root: Path, spec: Path) -> Path:
    return root / RECORDS / f"{spec.stem}.json"


def read_record(root: Path, spec: Path) -> RecordFile:
    name = readable(f"{RECORDS}/{spec.stem}.json")
    try:
        return RecordFile(name, _path(root, spec).read_bytes())
    except FileNotFoundError:
        return RecordFile(name)
    except OSError as error:
        raise SomsiteError(f"cannot read {name}: {error.strerror}") from None


def orphaned_records(root: Path) -> list[RecordFile]:
    """The records whose spec has been renamed or removed."""
    specs = {comparable(spec.name) for spec in find_specs(root)} if (root / "queries").is_dir() else set()
    paths = sorted((root / RECORDS).glob("*.json"))
    return [read_record(root, path) for path in paths if comparable(path.stem) not in specs]


def write_record(root: Path, spec: Path, earlier: RecordFile, content: bytes) -> None:
    # git may have given the file other line ends.
    if (earlier.content or b"").splitlines() != content.splitlines():
        try:
            write_atomically(_path(root, spec), content)
        except OSError as error:
            raise SomsiteError(
                f"cannot write {earlier.name}: {error.strerror}; it is left as it was"
            ) from None
