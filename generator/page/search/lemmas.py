"""simplemma's dictionaries. Decoding one takes up to a second, so each is kept beside the sentence models."""

import time
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache
from importlib.metadata import version
from pathlib import Path

from generator.runtime.cache import Cache


@cache
def _lines(language: str) -> list[str]:
    """Each is a form, a tab and its lemma. They are sorted."""
    from huggingface_hub import constants

    store = Cache(Path(constants.HF_ASSETS_CACHE, "somsite"))
    key = f"simplemma {version('simplemma')} {language}"
    if kept := store.read([key]):
        return kept[key].decode().split("\n")
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory

    lines = sorted(map("\t".join, DefaultDictionaryFactory().get_dictionary(language).items()))
    store.trim(time.time())
    store.write({key: "\n".join(lines).encode()})
    return lines


def lemma_of(form: str, language: str) -> str:
    """It is empty if the dictionary lacks the form."""
    lines = _lines(language)
    found, _, lemma = lines[bisect_left(lines, f"{form}\t") % len(lines)].partition("\t")
    return lemma if found == form else ""


def forms_of(lemmas: set[str], language: str) -> Iterator[tuple[str, str]]:
    """Every form of these lemmas, with its lemma."""
    entries = (line.partition("\t") for line in _lines(language))
    return ((form, lemma) for form, _, lemma in entries if lemma in lemmas)
