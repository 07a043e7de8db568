"""A stream's terms: its stems and then its phrases, each with its name, its merit and its uses."""

from dataclasses import dataclass

import numpy as np

from generator.arrays import Flags, Floats, Ints
from generator.text.merit import form_merit, phrase_merit
from generator.text.phrases import find_phrases, without_fillers
from generator.text.spelling import commonest_forms, join_words
from generator.text.stream import Stream
from generator.text.tokens import Role
from generator.text.usage import Uses, independence, usage_merit


@dataclass(frozen=True, eq=False)
class Terms:
    names: list[str]
    merit: Floats
    phrase_stems: dict[int, tuple[int, ...]]
    uses: Uses


def find_terms(stream: Stream, usable: Flags, *, with_phrases: bool) -> Terms:
    words: Ints = np.flatnonzero(usable & (stream.roles >= Role.PLAIN)).astype(np.int32)
    shown, by_form = commonest_forms(stream), form_merit(stream)
    names = [stream.entries[form].written for form in shown.tolist()]
    places, terms, merits = [words], [stream.stems[words]], [by_form[shown]]
    phrase_stems: dict[int, tuple[int, ...]] = {}
    headline, kept = without_fillers(stream)
    found = list(find_phrases(headline, usable[kept])) if with_phrases else []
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
    return Terms(names, merit, phrase_stems, uses)
