"""From the stream of tokens to the corpus: which tokens count, and as which terms."""

from collections.abc import Sequence

import numpy as np

from generator.arrays import Flags, Ints
from generator.documents import Document
from generator.presets import Settings
from generator.text.asides import asides
from generator.text.corpus import Corpus
from generator.text.merit import form_merit, phrase_merit
from generator.text.phrases import find_phrases, without_fillers
from generator.text.repeats import find_boilerplate, find_twins
from generator.text.spelling import commonest_forms, join_words
from generator.text.stream import Stream
from generator.text.tokens import Role
from generator.text.usage import Uses, independence, usage_merit


def count_terms(
    documents: Sequence[Document], stream: Stream, query_words: Flags, settings: Settings
) -> Corpus:
    """`query_words` marks the tokens that are query terms."""
    twins = find_twins(stream)
    usable = _near(query_words, stream, settings.window)
    repeated = find_boilerplate(stream, twins) if settings.refined else np.zeros(len(usable), bool)
    if settings.mask_queries:
        usable &= ~query_words
    words: Ints = np.flatnonzero(usable & (stream.roles >= Role.PLAIN)).astype(np.int32)
    shown, by_form = commonest_forms(stream), form_merit(stream)
    names = [stream.entries[form].written for form in shown.tolist()]
    places, terms, merits = [words], [stream.stems[words]], [by_form[shown]]
    phrase_stems: dict[int, tuple[int, ...]] = {}
    headline, kept = without_fillers(stream)
    found = list(find_phrases(headline, usable[kept])) if settings.refined else []
    for phrases in found:
        places.append(kept[phrases.places])
        terms.append((phrases.phrase + len(names)).astype(np.int32))
        merits.append(phrase_merit(stream, phrases, shown, by_form))
        for forms in phrases.forms.tolist():
            entries = [stream.entries[form] for form in forms]
            phrase_stems[len(names)] = tuple(
                stream.stem_index[e.stem] for e in entries if e.role == Role.WORD
            )
            names.append(join_words([entry.written for entry in entries]))
    merit = np.concatenate(merits)
    in_headline = words if headline is stream else np.searchsorted(kept, words)
    merit *= independence(in_headline, terms, found, len(names), len(kept))
    uses = Uses(stream, np.concatenate(places), np.concatenate(terms), len(names))
    merit *= usage_merit(uses, np.repeat([1, *(p.length for p in found)], list(map(len, merits))))
    counted, shared, titled = (
        uses.frequent(settings.min_frequency) & uses.widespread(settings.min_documents),
        repeated[uses.places],
        stream.in_title[uses.places],
    )
    # A title that a whole series shares is all that its documents are called.
    has_own_title = np.bincount(stream.owners[uses.places[titled & ~shared]], minlength=len(documents)) > 0
    weights = (titled & settings.refined) + np.float32(1)
    return Corpus(
        documents=tuple(documents),
        language=stream.ranked_languages[0],
        stream=stream,
        counts=uses.matrix(counted & ~shared, weights),
        asides=uses.matrix(counted & ~shared & asides(stream)[uses.places], weights),
        titles=uses.matrix(
            counted & titled & ~(shared & has_own_title[stream.owners[uses.places]]), weights
        ).sign(),
        names=np.array(names, object),
        merit=merit,
        phrase_stems=phrase_stems,
        twins=twins,
        titles_may_name=settings.min_documents == 1,
    )


def _near(marked: Flags, stream: Stream, window: int) -> Flags:
    """Tokens within `window` words of a marked one. A document without any is kept whole."""
    if not window or not marked.any():
        return np.ones(len(marked), bool)
    # The gap between documents keeps a window from reaching into the next.
    position = np.cumsum(stream.roles > Role.PAUSE) + stream.owners * np.int64(window + 1)
    marks = position[marked]
    near = np.searchsorted(marks, position + window, "right") > np.searchsorted(marks, position - window)
    result: Flags = near | ~stream.by_token(np.logical_or.reduceat(marked, stream.starts[:-1]))
    return result
