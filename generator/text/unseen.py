"""Reads texts that are not in a corpus as its own were read, and changes nothing in it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from generator.arrays import Floats, Sparse, count_in_runs
from generator.documents import Document
from generator.runtime import Runtime
from generator.spec.model import Spec
from generator.text.corpus import Corpus
from generator.text.meaning import unseen_vectors
from generator.text.pipeline import with_authors_words
from generator.text.tokens import Role
from generator.text.tokens.stream import Stream
from generator.text.tokens.tokenizing import splitter_for, tokenize


@dataclass(frozen=True, eq=False)
class Unseen:
    stream: Stream
    counts: Sparse  # texts × the corpus's stems
    strange: Floats  # for each text, how many of its words the corpus lacks
    embeddings: Floats | None  # None if the corpus has none, or these texts cannot be given any


def read_unseen(documents: Sequence[Document], corpus: Corpus, spec: Spec, runtime: Runtime) -> Unseen:
    """No text is read differently for the others that come with it."""
    splitter, known = splitter_for(spec.text), corpus.stream
    stream = tokenize(documents, spec.language, splitter, runtime, known.languages)
    stream = with_authors_words(stream, spec, splitter, corpus.language)
    stream = stream.without(stream.quoted_or_signed())
    # The corpus may have found that a spelling such as "Go" is a name.
    names = {one for one in known.entries if one.role == Role.WORD and one.written[:1].isupper()}
    counted = np.array(
        [one.role >= Role.PLAIN or one._replace(role=Role.WORD) in names for one in stream.entries]
    )[stream.forms]
    stems = np.array([known.stem_index.get(one.stem, -1) for one in stream.entries])[stream.forms]
    held = counted & (stems >= 0)
    entries = stream.in_title[held] + np.float32(1), (stream.owners[held], stems[held])
    return Unseen(
        stream,
        sparse.csr_array(entries, (len(documents), len(known.stem_index))),
        count_in_runs(counted & ~held, stream.starts).astype(np.float32),
        unseen_vectors(documents, stream, corpus, runtime),
    )
