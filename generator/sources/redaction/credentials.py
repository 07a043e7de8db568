"""Takes logins, tokens and signatures out of web addresses."""

import re
from urllib.parse import unquote

from generator.sources.redaction.keys import SHORTEST_KEY, reads_as_words

_ADDRESS = re.compile(r"""://[^\s<>"]*[^\s<>".,;)]""")
_LOGIN = re.compile(r"^://[^/?#]*@")
_SESSION_IN_PATH = re.compile(r";(?:jsessionid|phpsessid|sid)=[^/?#;]*", re.IGNORECASE)
_CREDENTIAL = re.compile(
    r".*(?:token|secret|passw(?:or)?d|signature|credentials?|sess(?:ion)?id|(?:api|access|auth|private|app)key)"
    r"|x(?:amz|goog).*|auth(?:orization|code)?|pwd?|pass(?:code)?|sig|jwt|otp|hmac|bearer"
    r"|(?:rl|resource|subscription|license)key|awsaccesskeyid|googleaccessid|keypairid"
)
# A ticker, a small number or a switch is no credential under any name that is not a password's.
_NAMES_THE_PAGE = re.compile(
    r"pagetoken=.*|token=[A-Z]{2,5}[-/][A-Z]{3,4}"
    r"|(?:.*token|sig|signature|auth)=(?:[A-Z]{2,5}|\d{1,3}|true|false)"
)
# These often name the page, as in `?code=CS101-Introduction`, so their value must also look like a key.
_AMBIGUOUS = ("key", "code", "sid", "session", "ticket", "sk", "hash")
_WEB_TOKEN = re.compile(r"\beyJ[\w-]{8,}\.")
_NESTING = 3  # of addresses inside parameters
_VALUE_CHARACTERS = 200  # that are looked at


def without_credentials(text: str) -> str:
    """Cleans an address, or every address in a text."""
    return _ADDRESS.sub(lambda address: _cleaned(address[0]), text) if "://" in text else text


def _cleaned(address: str) -> str:
    address = _SESSION_IN_PATH.sub("", _LOGIN.sub("://", address))
    if "=" not in address:
        return address
    rest, _, fragment = address.partition("#")
    route, _, route_query = fragment.partition("?")
    path, _, query = rest.partition("?")
    kept = [_kept(part) for part in (query, route, route_query)]
    if kept == [query, route, route_query]:
        return address
    return path + "".join(mark + part for mark, part in zip("?#?", kept, strict=True) if part)


def _kept(parameters: str) -> str:
    return "&".join(pair for pair in parameters.split("&") if not _is_credential(pair))


def _is_credential(pair: str, depth: int = 1) -> bool:
    name, equals, value = unquote(pair).removeprefix("amp;").partition("=")
    name = re.sub(r"[\W_]", "", name.lower())
    if equals and _CREDENTIAL.fullmatch(name) and not _NAMES_THE_PAGE.fullmatch(f"{name}={value}"):
        return True
    if name in _AMBIGUOUS and _is_like_a_key(value[:_VALUE_CHARACTERS]):
        return True
    inner = re.split(r"[?&#;]", value)[1:] if depth < _NESTING else []
    return bool(_WEB_TOKEN.search(value)) or any(_is_credential(one, depth + 1) for one in inner)


def _is_like_a_key(value: str) -> bool:
    return (
        len(value) >= SHORTEST_KEY
        and bool(re.search(r"\d|[a-z].*[A-Z]", value))
        and not reads_as_words(value)
    )
