"""Finds the specs of a site, and says what each is called."""

import difflib
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from generator.errors import UsageError

GALLERY = "index.html"
RECORDS = "map-records"  # the folder


def readable(text: str) -> str:
    """Gives a file name or an argument as it was typed, even where the locale could not decode it."""
    return text.encode("utf-8", "surrogateescape").decode("utf-8", "replace")


def comparable(name: str) -> str:
    """Some file systems ignore letter case and Unicode composition."""
    return unicodedata.normalize("NFC", readable(name)).casefold()


def shown(path: Path) -> str:
    return readable(f"{path.parent.name}/{path.name}".lstrip("/"))


def suggestion(word: str, known: Iterable[str]) -> str:
    nearest = difflib.get_close_matches(comparable(word).strip()[:100], list(known), n=1)
    return f"; did you mean {nearest[0]!r}?" if nearest else ""


@dataclass(frozen=True, slots=True)
class SpecFile:
    path: Path

    @property
    def name(self) -> str:
        return readable(self.path.stem)

    @property
    def page(self) -> str:
        """The name of its file in `output/`, as the file system spells it."""
        page = f"{self.path.stem}.html"
        return f"{self.path.stem}.map.html" if comparable(page) == GALLERY else page


def is_spec_name(path: Path) -> bool:
    return path.suffix.lower() == ".toml" and not path.name.startswith((".", "~$"))


def find_specs(root: Path) -> list[SpecFile]:
    folder = root / "queries"
    if not folder.is_dir():
        raise UsageError(
            "there is no queries/ here: change to a site's folder, or start one with `somsite new`"
        )
    specs = (SpecFile(path) for path in folder.iterdir() if is_spec_name(path) and not path.is_dir())
    return sorted(specs, key=lambda spec: readable(spec.path.name))


def choose(specs: Sequence[SpecFile], name: str) -> SpecFile:
    """Finds a spec by its name, or by the path that a shell completes."""
    for spelt in (readable, comparable):
        for spec in specs:
            spellings = (spec.name, spec.path.name, shown(spec.path), str(spec.path))
            if spelt(Path(name).as_posix()) in map(spelt, spellings):
                return spec
    hint = suggestion(name, (spec.name for spec in specs))
    raise UsageError(f"there is no spec {readable(name)!r} directly in queries/{hint}")
