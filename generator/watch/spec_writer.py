"""Writes changes into a spec, and leaves its comments, layout, line ends and encoding as they are.

tomlkit edits one section at a time. Given the whole file, it would gather `[[topics]]` that stand apart, and
take the comment above a header for a part of the table before it.
"""

import json
import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from difflib import SequenceMatcher
from statistics import mode
from typing import Any, Literal

import tomlkit
from tomlkit.items import Array

from generator.spec.load import toml
from generator.spec.model import Spec

# One thing that the editor can change: a topic by its name, a view by its title, a pin by its id, or `start`.
Key = tuple[Literal["topics", "views", "pins", "start"], str]
Change = Mapping[Key, Any]  # the new values; None removes

_LISTS = {"topics": (("topics",), "name"), "views": (("feedback", "views"), "title")}
_LINE_END = re.compile(r"(\r\n|\r|\n)")
_BOM = "\ufeff"
_WIDTH = 96


def entries(spec: Spec) -> dict[Key, Any]:
    """The spec's present values, in the form that a change gives them."""
    table = spec.model_dump(mode="json", include={"topics", "feedback"}, exclude_defaults=True)
    feedback = table.get("feedback", {})
    found: dict[Key, Any] = {("start", ""): feedback.get("start", [])}
    found |= {("topics", topic["name"]): topic for topic in table.get("topics", ())}
    found |= {("views", view["title"]): view for view in feedback.get("views", ())}
    return found | {("pins", id_): keyword for id_, keyword in feedback.get("pins", {}).items()}


def text_of(content: bytes) -> str:
    return _LINE_END.sub("\n", content.decode(json.detect_encoding(content)))


def changed(content: bytes, change: Change) -> bytes:
    sections = _sections(text_of(content))
    for (kind, name), value in change.items():
        if kind == "start":
            with _table(sections, ("feedback",)) as feedback:
                _assign(feedback, "start", value)
        elif kind == "pins":
            with _table(sections, ("feedback", "pins")) as pins:
                _assign(pins, next((key for key in pins if key.strip() == name), name), value)
        else:
            _set_row(sections, *_LISTS[kind], name, value)
    return _saved_like(content, "".join(section.body + section.tail for section in sections))


@dataclass
class _Section:
    path: tuple[str, ...]  # of its header; empty for the keys above the first one
    body: str
    tail: str = ""  # the comments and blank lines after its last value


def _sections(text: str) -> list[_Section]:
    sections, pending = [], ""
    for piece in re.split(r"(?m)^(?=[ \t]*\[)", text.removesuffix("\n") + "\n"):
        pending += piece
        # A line inside a list or a string may start with a bracket too. Then what is above it does not parse.
        with suppress(tomllib.TOMLDecodeError):
            tomllib.loads(pending)
            lines, pending = re.findall(r".*\n", pending), ""
            end = len(lines)
            while end and lines[end - 1].lstrip()[:1] in ("", "#") and _parses(lines[: end - 1]):
                end -= 1
            sections.append(_Section(_path_of(lines), "".join(lines[:end]), "".join(lines[end:])))
    return sections


def _parses(lines: Sequence[str]) -> bool:
    with suppress(tomllib.TOMLDecodeError):
        tomllib.loads("".join(lines))
        return True
    return False


def _path_of(lines: Sequence[str]) -> tuple[str, ...]:
    table, path = tomllib.loads(lines[0]) if lines and lines[0].lstrip()[:1] == "[" else {}, []
    while table and isinstance(table, dict):
        [(key, table)] = table.items()
        path.append(key)
    return tuple(path)


def _at(table: Any, path: Sequence[str]) -> Any:
    for key in path:
        table = table.get(key) if isinstance(table, dict) else None
    return table


@contextmanager
def _editing(section: _Section, path: Sequence[str]) -> Iterator[Any]:
    document = tomlkit.parse(section.body)
    yield _at(document, path)
    section.body = document.as_string()


@contextmanager
def _table(sections: list[_Section], path: tuple[str, ...]) -> Iterator[Any]:
    """The table may have a header, or be written inline or with dots. If it is missing, it is added."""
    section = _holder(sections, path) or _add(sections, len(sections), path, f"[{'.'.join(path)}]\n")
    with _editing(section, path) as table:
        yield table


def _holder(sections: Sequence[_Section], path: tuple[str, ...]) -> _Section | None:
    around = (section for section in sections if section.path == path[: len(section.path)])
    return next((each for each in around if _at(tomllib.loads(each.body), path) is not None), None)


def _add(sections: list[_Section], at: int, path: tuple[str, ...], body: str) -> _Section:
    """The comments after the last blank line above a header are about that header, and stay with it."""
    before = sections[at - 1]
    own, blank, next_ones = before.tail.rpartition("\n\n") if before.tail != "\n" else ("", "", "\n")
    if at == len(sections):
        own, next_ones = before.tail.rstrip("\n"), ""
    elif not blank:
        next_ones = before.tail
    before.tail = f"{own}\n\n" if own else "\n"
    sections.insert(at, _Section(path, body, "\n" * bool(own and at < len(sections)) + next_ones))
    return sections[at]


def _set_row(
    sections: list[_Section], path: tuple[str, ...], key: str, name: str, row: Mapping[str, Any] | None
) -> None:
    """In the list of tables at `path`, changes, adds or removes the one whose `key` is `name`."""
    own = [section for section in sections if section.path == path]
    for section in own:  # One table may stand for a list of one.
        section.body = re.sub(r"^(\s*)(\[[^\[\]]+\])", r"\1[\2]", section.body)
        if _at(tomllib.loads(section.body), path)[0][key].strip() != name:
            continue
        if row is None:
            section.path, section.body, section.tail = ("",), "", section.tail.lstrip("\n")
        else:
            with _editing(section, path) as rows:
                _update(rows[0], row)
        return
    if not own and (_holder(sections, path) or (path[:-1] and _holder(sections, path[:-1]))):
        with _table(sections, path[:-1]) as table:
            _set_inline_row(table, path[-1], key, name, row)
    elif row is not None:
        at = max((i + 1 for i, each in enumerate(sections) if each.path == path), default=len(sections))
        with _editing(_add(sections, at, path, f"[[{'.'.join(path)}]]\n"), path) as rows:
            _update(rows[0], row)


def _set_inline_row(table: Any, field: str, key: str, name: str, row: Mapping[str, Any] | None) -> None:
    if not isinstance(table.get(field), list):
        table[field] = tomlkit.array(f"[{table[field].as_string()}]" if field in table else "[]")
    rows = table[field]
    at = next((i for i, each in enumerate(rows) if each[key].strip() == name), None)
    if row is not None and at is None:
        rows.append(tomlkit.value(f"{{ {', '.join(f'{key} = {_written(row[key])}' for key in row)} }}"))
    elif row is not None:
        _update(rows[at], row)
    elif at is not None:
        del rows[at]


def _update(table: Any, row: Mapping[str, Any]) -> None:
    # What the author wrote as `hide = false` or `words = []` is left out of the row, and stays.
    for key in dict.fromkeys([*(key for key in table if table[key]), *row]):
        _assign(table, key, row.get(key))


def _assign(table: Any, key: str, value: Any) -> None:
    present = table.get(key)
    if value is None:
        table.pop(key, None)
    elif value in (present, [present]):
        return
    elif isinstance(present, Array) and present.as_string() != _written(present.unwrap()):
        # The author laid this list out, and may have commented on its items.
        for at in reversed([at for at, item in enumerate(present) if item not in value]):
            del present[at]
        present.extend((Counter(value) - Counter(present.unwrap())).elements())
    else:
        table[key] = tomlkit.value(_written(value))


def _written(value: Any) -> str:
    """A long list is wrapped."""
    if not isinstance(value, list) or len(toml(value)) < _WIDTH:
        return toml(value)
    lines = [""]
    for item in map(toml, value):
        if lines[-1] and len(lines[-1] + item) > _WIDTH:
            lines.append("")
        lines[-1] += f" {item},"
    return "[\n" + "".join(f" {line}\n" for line in lines) + "]"


def _saved_like(original: bytes, text: str) -> bytes:
    """Each line that was there keeps its end, and a new one takes the commonest."""
    encoding = json.detect_encoding(original)
    marked = ("utf-8", "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
    with_bom = next((each for each in marked if original.startswith(_BOM.encode(each))), "")
    parts = _LINE_END.split(original.decode(encoding))
    old, old_ends, new = parts[::2], parts[1::2], text.removesuffix("\n").split("\n")
    ends = [mode(old_ends or ["\n"])] * len(new)
    for at, to, size in SequenceMatcher(None, old[:-1], new).get_matching_blocks():
        ends[to : to + size] = old_ends[at : at + size]
    if old[-1]:
        ends[-1] = ""
    return (_BOM * bool(with_bom) + "".join(map(str.__add__, new, ends))).encode(with_bom or encoding)
