"""Tells a key from a long word or a product's name, by its shape alone."""

import re

SHORTEST_KEY = 16
PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY.*?(?:-----END [A-Z ]{0,50}-----|\Z)", re.DOTALL)

_ISSUED = re.compile(
    r"(?<![A-Za-z0-9])(?:(?:[spr]k[-_]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|hf_|npm_|whsec_|shpat_)"
    r"(?=[\w-]{0,60}(?:[\dA-Z]|[a-z]{20}))[\w-]{12}|(?:AKIA|ASIA)[A-Z\d]{16}|AIza[\w-]{20}|eyJ[\w-]{13})"
    r"|[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}"  # a UUID
    r"|^(?=.*\d)(?=.*[A-Z])(?:[A-Z\d]{4,5}-){3,}[A-Z\d]{4,5}$"  # a licence key
)
_UNLIKE_WORDS = re.compile(r"\d|[A-Za-z]{16}")
_FRACTION = re.compile(r"\d+[eE][+-]\d+")  # what follows the point in 0.1234567890123456E+05
_HEX = re.compile(r"(?=.*\d)(?=.*[a-f])[\da-f]+", re.IGNORECASE)
_SEGMENT = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
# Words make long segments, as in "glTexImage2DMultisample". Chance makes them 1.7 characters long.
_RANDOM_SEGMENT, _LONG_RANDOM_SEGMENT = 2.6, 3.5
_LONG_KEY, _KEY_PIECE = 32, 8
_DIGIT_GROUPS = 3
_LONGEST_PART_NUMBER = 19
# A word, a short number, or a short name such as "3D", "CS101" or "HbA1c".
_ORDINARY_PIECE = re.compile(
    r"[A-Za-z]?[a-z]{0,20}|[A-Z]{1,10}|[a-z]*(?:[A-Z][a-z]{2,})+"
    r"|\d{1,4}[A-Za-z]{0,2}|[A-Z][A-Za-z]{0,3}\d{1,4}[a-z]?"
)


def reads_as_words(value: str) -> bool:
    """True for "COVID-19" and "CS101-Introduction", and false for "hunter2" and "AB12-CD34-EF56"."""
    pieces = re.split(r"[-_/+. ]", value)
    has_word = len(pieces) <= 2 or bool(re.search("[a-z]{3}", value))
    return has_word and all(map(_ORDINARY_PIECE.fullmatch, pieces))


def is_key(run: str) -> bool:
    """Whether a run of letters, digits and `_-+/=` is a key, by its issuer's prefix or its randomness."""
    if not _UNLIKE_WORDS.search(run) or _FRACTION.fullmatch(run):
        return False
    if _ISSUED.search(run):
        return True
    pieces = re.findall(r"[A-Za-z\d]+", run)
    if any(len(piece) >= SHORTEST_KEY and _is_random(piece) for piece in pieces):
        return True
    is_mixed = all(re.search(kind, run) for kind in ("[a-z]", "[A-Z]", r"\d"))
    is_long = len(run) >= max(_LONG_KEY, _KEY_PIECE * len(pieces))
    return is_mixed and is_long and _segment_length(run) < _LONG_RANDOM_SEGMENT


def _is_random(piece: str) -> bool:
    if _HEX.fullmatch(piece):
        return True
    if piece.isupper() and len(piece) <= _LONGEST_PART_NUMBER:
        return False
    return len(re.findall(r"\d+", piece)) >= _DIGIT_GROUPS or _segment_length(piece) < _RANDOM_SEGMENT


def _segment_length(text: str) -> float:
    segments = _SEGMENT.findall(text)
    return sum(map(len, segments)) / len(segments)
