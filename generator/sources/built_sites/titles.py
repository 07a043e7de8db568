"""The titles of a built site's pages, without the site's name."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from generator.sources.built_sites.addresses import Addresses
from generator.sources.file_links import file_key
from generator.sources.formats.web.page_blocks import Block

_SEPARATOR = re.compile(r"\s+[^\w\s&+]{1,2}\s+|\s*[|｜]\s*|:\s+")
_NAMED_SHARE, _FEWEST_USES = 1 / 3, 3  # A site in several languages has a name in each.


def own_titles(
    pages: Mapping[str, Mapping[str, Any]], blocks: Mapping[str, list[Block]], addresses: Addresses
) -> dict[str, str]:
    """The site's name starts or ends many titles, or is the home page's title and that of others too."""
    uses = Counter(
        end for page in pages.values() for end in {page["title"], *dict(_ends(page["full_title"]))}
    )
    names = {end for end, count in uses.items() if count >= max(_NAMED_SHARE * len(pages), _FEWEST_USES)}
    names |= {page["title"] for name, page in pages.items() if not file_key(name) and uses[page["title"]] > 1}
    headings = {name: [one for one in blocks[name] if one.is_heading] for name in pages}
    shown = Counter(text for found in headings.values() for text in {one.text for one in found})
    titles = {}
    for name, page in pages.items():
        title, texts = page["title"], {one.text for one in headings[name]}
        if title in names or not title:
            own = (one for one in headings[name] if one.text != title and shown[one.text] <= len(pages) / 2)
            # In a list, the first heading leads to another page.
            if (first := next(own, None)) and all(
                addresses.target(name, link) in (name, None) for link, _ in first.links
            ):
                title = first.text
        elif title not in texts:
            cuts = [rest for end, rest in _ends(title) if end in names and rest]
            # The title for link previews may be cut short.
            cuts += [
                rest for _, rest in _ends(page["full_title"]) if rest in texts and rest.startswith(title)
            ]
            title = next((cut for cut in cuts if cut in texts), min(cuts, key=len, default=title))
        titles[name] = title
    return titles


def _ends(title: str) -> Iterator[tuple[str, str]]:
    """Each start or end of the title, with the rest."""
    for cut in _SEPARATOR.finditer(title):
        yield title[cut.end() :], title[: cut.start()]
        yield title[: cut.start()], title[cut.end() :]
