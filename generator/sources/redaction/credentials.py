"""The parts of an address that let its holder in."""

import re
from urllib.parse import unquote

_ADDRESS = re.compile(r"""://[^\s<>"]*[^\s<>".,;)]""")
_LOGIN = re.compile(r"^://[^/?#]*@")
_SESSION_IN_PATH = re.compile(r";(?:jsessionid|phpsessid|sid)=[^/?#;]*", re.IGNORECASE)
_CREDENTIAL = re.compile(
    r".*(?:token|secret|passw(?:or)?d|signature|credentials?|sess(?:ion)?id|(?:api|access|auth|private|app)key)"
    r"|x(?:amz|goog).*|auth(?:orization|code)?|pwd?|pass(?:code)?|sig|jwt|otp|hmac|bearer"
    r"|(?:rl|resource|subscription|license)key|awsaccesskeyid|googleaccessid|keypairid"
)
# These also name plain things, as in `?code=JP`; a credential is long.
_CREDENTIAL_IF_LONG = re.compile(r"(?:key|code|sid|session|ticket|sk|hash)=(?=.*\d|.*[a-z].*[A-Z]).{16}")
_WEB_TOKEN = re.compile(r"\beyJ[\w-]{8,}\.")
_NESTING = 3  # of addresses inside parameters
_VALUE_CHARACTERS = 200  # that are looked at


def without_credentials(text: str) -> str:
    """Of an address, or of a text with addresses in it."""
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
    if equals and (
        _CREDENTIAL.fullmatch(name) or _CREDENTIAL_IF_LONG.match(f"{name}={value[:_VALUE_CHARACTERS]}")
    ):
        return True
    inner = re.split(r"[?&#;]", value)[1:] if depth < _NESTING else []
    return bool(_WEB_TOKEN.search(value)) or any(_is_credential(one, depth + 1) for one in inner)
