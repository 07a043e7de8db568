"""Reads a spec or `site.toml`, reports all of its mistakes at once, and writes values as TOML."""

import json
import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from generator import limits
from generator.errors import UsageError
from generator.spec.model import SiteSettings, Spec
from generator.spec.names import shown
from generator.spec.section import Section

S = TypeVar("S", bound=Section)

# Word processors, input methods and habit put these into lines that TOML then refuses.
_SYNTAX_HINTS = {
    r"^\s*```": "remove the lines of ```, which belong to the page that this was copied from",
    r"^\s*\[\[?\w+\]\]?\s*$": "a [table] comes once; for several sources, write each as [[source]]",
    r"[“”‘’„«»＂]": 'use straight quotes (")',
    r"[\u3000\u00a0＝，［］]": "a space or sign here is full-width or non-breaking; type the plain one",
    r'"[^"]*\\': "write a path with / or put it in single quotes",
    r"=\s*(True|False|TRUE|FALSE)\b": "write true and false in lower case",
    r"^\s*\w+\s*:": "write key = value",
    r"""=\s*[^\s\d"'\[{]""": "put text in quotes",
    r"=\s*\d+[, ]\d": "write a number without separators",
}


def load_spec(path: Path) -> Spec:
    return validated(Spec, read_table(path), shown(path), path.parent)


def load_site(root: Path) -> SiteSettings:
    path = root / "site.toml"
    return validated(SiteSettings, read_table(path), path.name, root) if path.exists() else SiteSettings()


def validated(model: type[S], table: dict[str, Any], origin: str, folder: Path) -> S:
    """Paths in `table` are relative to `folder`; each line of an error starts with `origin`."""
    try:
        return model.model_validate(table, context={"folder": folder})
    except ValidationError as error:
        from generator.spec.mistakes import mistakes, respelt

        if mended := respelt(table, error):
            return validated(model, mended, origin, folder)
        lines = (f"{origin}: {mistake}" for mistake in mistakes(model, table, error))
        raise UsageError("\n".join(lines)) from None


def read_table(path: Path) -> dict[str, Any]:
    text = _read_text(path)
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise UsageError(f"{shown(path)}: lists or tables are nested too deeply") from None
    except ValueError as error:
        raise UsageError(f"{shown(path)}: not valid TOML: {error}{_syntax_hint(text, error)}") from None


def _read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(limits.SPEC_BYTES + 1)
        if len(data) > limits.SPEC_BYTES:
            raise UsageError(f"{shown(path)}: larger than the limit of {limits.SPEC_BYTES:,} bytes")
        return "\n".join(re.split(r"\r\n?", data.decode(json.detect_encoding(data))))
    except OSError as error:
        raise UsageError(f"{shown(path)}: cannot be read: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise UsageError(f"{shown(path)}: line {line} is not UTF-8; save the file as UTF-8") from None


def _syntax_hint(text: str, error: ValueError) -> str:
    place = re.search(r"at line (\d+)", str(error))
    line = text.split("\n")[int(place[1]) - 1 if place else -1][:200]
    hint = next((hint for pattern, hint in _SYNTAX_HINTS.items() if re.search(pattern, line)), "")
    return "".join(f"\n    {part}" for part in (line.strip(), hint and f"Hint: {hint}.") if part)


def toml(value: str | Sequence[str]) -> str:
    """Writes a value as TOML. JSON writes it alike, but for one character that only TOML must escape."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
