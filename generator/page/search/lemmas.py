"""simplemma's dictionaries. Decoding one takes up to a second, so each is kept beside the sentence models."""

import os
import time
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.metadata import version
from pathlib import Path

from generator.runtime.cache import Cache


@cache
def dictionary_of(language: str) -> "Mapping[str, str] | _Lines":
    """The lemma of each form. Nothing is kept for a user who has no Hugging Face cache."""
    from huggingface_hub import constants

    assets = Path(constants.HF_ASSETS_CACHE)
    store = Cache(assets / "somsite" if os.access(assets.parent, os.W_OK) else None)
    key = f"simplemma {version('simplemma')} {language}"
    if kept := store.read([key]):
        return _Lines(kept[key].decode().split("\n"))
    from simplemma.strategies.dictionaries import DEFAULT_DICTIONARY_FACTORY

    dictionary = DEFAULT_DICTIONARY_FACTORY.get_dictionary(language)
    if store.keeps:
        store.trim(time.time())
        store.write({key: "\n".join(sorted(map("\t".join, dictionary.items()))).encode()})
    return dictionary


class _Lines:
    def __init__(self, lines: list[str]) -> None:
        """Each line is a form, a tab and its lemma. They are sorted."""
        self._lines = lines

    def get(self, form: str) -> str | None:
        place = bisect_left(self._lines, f"{form}\t", hi=len(self._lines) - 1)
        found, _, lemma = self._lines[place].partition("\t")
        return lemma if found == form else None

    def items(self) -> Iterator[tuple[str, str]]:
        return (line.partition("\t")[::2] for line in self._lines)
