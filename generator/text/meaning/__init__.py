"""Gives a corpus its sentence embeddings, which help to group short texts and to name any."""

import base64
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from generator.arrays import Floats, Ints, unit_rows
from generator.documents import Document
from generator.errors import UsageError
from generator.presets import Settings
from generator.runtime import Runtime
from generator.runtime.arithmetic import repeatably
from generator.runtime.cache import digest
from generator.sources.sentence_models import ENGLISH, MULTILINGUAL, TOKENS, Model, default_model, find_model
from generator.text.corpus import Corpus
from generator.text.masking import Mask
from generator.text.meaning.names import name_vectors
from generator.text.meaning.supplied import supplied_vectors, word_agreement
from generator.text.tokens.replies import divided
from generator.text.tokens.splitting import cleaned

_SHORT_WORDS = 260  # A longer text says enough by its words, and far more than the model reads.
_ALWAYS_EMBEDDED = 2000  # Beyond this many, documents are embedded while they fit the next bound.
_EMBEDDED_WORDS = 250_000
_SUMMARY_TITLE = 80  # characters
_NO_WORDS = "."  # Some models cannot read an empty text.
_CHARACTERS = 16 * TOKENS
_CHARACTERS_OF_MANY = 300  # In a large collection, reading more of each text gives no better regions.
_SECONDS_PER_CHARACTER = 1e-5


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
        shown = {
            i: _opening(corpus, corpus.documents[i]) if groups_by_meaning else _summary(corpus, i)
            for i in chosen.tolist()
        }
        texts = (mask.without_values(text, i) for i, text in shown.items())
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


def unseen_vectors(documents: Sequence[Document], corpus: Corpus, runtime: Runtime) -> Floats | None:
    """Embeds further documents as the corpus's own were, if it is grouped by meaning and that can be done."""
    if corpus.embeddings is None:
        return None
    if runtime.embedder or any(document.vector for document in documents):
        filled = [
            one if (one.title + one.text).strip() else replace(one, text=_NO_WORDS) for one in documents
        ]
        return supplied_vectors(filled, runtime.embedder)
    texts = [text if text.strip() else _NO_WORDS for text in map(partial(_opening, corpus), documents)]
    return corpus.embed(texts) if corpus.embed else None


def _opening(corpus: Corpus, document: Document) -> str:
    """The model reads what terms are made of: the author's own words, without addresses and @handles."""
    title, text = document.own_title, document.text
    opening = cleaned(f"{title}\n{divided(title, text).own[:_CHARACTERS]}", gap=" ")
    return opening[:_CHARACTERS_OF_MANY] if len(corpus.documents) > _ALWAYS_EMBEDDED else opening


def _summary(corpus: Corpus, document: int) -> str:
    """A long text's title and keywords tell its subject as well as its opening does, and cost far less."""
    title, keywords = cleaned(corpus.documents[document].own_title, gap=" "), corpus.keywords
    entries = slice(*keywords.indptr[document : document + 2])
    terms = keywords.indices[entries][np.argsort(-keywords.data[entries], kind="stable")]
    return f"{title[:_SUMMARY_TITLE]}\n{', '.join(corpus.names[terms])}"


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
