"""Decides which web addresses may be published, and which lead to the same page."""

import re
from urllib.parse import quote, unquote, urljoin, urlsplit

_TRACKING = re.compile(r"(utm_\w+|fbclid|gclid|msclkid|yclid|igshid|mc_[ce]id)=")
_DOI = re.compile(r"(?:doi:?\s*|(?:https?://)?(?:dx\.|www\.)?doi\.org/)?(10\.\d{4,9}/\S+)", re.IGNORECASE)


def web_link(text: str, base: str = "") -> str:
    """Returns an http(s) address without its login, or else nothing: a local path is never a link."""
    try:
        parts = urlsplit(urljoin(base, text.strip()) if base and text.strip() else text.strip())
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            return ""
    except ValueError:
        return ""
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()


def typed_link(text: str, base: str = "") -> str:
    """Like `web_link`, but also takes what people type: a DOI, or an address that starts at `www.`."""
    if (doi := _DOI.fullmatch(text)) and "://" not in text:
        return "https://doi.org/" + quote(doi[1], safe="/():;%+")
    return web_link(f"https://{text}" if text.lower().startswith("www.") else text, base)


def doi_in(link: str) -> str:
    """The DOI that a link names, in lower case, or else an empty string."""
    return unquote(doi[1]).lower() if (doi := _DOI.fullmatch(link)) else ""


def host_of(url: str) -> str:
    """The host, with any unusual port, since another port is another server."""
    parts = urlsplit(url)
    usual = parts.port in (None, {"http": 80, "https": 443}.get(parts.scheme))
    return parts.hostname or "" if usual else f"{parts.hostname}:{parts.port}"


def page_key(url: str) -> str:
    """A key that all addresses of a page share, whatever their scheme, `www.`, last slash or tracking."""
    if doi := doi_in(url):
        return doi
    parts = urlsplit(url)
    path = re.sub(r"/(index\.html?)?$", "", unquote(parts.path, errors="backslashreplace"))
    query = "&".join(sorted(pair for pair in parts.query.split("&") if pair and not _TRACKING.match(pair)))
    return f"{host_of(url).removeprefix('www.')}{path}?{query}#{parts.fragment}"


def api_endpoint(address: str, path: str) -> str:
    """Ends an API's address in `path`, unless it does already. A query such as `?api-version=` stays last."""
    parts = urlsplit(web_link(address))
    return parts._replace(path=parts.path.rstrip("/").removesuffix(path) + path, fragment="").geturl()
