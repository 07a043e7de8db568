"""How a record recognises documents, names and settings without holding anything readable of them."""

import base64
import json
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from generator.arrays import HASH_FACTOR, Floats, Ints
from generator.documents import Document
from generator.records.schema import Entry, document_key
from generator.runtime.cache import digest
from generator.spec.model import Spec, Topic
from generator.spec.sources import TableSource
from generator.steps import Step, fold

# Stored records depend on these values and on the arithmetic of `sketches`.
_CONTENT_DIGITS, _SHORT_DIGITS = 10, 8
_HASHES = 30
_SKETCHED_CHARACTERS = 3000

_DOCUMENTS_A_BLOCK = 200
_RELATED, _SIMILAR = 0.2, 0.5  # shares of two texts' shingles


@dataclass(frozen=True, slots=True)
class Identity:
    key: str
    content: str
    sketch: str


def recognise(
    documents: Sequence[Document], known: Mapping[str, Entry]
) -> tuple[list[Identity], list[str], set[int]]:
    """Each document's identity, its key in the record (empty for a new one), and which are rewritten.

    A document is found by its exact text, then by a very similar text, or by its id if the text is still
    related. A number is not trusted as an id, since it may be only a row's position.
    """
    keys = [document_key(document.id) for document in documents]
    contents = [digest(document.own_title, document.text)[:_CONTENT_DIGITS] for document in documents]
    sketch_of = {entry.content: entry.sketch for entry in known.values() if entry.sketch}
    missing = {c: document for c, document in zip(contents, documents, strict=True) if c not in sketch_of}
    sketch_of |= zip(missing, sketches(list(missing.values())), strict=True)
    identities = [Identity(key, c, sketch_of[c]) for key, c in zip(keys, contents, strict=True)]
    found = [""] * len(documents)

    def match(by: Callable[[str, str], Hashable]) -> None:
        free = defaultdict(list)
        for key in sorted(known.keys() - set(found)):
            free[by(key, known[key].content)].append(key)
        for i, own in enumerate(identities):
            if not found[i] and free.get(by(own.key, own.content)):
                found[i] = free[by(own.key, own.content)].pop()

    match(lambda key, content: (key, content))
    match(lambda _, content: content)
    free = known.keys() - set(found)
    named = {i: key for i, key in enumerate(keys) if key in free and not documents[i].id.isdigit()}
    rewritten = set()
    for similarity, i, key in sorted(_edits(found, identities, named, known), reverse=True):
        if not found[i] and key in free:
            found[i] = key
            free.remove(key)
            rewritten |= {i} if similarity < _SIMILAR else set()
    return identities, found, rewritten


def _edits(
    found: Sequence[str], identities: Sequence[Identity], named: Mapping[int, str], known: Mapping[str, Entry]
) -> Iterator[tuple[float, int, str]]:
    """Documents and the keys that they may have had. `named` are those whose own id is in the record."""
    # A record of format 1 has no sketches, and only the id to go by.
    yield from ((_RELATED, i, key) for i, key in named.items() if not known[key].sketch)
    old = [key for key in sorted(known.keys() - set(found)) if known[key].sketch]
    new = [i for i, key in enumerate(found) if not key]
    if not (old and new):
        return
    present, before = _decoded([own.sketch for own in identities]), _decoded([known[k].sketch for k in old])
    now, row_of = present[new], {key: row for row, key in enumerate(old)}
    same_id = [(row, row_of[named[i]]) for row, i in enumerate(new) if named.get(i) in row_of]
    pairs = np.vstack([np.array(same_id, int).reshape(-1, 2), _sharing_a_band(now, before)])
    chance = _chance_agreement(present)[new][pairs[:, 0]]
    similarity = ((now[pairs[:, 0]] == before[pairs[:, 1]]).mean(axis=1) - chance) / (1 - chance)
    enough = similarity >= np.where(np.arange(len(pairs)) < len(same_id), _RELATED, _SIMILAR)
    for value, (row, column) in zip(similarity[enough].tolist(), pairs[enough].tolist(), strict=True):
        yield value, new[row], old[column]


def _sharing_a_band(now: Ints, before: Ints) -> Ints:
    """Pairs of rows that agree in two neighbouring hashes. Each band proposes at most one pair a row."""
    pairs = []
    for ours, theirs in zip(now.view(np.uint16).T, before.view(np.uint16).T, strict=True):
        holder = np.full(2**16, -1)
        holder[theirs] = np.arange(len(theirs))
        rows = np.flatnonzero(holder[ours] >= 0)
        pairs.append(np.column_stack([rows, holder[ours[rows]]]))
    return np.vstack(pairs)


def _chance_agreement(rows: Ints) -> Floats:
    """The share of each sketch that the average other document has too, as it would by a common template."""
    others = [np.bincount(column)[column] - 1 for column in rows.T]
    return np.asarray(np.mean(others, axis=0) / len(rows))


def _decoded(encoded: Sequence[str]) -> Ints:
    return np.frombuffer(base64.b64decode("".join(encoded)), np.uint8).reshape(-1, _HASHES)


def sketches(documents: Sequence[Document]) -> list[str]:
    """A MinHash of each document (Broder 1997), over the eight bytes that follow the start of each word.

    Only one byte of each hash is kept, which is enough to compare texts and too little to recover a word.
    """
    result = []
    for at in range(0, len(documents), _DOCUMENTS_A_BLOCK):
        texts = (
            f"{d.own_title} {d.text[:_SKETCHED_CHARACTERS]}" for d in documents[at : at + _DOCUMENTS_A_BLOCK]
        )
        # The padding keeps a shingle from reaching into the next document.
        parts = [
            f" {' '.join(text.lower().split()) or '-'}{'':8}".encode("utf-8", "replace") for text in texts
        ]
        data = np.frombuffer(b"".join(parts), np.uint8)
        # In scripts without spaces, every character may start a word.
        starts = np.flatnonzero(((data[:-1] == ord(" ")) & (data[1:] != ord(" "))) | (data[1:] >= 0xE0)) + 1
        halves = np.lib.stride_tricks.sliding_window_view(data, 8)[starts].view("<u4")
        hashed = halves[:, 0] * HASH_FACTOR + halves[:, 1]
        bounds = np.searchsorted(starts, np.cumsum([0, *map(len, parts[:-1])]))
        rows = np.empty((len(parts), _HASHES), np.uint8)
        for column in range(_HASHES):
            hashed *= HASH_FACTOR
            hashed ^= hashed >> 15
            rows[:, column] = np.minimum.reduceat(hashed, bounds) & 0xFF
        result += [base64.b64encode(row.tobytes()).decode() for row in rows]
    return result


def binding_keys(steps: Iterable[Step], scope: str = "") -> list[list[str]]:
    """A key for each keyword of each step. It stays the same when other steps change."""
    seen: Counter[tuple[str, str]] = Counter()

    def key(kind: str, keyword: str) -> str:
        seen[kind, keyword] += 1
        return f"{'view' if scope else kind}-{short_digest(scope, kind, keyword, seen[kind, keyword])}"

    return [[key(step.kind, fold(keyword)) for keyword in step.keywords] for step in steps]


def hidden_key(topic: Topic) -> str:
    """A hidden topic is kept as a delete is. Its examples may change without releasing its documents."""
    return f"delete-{short_digest('topic', fold(topic.name), sorted(map(fold, topic.words)))}"


def name_digest(keyword: str) -> str:
    """The page computes this too, so it is a plain checksum."""
    return f"{zlib.crc32(fold(keyword).encode('utf-8', 'replace')):08x}"


def short_digest(*values: object) -> str:
    # A path counts only by its last part, since the site may be moved.
    return digest(json.dumps(values, sort_keys=True, default=lambda path: Path(path).name))[:_SHORT_DIGITS]


def region_settings(spec: Spec) -> str:
    """Only the keys that the spec sets count, so that a new key in a later release changes nothing."""
    text = spec.text.model_dump(exclude_defaults=True, exclude={"tokenizer"})
    if isinstance(text.get("semantic"), str):
        text["semantic"] = Path(text["semantic"])
    tables = (source for source in spec.source if isinstance(source, TableSource))
    if vectors := [found for one in tables if (found := one.embeddings or one.columns.embedding)]:
        text["embeddings"] = vectors
    own = spec.model_dump(exclude_defaults=True, include={"method", "language", "query"})
    regions = spec.map.model_dump(exclude_defaults=True, include={"regions", "region_count"})
    return short_digest(text, own, regions, spec.feedback.focus_weighting)


def training_settings(spec: Spec) -> str:
    return short_digest(spec.map.model_dump(exclude_defaults=True, include={"seed", "training", "epochs"}))


def step_settings(spec: Spec) -> str:
    return short_digest(spec.feedback.start, spec.feedback.pins)
