"""Text that repeats: near copies, sentences that many documents share, and series."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from generator.arrays import HASH_FACTOR, Flags, Floats, Ints, by_runs, count_in_runs, distinct
from generator.documents import Document
from generator.text.tokens import Role
from generator.text.tokens.stream import Stream

_COPY_OVERLAP = 0.9
_HASHES = 12
_AGREEING_HASHES = 0.6
_LONG_SENTENCE = 4  # words; shorter ones also repeat by chance, and need more holders
_HOLDERS, _DOCUMENTS_A_HOLDER = 3, 2000
_SHORT_HOLDERS, _DOCUMENTS_A_SHORT_HOLDER = 8, 40
_MAIN_SENTENCE = 1 / 3  # of a document's words
_REPLY_OR_NUMBER = re.compile(r"^(?:\w{2,3}(?:\[\d+\])?[:：]\s*)+|[\W\d]")


def _random_per_stem(stream: Stream, dtype: type[np.unsignedinteger]) -> Ints:
    return np.random.default_rng(0).integers(1, np.iinfo(dtype).max, len(stream.stem_index), dtype)


def find_twins(stream: Stream) -> Ints:
    """For each document, the first one that it nearly copies, or itself. MinHash finds the candidates."""
    values = _random_per_stem(stream, np.uint32)[stream.stems[stream.roles > Role.PAUSE]]
    bounds = np.append(0, np.cumsum(stream.word_counts))
    twins = np.arange(len(stream.languages))
    worded = np.flatnonzero(np.diff(bounds))
    if not len(worded):
        return twins
    # A shingle is a word with the one before it in the same document.
    shingles = np.roll(values, 1)
    shingles[bounds[worded]] = 0
    shingles *= HASH_FACTOR
    shingles += values
    for copy, original in worded[_candidate_pairs(shingles, bounds[worded])].tolist():
        if twins[copy] == copy:
            a, b = (distinct(shingles[bounds[i] : bounds[i + 1]]) for i in (copy, original))
            either = len(distinct(np.concatenate([a, b])))
            if len(a) + len(b) - either >= _COPY_OVERLAP * either:
                twins[copy] = original
    while (twins[twins] != twins).any():
        twins = twins[twins]
    return twins


def _candidate_pairs(shingles: Ints, starts: Ints) -> Ints:
    """(later, earlier) documents that agree in a band of two MinHashes, and in most of the others."""
    signatures = by_runs(_min_hashes, shingles, np.append(starts, len(shingles)))
    pairs = []
    for band in signatures.view(np.uint64).T:
        _, first, group = np.unique(band, return_index=True, return_inverse=True)
        agreeing = (signatures == signatures[first[group]]).mean(axis=1) > _AGREEING_HASHES
        later = np.flatnonzero(agreeing & (first[group] < np.arange(len(starts))))
        pairs.append(np.column_stack([later, first[group[later]]]))
    return np.unique(np.concatenate(pairs), axis=0)


def _min_hashes(shingles: Ints, starts: Ints) -> Ints:
    hashed, signatures = shingles.astype(np.uint32), np.empty((len(starts), _HASHES), np.uint32)
    for column in range(_HASHES):
        hashed *= HASH_FACTOR
        hashed ^= hashed >> 15
        signatures[:, column] = np.minimum.reduceat(hashed, starts)
    return signatures


def find_repeats(stream: Stream, twins: Ints) -> tuple[Flags, Floats]:
    """For each token, whether its sentence is boilerplate such as a menu, and how original that sentence is.

    A sentence that n documents share has an originality of 1/n, except where it is much of the document.
    """
    bounds = stream.sentence_starts
    # Numbers are left out, so that a sentence matches whatever its date.
    counted = stream.form_role >= Role.PLAIN
    values = np.where(counted, _random_per_stem(stream, np.uint64)[stream.form_stem], 0)
    hashes = by_runs(lambda forms, starts: np.add.reduceat(values[forms], starts), stream.forms, bounds)
    _, sentence = np.unique(hashes, return_inverse=True)
    words = count_in_runs(counted[stream.forms], bounds)
    owners = stream.owners[bounds[:-1]]
    holders = np.bincount(distinct(sentence * len(twins) + twins[owners]) // len(twins))[sentence]
    needed = np.where(
        words >= _LONG_SENTENCE,
        _HOLDERS + len(twins) // _DOCUMENTS_A_HOLDER,
        max(_SHORT_HOLDERS, len(twins) // _DOCUMENTS_A_SHORT_HOLDER),
    )
    repeated = holders >= needed
    left = np.bincount(owners, words * ~repeated, len(twins))
    is_main = words >= _MAIN_SENTENCE * np.bincount(owners, words)[owners]
    originality = np.where(is_main, 1, 1 / holders).astype(np.float32)
    return np.repeat(repeated & (left[owners] > 0), np.diff(bounds)), np.repeat(originality, np.diff(bounds))


def find_series(documents: Sequence[Document]) -> Ints:
    """For each document, the first with its title (apart from numbers and "Re:"), or else with its author."""
    titles = [_REPLY_OR_NUMBER.sub("", document.title.lower()) for document in documents]
    uses, first = Counter(titles), dict[object, int]()
    authors = (
        next((v[:1] for k, v in d.facets.items() if k.lower().startswith("author")), ()) for d in documents
    )
    keys = (
        title if title and uses[title] > 1 else author for title, author in zip(titles, authors, strict=True)
    )
    return np.array([first.setdefault(key or i, i) for i, key in enumerate(keys)])
