"""How large a page may be, for static hosts to accept it."""

NETLIFY_BYTES, CLOUDFLARE_BYTES = 10**7, 25 * 2**20  # the largest files that these hosts take
_MOST_FOR_NETLIFY = 20_000  # documents


def published_bytes(documents: int) -> int:
    """The size that a map's page aims to stay under."""
    return NETLIFY_BYTES if documents <= _MOST_FOR_NETLIFY else CLOUDFLARE_BYTES
