"""Tells a page that its owner has closed from a host that turns crawlers away. Both answer 403."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from urllib.parse import urljoin

from generator.sources.net.fetch_errors import FetchError, ForbiddenError
from generator.sources.web_links import host_of


def forbidden_by_owner(
    errors: Mapping[str, FetchError], good: Iterable[str], is_served: Callable[[str], bool]
) -> list[str]:
    """The forbidden pages whose host, asked afterwards, still serves one of the `good` ones."""
    forbidden = defaultdict(list)
    for url, error in errors.items():
        if isinstance(error, ForbiddenError):
            forbidden[host_of(url)].append(url)
    # Where only one page of a host is known, its home page stands in.
    controls = {host: urljoin(urls[0], "/") for host, urls in forbidden.items() if len(urls) == 1}
    controls |= {host: url for url in good if url not in errors and (host := host_of(url)) in forbidden}
    return [url for host, control in controls.items() if is_served(control) for url in forbidden[host]]
