"""Gives a corpus its sentence embeddings, which help to group short texts and to name any."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np

from generator.arrays import Floats, unit_rows
from generator.documents import Document
from generator.errors import UsageError
from generator.presets import Settings
from generator.runtime import Runtime
from generator.runtime.arithmetic import repeatably
from generator.runtime.cache import code_digest, digest
from generator.sources.sentence_models import ENGLISH, MULTILINGUAL, Model, default_model, find_model
from generator.text.corpus import Corpus
from generator.text.masking import Mask
from generator.text.meaning.names import name_vectors
from generator.text.meaning.supplied import supplied_vectors, word_agreement
from generator.text.terms.merit import spelling_merit
from generator.text.tokens import Role
from generator.text.tokens.splitting import OPENING, cleaned
from generator.text.tokens.stream import Stream

_SHORT_WORDS = 260  # A longer text says enough by its words, and far more than the model reads.
_ALWAYS_EMBEDDED = 2000  # Beyond this many, documents are embedded while they fit the next bound.
_EMBEDDED_WORDS = 250_000
_SUMMARY_TITLE, _SUMMARY_WORDS = 80, 8  # The title is measured in characters.
_RARE_BYTES = 8  # Up to this length, a longer word is taken to be a rarer one.
_NO_WORDS = "."  # Some models cannot read an empty text.


def with_meaning(corpus: Corpus, mask: Mask, settings: Settings, runtime: Runtime) -> Corpus:
    """Without the default model the build goes on, and the corpus says so."""
    wanted, embedder = settings.semantic, runtime.embedder
    if embedder or any(document.vector for document in corpus.documents):
        if settings.regions == "keyword":
            raise UsageError('keyword regions take no embeddings; set map.regions = "communities"')
        vectors, groups_by_meaning = supplied_vectors(corpus.documents, embedder), True
        if not (has_direction := vectors.any(axis=1)).all():
            lacking = corpus.documents[has_direction.argmin()].id
            raise UsageError(f"the vector of the document {lacking!r} is all zeros, so it has no direction")
        if corpus.documents[0].vector:
            with repeatably():
                corpus = replace(corpus, word_agreement=word_agreement(corpus.counts, vectors))
    elif wanted is False:
        return corpus
    else:
        default = ENGLISH if corpus.language == "en" and not corpus.is_multilingual else MULTILINGUAL
        model = find_model(wanted, runtime) if isinstance(wanted, str) else default_model(default, runtime)
        if model is None:
            return replace(corpus, missing_model=default)
        embedder, chosen = partial(embed, model=model, runtime=runtime), _affordable(corpus)
        groups_by_meaning = bool(wanted) or _pays(corpus)
        shown = (_opening(corpus.documents[i], corpus.stream.openings[i]) for i in chosen)
        texts = map(mask.without_values, shown if groups_by_meaning else _summaries(corpus, chosen), chosen)
        read = embedder([text if text.strip() else _NO_WORDS for text in texts])
        vectors = np.zeros((len(corpus.documents), read.shape[1]), np.float32)
        vectors[chosen] = read
    # Ready vectors come without a way to embed names, and the papers' methods keep to their terms.
    names = name_vectors(corpus, vectors, embedder) if embedder and settings.refined else None
    if names and mask.groups:  # No document says a masked value any more, so such a heading names nothing.
        masked = filter(mask.is_value, names.names[: len(names.under)])
        names = replace(names, must_be_said=names.must_be_said.union(masked))
    return replace(
        corpus, embeddings=vectors if groups_by_meaning else None, name_vectors=names, embed=embedder
    )


def unseen_vectors(
    documents: Sequence[Document], stream: Stream, corpus: Corpus, runtime: Runtime
) -> Floats | None:
    """Embeds further documents as the corpus's own were, if it is grouped by meaning and that can be done."""
    if corpus.embeddings is None:
        return None
    if runtime.embedder or any(document.vector for document in documents):
        filled = [
            one if (one.title + one.text).strip() else replace(one, text=_NO_WORDS) for one in documents
        ]
        return supplied_vectors(filled, runtime.embedder)
    texts = [text if text.strip() else _NO_WORDS for text in map(_opening, documents, stream.openings)]
    return corpus.embed(texts) if corpus.embed else None


def _opening(document: Document, own: str) -> str:
    """The model reads what terms are made of: the author's own words, without addresses and @handles."""
    return cleaned(f"{document.own_title}\n{own or document.text[:OPENING]}", gap=" ")


def _summaries(corpus: Corpus, documents: list[int]) -> Iterator[str]:
    """A long text's title and commonest words tell its subject as well as its opening, and cost far less.

    No other document has a say in them, so that a rebuild finds their vectors in the cache.
    """
    stream, spellings = corpus.stream, corpus.stream.spellings
    rarity = np.minimum([len(word.encode(errors="replace")) for word in spellings], _RARE_BYTES)
    for i in documents:
        forms = stream.forms[stream.starts[i] : stream.starts[i + 1]]
        forms = forms[stream.form_role[forms] == Role.WORD]
        _, firsts, uses = np.unique(stream.form_stem[forms], return_index=True, return_counts=True)
        ranked = forms[firsts[np.lexsort((firsts, -uses * rarity[forms[firsts]]))]]
        words = (spellings[form] for form in ranked if spelling_merit(spellings[form]) == 1)
        title = cleaned(corpus.documents[i].own_title, gap=" ")
        yield f"{title[:_SUMMARY_TITLE]}\n{', '.join(islice(words, _SUMMARY_WORDS))}"


def _pays(corpus: Corpus) -> bool:
    """In a large collection the long texts among short ones tie their words together, so they count too."""
    average = np.median if len(corpus.documents) <= _ALWAYS_EMBEDDED else np.mean
    return bool(average(corpus.lengths) < _SHORT_WORDS) or corpus.is_multilingual


def _affordable(corpus: Corpus) -> list[int]:
    """Chooses the documents to embed. It goes by their ids, so a rebuild finds nearly all in the cache."""
    order = np.argsort([digest(document.id) for document in corpus.documents], kind="stable")
    fitting = np.searchsorted(np.cumsum(corpus.lengths[order]), _EMBEDDED_WORDS, "right")
    return list(order[: max(int(fitting), _ALWAYS_EMBEDDED)].tolist())


def embed(texts: list[str], model: Model, runtime: Runtime) -> Floats:
    """Gives a unit vector for each text. The model is loaded only if the cache lacks one."""
    reader = digest(code_digest(), model.identity)
    keys = [digest(reader, text) for text in texts]
    found = runtime.cache.read(keys)
    if new := {text: key for key, text in zip(keys, texts, strict=True) if key not in found}:
        from generator.text.meaning.encoders import encoded

        try:
            with runtime.reporter.task("embedding", len(new)) as advance:
                for batch in encoded(list(new), model, runtime.workers.count):
                    found |= {new[text]: vector.astype("<f2").tobytes() for text, vector in batch.items()}
                    advance(len(batch))
        finally:  # An interrupted build keeps what it has read.
            runtime.cache.write({key: found[key] for key in new.values() if key in found})
    halves = np.frombuffer(b"".join(map(found.__getitem__, keys)), "<f2")
    return unit_rows(halves.reshape(len(texts), -1).astype(np.float32))
