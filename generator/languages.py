"""The languages of the interface. Each is one catalogue of phrases, in `site_templates/languages/CODE.toml`.

A site's own catalogue is laid over the built-in one of the same code, and English lies under them all. The
built-in English catalogue defines which phrases there are, and which placeholders each may use.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from babel import Locale, UnknownLocaleError
from babel.core import parse_locale
from babel.numbers import format_decimal

from generator.errors import UsageError
from generator.spec.load import read_table
from generator.spec.names import shown, suggestion

ENGLISH = "en"
_FOLDER = "site_templates/languages"
_BUILT_IN = Path(__file__).parents[1] / _FOLDER
# A doubled brace stands for the brace itself. The viewer's `phrases.ts` reads phrases in the same way.
_BRACES = re.compile(r"\{\{|\}\}|\{([^{}]*)\}|[{}]")
# Any phrase may use these placeholders, which stand for what a map calls its documents.
_NOUN_FORMS = ("document", "documents", "documents_dative", "Document", "Documents")


@dataclass(frozen=True)
class Plural:
    """A phrase whose wording depends on `count`."""

    language: str  # whose rules choose the form: English, if the phrase has no translation
    forms: Mapping[str, str]  # by CLDR's categories, such as "one" and "other"


Phrase = str | Plural


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    phrases: Mapping[str, Phrase]  # by dotted keys, such as "viewer.search"
    noun: tuple[str, ...] = ("pages",)  # a key of `[nouns]`, a plural, or the forms from the singular on

    def calling(self, noun: Sequence[str]) -> "Language":
        return replace(self, noun=tuple(noun))

    def _noun_forms(self) -> dict[str, str]:
        def listed(key: str) -> list[str]:
            return [form.strip() for form in str(self.phrases.get(f"nouns.{key}", "")).split(",") if form]

        forms = list(self.noun)
        if len(forms) == 1:
            # Without its singular a noun cannot count one thing, so the general word does, where they differ.
            general = listed("documents")
            forms = listed(forms[0].lower()) or [*general[: len(general) > 1], forms[0]]
        one, many, dative = (*forms, forms[-1], forms[-1])[:3]
        capitals = (form[:1].upper() + form[1:] for form in (one, many))
        return dict(zip(_NOUN_FORMS, (one, many, dative, *capitals), strict=True))

    def _with_noun(self, phrase: Phrase) -> Phrase:
        if isinstance(phrase, Plural):
            return replace(
                phrase, forms={key: str(self._with_noun(text)) for key, text in phrase.forms.items()}
            )

        def filled(braces: re.Match[str]) -> str:
            if braces[1] not in _NOUN_FORMS:
                return braces[0]
            return self._noun_forms()[braces[1]].replace("{", "{{").replace("}", "}}")

        return _BRACES.sub(filled, phrase)

    def say(self, key: str, /, **values: str | int) -> str:
        """The phrase as plain text, with its placeholders filled in."""
        phrase = self._with_noun(self.phrases[key])
        if isinstance(phrase, Plural):
            category = _locale(phrase.language).plural_form(int(values["count"]))
            phrase = phrase.forms.get(category, phrase.forms["other"])

        def filled(braces: re.Match[str]) -> str:
            value = values[braces[1]] if braces[1] else braces[0][0]
            return value if isinstance(value, str) else format_decimal(value, locale=_locale(self.code))

        return _BRACES.sub(filled, phrase)

    def table(self, name: str) -> dict[str, Phrase]:
        """The phrases under `[name]`, by their keys there."""
        prefix = f"{name}."
        return {
            key.removeprefix(prefix): self._with_noun(text)
            for key, text in self.phrases.items()
            if key.startswith(prefix)
        }


@cache
def english() -> Language:
    """The built-in English, without a site's changes."""
    entries = _entries(read_table(_BUILT_IN / f"{ENGLISH}.toml"))
    return Language(ENGLISH, {key: _phrase(value, ENGLISH) for key, value in entries})


def catalogue_files(root: Path) -> list[Path]:
    """The built-in catalogues, and then those of the site at `root`."""
    paths = (path for folder in (_BUILT_IN, root / _FOLDER) for path in sorted(folder.glob("*")))
    # Editors and macOS leave hidden files beside those that they save.
    return [path for path in paths if path.suffix.lower() == ".toml" and not path.name.startswith(".")]


def language_for(root: Path, wanted: str, documents: str = ENGLISH) -> Language:
    """`wanted` is a spec's `page.language`, and `documents` is the language that most documents are in.

    "auto" stands for the documents' language if that has a catalogue, and otherwise for English. All of the
    site's catalogues are checked, so that a mistake cannot hide in one that is not used yet.
    """
    codes = {path: _code_of_file(path) for path in catalogue_files(root)}
    code = _standard_code(documents if wanted == "auto" else wanted)
    parts = code.split("-")
    # "pt-BR" falls back to "pt", and that to English.
    fallbacks = [ENGLISH, *("-".join(parts[:length]) for length in range(1, len(parts) + 1))]
    if not set(fallbacks[1:]) & set(codes.values()):
        if wanted != "auto":
            known = ", ".join(sorted(set(codes.values())))
            advice = f"add {_FOLDER}/{code}.toml" if code else "write a code such as 'de' or 'pt-BR'"
            raise UsageError(
                f"page.language: there is no catalogue for {wanted!r}, only for {known}; {advice}"
            )
        code = ENGLISH
    catalogues = [
        (each, _read(path, each))
        for path, each in codes.items()
        if path.parent != _BUILT_IN or each in set(fallbacks) - {ENGLISH}
    ]
    phrases = dict(english().phrases)
    for fallback in dict.fromkeys(fallbacks):
        phrases.update(item for each, own in catalogues if each == fallback for item in own.items())
    return Language(code, phrases)


@cache
def _locale(code: str) -> Locale:
    return Locale.parse(code, sep="-")


def _standard_code(written: str) -> str:
    """Such as "pt-BR" for "pt_br". It is empty unless CLDR has the language's plural rules and numbers."""
    try:
        language, territory, script, *_ = parse_locale(written.replace("-", "_"))
        code = "-".join(filter(None, (language, script, territory)))
        _locale(code)
    except (ValueError, UnknownLocaleError):
        return ""
    return code


def _code_of_file(path: Path) -> str:
    if code := _standard_code(path.stem):
        return code
    raise UsageError(f"{shown(path)}: name a catalogue by its language's code, such as de.toml or pt-BR.toml")


def _entries(tables: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, table in tables.items():
        if isinstance(table, dict):
            yield from ((f"{name}.{key}", value) for key, value in table.items())
        else:
            yield name, table


def _phrase(value: Any, code: str) -> Phrase:
    return Plural(code, value) if isinstance(value, dict) else value


def _read(path: Path, code: str) -> dict[str, Phrase]:
    """Reports all of the file's mistakes at once."""
    entries = dict(_entries(read_table(path)))
    mistakes = [
        f"{shown(path)}: {key:.80}: {mistake}"
        for key, value in entries.items()
        for mistake in _mistakes(key, value, code)
    ]
    if mistakes:
        raise UsageError("\n".join(dict.fromkeys(mistakes)))
    return {key: _phrase(value, code) for key, value in entries.items()}


def _mistakes(key: str, value: Any, code: str) -> Iterator[str]:
    known = english().phrases
    if key not in known:
        in_another_table = [each for each in known if each.partition(".")[2] == key.split(".")[-1]]
        hint = f"; did you mean {in_another_table[0]!r}?" if in_another_table else suggestion(key, known)
        yield f"there is no such phrase{hint}"
        return
    original = known[key]
    allowed = set(_BRACES.findall(original if isinstance(original, str) else original.forms["other"]))
    allowed -= {"", *_NOUN_FORMS}
    if isinstance(value, dict):
        categories = sorted({*_locale(code).plural_form.tags, "other"})
        if "count" not in allowed:
            yield "has no {count}, so it should be one text without plural forms"
        elif unknown := sorted(value.keys() - set(categories)):
            yield f"{unknown[0]!r:.40} is no plural form of this language, which has {', '.join(categories)}"
        elif "other" not in value:
            yield "needs the plural form 'other'"
    for text in value.values() if isinstance(value, dict) else [value]:
        yield from _text_mistakes(text, allowed)


def _text_mistakes(text: Any, placeholders: set[str]) -> Iterator[str]:
    if not isinstance(text, str):
        yield f"should be text in quotes, not {text!r:.60}"
    elif not text.strip():
        yield "is empty; remove the line to keep the usual phrase"
    else:
        offered = ", ".join(f"{{{name}}}" for name in sorted(placeholders)) or "none"
        for braces in _BRACES.finditer(text):
            if braces[0] in ("{", "}"):
                yield f"has a stray {braces[0]}; for the brace itself, write {2 * braces[0]}"
            elif braces[1] is not None and braces[1] not in {*placeholders, *_NOUN_FORMS}:
                yield f"{braces[0]:.40} is no placeholder of this phrase, which has {offered}"
