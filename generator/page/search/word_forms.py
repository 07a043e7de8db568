"""Which words are forms of one another, so that the page needs no stemmer."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import permutations
from os.path import commonprefix

from generator.page.search.published_tokens import Tokens
from generator.page.search.spellings import is_unspaced, main_word
from generator.steps import fold
from generator.text.tokens import Role, for_each_form
from generator.text.tokens.lexicon import Entry, read_token, stemmer_of
from generator.text.tokens.negators import CONTRACTED_NOT, GRAMMARS

_ENGLISH_INFLECTION = re.compile(r"(?<=..)[eisy]*(?:ings?|ed)?$")
_DOUBLED = re.compile(r"(.)\1(?=ing|ed|e?s$|$)")
_USUAL_ENDINGS = {
    "en": ("- s es ed ing", "e es ed ing", "y ies ied ying"),
    "de": ("- e en n s es er ern em", "en t te ten"),
}
# The dictionaries of some other languages take many seconds to load.
_WITH_DICTIONARY = ("da", "de", "en", "es", "fr", "it", "nl", "pt", "sv")
# A lemma, a space, and the lemma with a regular ending. Its last letter may change or be doubled.
_ENGLISH_REGULAR = re.compile(r"(.*(.))[ey]? \1(?:[eiyk]|\2)?(?:e?s|ed|ing|er|est)")
_FEWEST_FAMILIES, _MOST_SWAPS, _LONGEST_ENDING = 4, 100, 4
_LARGEST_FAMILY = 12  # of those that swaps are learnt from
_SHORT_WORD = 3
_COMPOUNDING = ("de", "nl", "af", "sv", "da", "no", "is", "fi", "et", "hu")
_COMPOUNDING_SHARE = 0.2  # of the distinct words


def families(tokens: Tokens) -> list[list[str]]:
    """Groups the forms of each word. A word that several languages share goes with the commonest one."""
    share = Counter(tokens.languages)
    forms = sorted(zip(tokens.entries, tokens.languages, strict=True), key=lambda form: share[form[1]])
    words = {fold(form[0].written): form for form in forms}
    stems, found = Counter(entry.stem for entry, _ in words.values()), defaultdict(list)
    for word, (entry, language) in words.items():
        if language != "en" or stems[entry.stem] > 1:
            found[_family_key(entry, language)].append(word)
    return [sorted(family) for family in found.values() if len(family) > 1]


@for_each_form
def _family_key(entry: Entry, language: str) -> tuple[str, str]:
    word = entry.written.lower()
    if language != "en" and (stemmer := stemmer_of(language)):
        return stemmer.stemWord(word), ""
    # The English stemmer also joins "university" to "universe", which no reader wants.
    base = _ENGLISH_INFLECTION.sub("", _DOUBLED.sub(r"\1", word.replace(".", "")))
    return entry.stem, "" if is_unspaced(word) else base[len(entry.stem) :]


def irregular_forms(tokens: Tokens) -> dict[str, list[str]]:
    """For each dictionary word, the forms that no ending leads to: "bought" for "buy".

    They are kept apart from the families, which would otherwise join "find" to "founded".
    """
    found = defaultdict(set)
    for language in set(tokens.main_languages).intersection(_WITH_DICTIONARY):
        words = {
            e.written for e, code in zip(tokens.entries, tokens.languages, strict=True) if code == language
        }
        for form, lemma in _lemmas(words, language):
            if _is_irregular(form.lower(), lemma.lower(), language):
                found[fold(lemma)].add(fold(form))
    return {lemma: sorted(found[lemma]) for lemma in sorted(found)}


def _lemmas(words: set[str], language: str) -> Iterator[tuple[str, str]]:
    """Pairs of a form and its lemma. English has few forms, so those that no text uses are listed too."""
    from simplemma.strategies.dictionaries import DEFAULT_DICTIONARY_FACTORY

    dictionary = DEFAULT_DICTIONARY_FACTORY.get_dictionary(language)
    if language != "en":
        lemmas = {word: dictionary.get(word) or dictionary.get(word.lower()) for word in words}
        # Search ignores case, and whoever types "Macht" does not want "machen".
        own = {word.lower() for word, lemma in lemmas.items() if word == lemma}
        return ((word, lemma) for word, lemma in lemmas.items() if lemma and word.lower() not in own)
    used = {dictionary.get(word.lower()) for word in words}
    return ((form, lemma) for form, lemma in dictionary.items() if lemma in used and form.islower())


def _is_irregular(form: str, lemma: str, language: str) -> bool:
    # The dictionaries also spell out abbreviations, which are much shorter than their lemma.
    if form == lemma or len(form) < max(_SHORT_WORD, len(lemma) - 2) or not (form + lemma).isalpha():
        return False
    if language == "en" and _ENGLISH_REGULAR.fullmatch(f"{lemma} {form}"):
        return False
    first, second = (_family_key(read_token(word, language), language) for word in (form, lemma))
    return first != second


def negation_grammar(tokens: Tokens) -> dict[str, list[str]]:
    """The words by which the page finds a negation in a query. Each negator is a regular expression."""
    grammars = [GRAMMARS[code] for code in tokens.main_languages if code in GRAMMARS]
    return {
        "negators": [word for each in grammars for word in each.negators.split()]
        + [CONTRACTED_NOT.pattern] * ("en" in tokens.main_languages),
        "between": [word for each in grammars for word in each.between.split()],
        "trailing": [word for each in grammars for word in each.trailing.split()],
        "ofNouns": [word for each in grammars for word in each.of_nouns.split()],
    }


def ending_swaps(known: Iterable[list[str]], languages: set[str]) -> list[tuple[str, str]]:
    """Pairs of endings that turn a typed form into a known one, such as "batteries" into "battery"."""
    usual = (endings for code, sets in _USUAL_ENDINGS.items() if code in languages for endings in sets)
    swaps = [(a.strip("-"), b.strip("-")) for endings in usual for a, b in permutations(endings.split(), 2)]
    seen = Counter(
        _endings(*pair)
        for family in known
        if len(family) <= _LARGEST_FAMILY
        for pair in permutations(family, 2)
    )
    swaps += [
        swap
        for swap, times in seen.most_common(_MOST_SWAPS)
        if times >= _FEWEST_FAMILIES and max(map(len, swap)) <= _LONGEST_ENDING
        # "Cared" and "care" are no reason to try "bear" for "beard".
        if ("e" + swap[0], "e" + swap[1]) not in swaps
    ]
    return list(dict.fromkeys(swaps))


def _endings(word: str, other: str) -> tuple[str, str]:
    shared = len(commonprefix([word, other]))  # noqa: RUF071
    return word[shared:], other[shared:]


def small_words(tokens: Tokens) -> set[str]:
    """The stop words that a search does not insist on.

    Outside English only short ones count, since those lists also hold nouns such as Jahr.
    """
    small = {
        main_word(entry)
        for entry, language in zip(tokens.entries, tokens.languages, strict=True)
        if entry.role <= Role.LINK and not (entry.is_number or is_unspaced(entry.written))
        if language == "en" or len(entry.written) <= _SHORT_WORD
    }
    # "US" and "Go" may be names.
    return small - {entry.written.lower() for entry in tokens.entries if entry.role > Role.LINK} - {""}


def has_compounds(tokens: Tokens) -> bool:
    """Whether many words are in a language that writes "Bundesregierung" as one."""
    return sum(code in _COMPOUNDING for code in tokens.languages) > _COMPOUNDING_SHARE * len(tokens.languages)
