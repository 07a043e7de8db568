"""What tells an e-mail address from `git@host.org:path`, `image@2x.png` or `package@1.2.3`."""

import re
from collections.abc import Iterator

# Of the scripts that put spaces between words. In the others an address touches the words around it.
_LETTER = "A-Za-zÀ-ÖØ-öø-\u052f\u1e00-\u1eff"
_NAME_CHARACTERS = 200
# Matched backwards from the sign. Papers write `{ann, bo}@example.org`.
_REVERSED_NAME = re.compile(rf"\}}[^{{}}@\n]++\{{|[{_LETTER}0-9_.%+'-]*[{_LETTER}0-9_]")
_HOST = re.compile(
    rf"""(?! v?\d+\.\d | \d+x\. )  # a version, or an image's scale
         (?:[{_LETTER}0-9-]{{1,63}}+\.){{1,8}} (?P<ending>[{_LETTER}]{{2,24}}+)
         (?! [0-9_] | \.[{_LETTER}0-9] | :[A-Za-z0-9~/] )""",
    re.VERBOSE,
)
_FILE_ENDING = re.compile(
    r"png|jpe?g|gif|svg|webp|avif|ico|[cm]?js|ts|css|json|html?|txt|pdf|t?gz|service|socket|timer|target",
    re.IGNORECASE,
)


def mail_addresses(text: str) -> Iterator[tuple[int, int]]:
    """Where each starts and ends. `@ann@example.org` is a public handle."""
    sign = 0
    while (sign := text.find("@", sign + 1)) > 0:
        host = _HOST.match(text, sign + 1)
        if host and not _FILE_ENDING.fullmatch(host["ending"]):
            before = text[max(sign - _NAME_CHARACTERS, 0) : sign][::-1]
            if (name := _REVERSED_NAME.match(before)) and not _is_handle(before[name.end() :]):
                yield sign - name.end(), host.end()


def _is_handle(before: str) -> bool:
    return before.startswith("@") and not before[1:2].isalnum()


def without_mail_addresses(text: str) -> str:
    """Nor the brackets around them."""
    pieces, position = [], 0
    for start, end in mail_addresses(text):
        bracket = text[start - 1 : start] + text[end : end + 1] in ("<>", "()")
        pieces.append(text[position : start - bracket])
        position = end + bracket
    return "".join([*pieces, text[position:]])
