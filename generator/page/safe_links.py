"""Which addresses a page may link to."""

from urllib.parse import urlsplit


def safe_link(url: str) -> str:
    """The address if it is on the web or relative to the page, and else nothing."""
    url = url.strip()
    try:
        scheme = urlsplit(url).scheme
    except ValueError:
        return ""
    return url if scheme in ("http", "https", "") else ""
