"""Tells a password or a key from a word, a name or a piece of code."""

import re

from generator.sources.redaction.personal_data import YEAR

SHORTEST_KEY = 16
PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY.*?(?:-----END [A-Z ]{0,50}-----|\Z)", re.DOTALL)

_ISSUED = re.compile(
    r"(?<![A-Za-z0-9])(?:(?:[spr]k[-_]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|hf_|npm_|whsec_|shpat_)"
    r"(?=[\w-]{0,60}(?:[\dA-Z]|[a-z]{20}))[\w-]{12}|(?:AKIA|ASIA)[A-Z\d]{16}|AIza[\w-]{20}|eyJ[\w-]{13})"
    r"|[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}"  # a UUID
    r"|^(?=.*\d)(?=.*[A-Z])(?:[A-Z\d]{4,5}-){3,}[A-Z\d]{4,5}$"  # a licence key
)
_UNLIKE_WORDS = re.compile(r"\d|[A-Za-z]{16}")
_HEX = re.compile(r"(?=.*\d)(?=.*[a-f])[\da-f]+", re.IGNORECASE)
_SEGMENT = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
# Words make long segments, as in "glTexImage2DMultisample". Chance makes them 1.7 characters long.
_RANDOM_SEGMENT, _LONG_RANDOM_SEGMENT = 2.6, 3.5
_LONG_KEY, _KEY_PIECE = 32, 8
_DIGIT_GROUPS = 3
_LONGEST_PART_NUMBER = 19

# Each is where a match of LABELLED starts.
LABELS = (
    "pass",
    "pw",
    "kennwort",
    "secret",
    "token",
    "key",
    "bearer",
    "pin",
    "cvv",
    "cvc",
    "contraseña",
    "Contraseña",
    "密码",
    "パスワード",
    "暗証番号",
)
LABELLED = re.compile(
    r"""(?: (?P<password> pass(?:word|wd|wort|phrase|code) | pwd? | (?<=mot\ de\ )passe
                        | kennwort | contraseña | 密码 | パスワード | 暗証番号 )
          | (?<![a-z])(?: (?P<code> pin(?:\ code|\ number)? | cvv | cvc ) | pass | secret | token | bearer )
          | (?<=api)key | (?<=[ _-])key )
        (?![a-z]) ["'*]{0,2} (?:\ (?:for|to|of|on)(?:\ [\w.@'-]{1,40}){1,4}?(?=:|\ is\ |\ was\ ))?
        (?: (?P<sign> [ \t]{0,9} (?:=>?|[:：]|は) \*{0,2} \s{0,9} )
          | (?P<verb> \ (?:is|was|ist|est)(?:\ now|\ still)?:?\ ) | [ \t]{1,9} )
        (?P<quote> ["'`“‘「] )?
        (?P<value> (?(quote) [^\n"'`”’」]{1,200}(?=["'`”’」])
                  | (?: (?(sign) (?-i:[a-z]+(?:\ [a-z]+){1,4}) (?=\.?(?:\n|$)|\.\ ) | (?!) )   # a passphrase
                      | (?:[!-~]|[^\W\u3000-\uffff]){1,200} ) ) )""",
    re.IGNORECASE | re.VERBOSE,
)
_SHORTEST_VALUE, _SHORTEST_CODE = 6, 3
_NO_WORD = re.compile(r"[A-Za-z].*\d|\d.*[A-Za-z]{3}|[a-z][A-Z].*[a-z][A-Z]|\w[!@#$%^&*]+\w")
# What is said of passwords, as in "The password is required."
_DESCRIPTION = re.compile(
    r".*(?:ed|ing|ble|ive|al|ent|ant|ry|ly|less)|(?:in)?(?:correct|valid|secure)"
    r"|wrong|weak|strong|long|short|empty|blank|safe|set|lost|known|stolen|forgotten|reset|hidden|enough|dead"
)


def is_key(run: str) -> bool:
    """Of a run of letters, digits and `_-+/=`."""
    if not _UNLIKE_WORDS.search(run):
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


def is_secret_value(found: re.Match[str]) -> bool:
    """Of a match of LABELLED. The weaker the label, the less like a word its value must be."""
    value = found["value"].rstrip(".,;:!?)")
    if value.isdigit():
        is_stated = found["code"] or (
            found["password"] and (found["sign"] or found["verb"] or not YEAR.match(value))
        )
        return bool(is_stated) and len(value) >= _SHORTEST_CODE
    if found["password"] and (found["sign"] or (found["verb"] and found["quote"])):
        return True
    if found["password"] and found["verb"]:
        ends_clause = value != found["value"] or found.string[found.end() : found.end() + 1] in "\n"
        is_word = value.replace("-", "").isalpha() and value.islower() and value.count("-") < 2
        return not is_word or (ends_clause and not _DESCRIPTION.fullmatch(value))
    is_stated = found["password"] or found["sign"] or found["verb"] or len(value) >= SHORTEST_KEY
    return bool(is_stated and len(value) >= _SHORTEST_VALUE and _NO_WORD.search(value))
