"""Gives a corpus its sentence embeddings, where they say more than the words alone."""

import base64
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from generator.arrays import Floats, Ints, unit_rows
from generator.errors import UsageError
from generator.runtime import Runtime
from generator.runtime.cache import digest
from generator.sources.sentence_models import ENGLISH, MULTILINGUAL, TOKENS, Model, default_model, find_model
from generator.text.corpus import Corpus, NameEmbeddings

_SHORT_WORDS = 260  # A longer text says enough by its words, and far more than the model reads.
_ALWAYS_EMBEDDED = 2000  # Beyond this many, documents are embedded while they fit the next bound.
_EMBEDDED_WORDS = 250_000
_EMBEDDED_NAMES = 600  # Three times as many give no better names.
_CHARACTERS = 16 * TOKENS
_SECONDS_PER_CHARACTER = 1e-5


def with_meaning(corpus: Corpus, wanted: bool | str | None, runtime: Runtime) -> Corpus:
    """`wanted` is `text.semantic`. Without the default model the build goes on, and the corpus says so."""
    if runtime.embeddings or runtime.embedder:
        return _with_vectors(corpus, _supplied(corpus, runtime), runtime.embedder)
    if wanted is False or (wanted is None and not _pays(corpus)):
        return corpus
    is_english = corpus.language == "en" and not corpus.is_multilingual
    default = ENGLISH if is_english else MULTILINGUAL
    model = find_model(wanted, runtime) if isinstance(wanted, str) else default_model(default, runtime)
    if model is None:
        return replace(corpus, missing_model=default)
    chosen = _affordable(corpus)
    documents = [corpus.documents[i] for i in chosen.tolist()]
    vectors = embed([f"{d.title}\n{d.text[:_CHARACTERS]}" for d in documents], model, runtime)
    embeddings = np.zeros((len(corpus.documents), vectors.shape[1]), np.float32)
    embeddings[chosen] = vectors
    return _with_vectors(corpus, embeddings, partial(embed, model=model, runtime=runtime))


def _with_vectors(
    corpus: Corpus, embeddings: Floats, embedder: Callable[[list[str]], Floats] | None
) -> Corpus:
    """Without an embedder, as with ready vectors, candidate names have none and naming goes by words."""
    terms = _likely_names(corpus)
    names = NameEmbeddings(terms, embedder(corpus.names[terms].tolist())) if embedder and len(terms) else None
    return replace(corpus, embeddings=embeddings, name_embeddings=names)


def _supplied(corpus: Corpus, runtime: Runtime) -> Floats:
    """Gives the calling program's vector for every document. Its embedder is shown each whole text."""
    if runtime.embedder and not runtime.embeddings:
        vectors = runtime.embedder(["\n".join(filter(None, (d.title, d.text))) for d in corpus.documents])
    else:
        vectors = np.array([runtime.embeddings[document.id] for document in corpus.documents])
    if not (has_direction := vectors.any(axis=1)).all():
        lacking = corpus.documents[has_direction.argmin()].id
        raise UsageError(f"the vector of the document {lacking!r} is all zeros, so it has no direction")
    return np.asarray(vectors)


def _likely_names(corpus: Corpus) -> Ints:
    worth = np.where(corpus.spread > 1, corpus.spread * corpus.merit * (1 + corpus.is_phrase), 0)
    return np.sort(np.argsort(-worth, kind="stable")[: min(np.count_nonzero(worth), _EMBEDDED_NAMES)])


def _pays(corpus: Corpus) -> bool:
    """In a large collection the long texts among short ones tie their words together, so they count too."""
    average = np.median if len(corpus.documents) <= _ALWAYS_EMBEDDED else np.mean
    return bool(average(corpus.lengths) < _SHORT_WORDS) or corpus.is_multilingual


def _affordable(corpus: Corpus) -> Ints:
    """Chooses the documents to embed. It goes by their ids, so a rebuild finds nearly all in the cache."""
    order = np.argsort([digest(document.id) for document in corpus.documents], kind="stable")
    fitting = np.searchsorted(np.cumsum(np.minimum(corpus.lengths[order], TOKENS)), _EMBEDDED_WORDS, "right")
    return order[: max(int(fitting), _ALWAYS_EMBEDDED)]


def embed(texts: list[str], model: Model, runtime: Runtime) -> Floats:
    """Gives a unit vector for each text."""
    packed = runtime.derive(
        "embedding",
        _packed_embedding,
        [digest(model.identity, text) for text in texts],
        lambda i: (model, texts[i]),
        lambda i: len(texts[i]) * _SECONDS_PER_CHARACTER,
        "threads",  # The model runs outside Python's lock.
    )
    halves = np.frombuffer(b"".join(map(base64.b64decode, packed)), "<f2")
    return unit_rows(halves.reshape(len(texts), -1).astype(np.float32))


def _packed_embedding(model: Model, text: str) -> str:
    """Each text is embedded alone, so that its vector never depends on its neighbours in a batch."""
    from generator.text.meaning.encoders import encoder_of

    return base64.b64encode(encoder_of(model)(text).astype("<f2").tobytes()).decode()
