"""How a term is written."""

import re
from collections.abc import Sequence

import numpy as np

from generator.arrays import Ints, tally
from generator.text.phrases import best_of_each
from generator.text.stream import Stream
from generator.text.tokens import Role

_UNSPACED = re.compile(r"[-\u0e00-\u0eff\u3005-\u9fff]")
_CALM = 3  # a form's weight; lower case adds 1, and capitals throughout take 2


def join_words(words: Sequence[str]) -> str:
    text = words[0]
    for word in words[1:]:
        text += word if _UNSPACED.match(text[-1:]) or _UNSPACED.match(word) else f" {word}"
    return text


def commonest_forms(stream: Stream) -> Ints:
    """For each stem, the form to show."""
    uses = tally(stream.forms, len(stream.entries), stream.spelling_weights)
    calm = np.array(
        [_CALM + entry.written.islower() - 2 * entry.written.isupper() for entry in stream.entries]
    )
    return best_of_each(stream.form_stem, uses * (stream.form_role >= Role.PLAIN) * calm)
