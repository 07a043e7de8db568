"""Values that a label such as "password" gives away."""

import re

from generator.sources.redaction.keys import SHORTEST_KEY
from generator.sources.redaction.long_numbers import YEAR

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
