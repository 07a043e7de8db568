"""Tells the documents of a built site from its lists, redirects and copies, whatever generator made it.

No single page shows what it is, so each is compared with the others. What most pages hold is the site's
template. What follows another page's title belongs to that page. The rest is the page's own text.
"""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from generator import limits
from generator.sources.built_sites.addresses import SITEMAP, Addresses
from generator.sources.built_sites.titles import own_titles
from generator.sources.file_links import file_key
from generator.sources.formats.decoding import kind_of
from generator.sources.formats.extraction import HTML, TYPES
from generator.sources.formats.web.error_pages import withdrawal
from generator.sources.formats.web.fragments import unescaped
from generator.sources.formats.web.page_blocks import Block
from generator.sources.site_generators import Generators
from generator.sources.site_generators.others import is_template
from generator.sources.walking import File

LIST, REDIRECT, COPY = "a list of other pages", "a redirect", "a copy of another page"
EMPTY, ATTACHMENT = "no text of its own", "an attachment, not a page of the site"

_FEWEST_PAGES = 3  # that show what a site's pages have in common
_NUMBERING = re.compile(r"^\d+(?:\.\d+)*\.?\s+(?:[-–—]\s+)?")  # as in a printed manual
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")
_LIST_ADDRESS = re.compile(
    r"(?:^|/)(?:(?:tags?|categor(?:y|ies)|authors?|series|archives?|page/?\d+)(?:/|$)"
    r"|(?:19|20)\d\d(?:/\d\d)*$)|^$"
)
_SHINGLE_WORDS = 4
_SHARED = 0.6  # of a block's shingles, for it to be taken from another page
_SAME = 0.8  # of a copy's shingles
_KEPT = 0.8  # of a page's own text, for the extractor's result to be whole
_COMPARED_COPIES = 20  # A site may have thousands of different pages under one title.
# These count characters. A teaser is a summary with its date and author, and need not quote its page.
_TEASER, _NOTICE, _INTRODUCTION, _CAPTION = 400, 500, 1000, 100
# A list has less text of its own than this. The last share holds for a post, or a long introduction.
_OWN_SHARE, _OWN_SHARE_AT_LIST_ADDRESS, _STRAY_SHARE = 0.2, 0.5, 0.05
_BYLINE_BLOCKS = 2  # that may stand above a post's date
_LENDERS = 8  # An entry names its tags too, before it quotes its page.
_PAGES_AT_HAND = 256  # whose shingles are kept


def is_built_site(folder: Path, generators: Generators, files: Sequence[File]) -> bool:
    """A generator's settings say so, or else the folder has a home page or sitemap and is mostly HTML."""
    texts = [file.path for file in files if kind_of(file.path) in TYPES]
    pages = [path for path in texts if TYPES[kind_of(path)] == HTML and path.is_file()]
    if generators.builder:
        return folder.is_dir() and bool(pages)  # A folder of attachments alone is read as it is.
    has_entrance = any((folder / name).is_file() for name in ("index.html", SITEMAP))
    # Some sites publish each page's source beside it, as `a.md` or `a.html.md`.
    keys = {file_key(path.as_posix()) for path in pages}
    others = [path for path in texts if file_key(path.with_suffix("").as_posix()) not in keys]
    if not has_entrance or len(pages) < max(len(others), _FEWEST_PAGES):
        return False
    return not any(generators.is_source(path) or is_template(path) for path in pages)


class Emphasis(NamedTuple):
    """How plainly a block presents a page by its title. A greater one is plainer."""

    is_linked: bool = False
    is_heading: bool = False
    length: int = 0


Mention = tuple[str, Emphasis]  # The page's name is empty if it was not read.


@dataclass
class _Content:
    """What one page holds beside the template."""

    own: list[str] = field(default_factory=list)  # the blocks that have text of its own
    listed_length: int = 0  # of links within the site, and of what it takes from other pages
    teasers: set[str] = field(default_factory=set)  # the blocks that belong to other pages
    entries: set[str] = field(default_factory=set)  # the pages that it links to by their titles
    date: str = ""
    is_dated_text: bool = False  # It has a date and then text, before it presents any other page.

    @property
    def own_length(self) -> int:
        return sum(map(len, self.own))


class BuiltSite:
    """`files` holds what `read_blocks` gave for each file, by its name in the folder."""

    def __init__(self, files: Mapping[str, Mapping[str, Any]], folder: Path) -> None:
        # The pages that are no documents, each with the reason.
        self.others = {name: page["failure"] for name, page in files.items() if "failure" in page}
        self._pages = {name: page for name, page in files.items() if name not in self.others}
        self._blocks = {name: [Block(*one) for one in page["blocks"]] for name, page in self._pages.items()}
        for name, blocks in self._blocks.items():
            if self._pages[name]["redirects"] and sum(len(one.text) for one in blocks) < _NOTICE:
                self.others[name] = REDIRECT
                del self._pages[name]
        self.addresses = Addresses(self._pages, folder)
        self._titles = own_titles(self._pages, self._blocks, self.addresses)
        self._by_title = defaultdict(list)
        for name, title in self._titles.items():
            self._by_title[_plain(title)].append(name)
        self._template = self._common(lambda name: (block.text for block in self._blocks[name]))
        self._scraps = self._common(lambda name: self._pages[name]["scraps"])
        self._styles = self._common(lambda name: self._pages[name]["styles"])
        self._mentions = {name: self._mentions_in(name) for name in self._pages}
        self._emphases = {name: dict(sorted(filter(None, found))) for name, found in self._mentions.items()}
        self._shingles = lru_cache(_PAGES_AT_HAND)(
            lambda name: _shingles(one.text for one in self._blocks[name])
        )
        self._contents = {name: self._content(name) for name in self._pages}
        self.others |= {name: reason for name in self._pages if (reason := self._why_no_document(name))}
        self.others |= dict.fromkeys(self._copies(folder), COPY)
        self._uses = Counter(
            value
            for name in self._pages
            for value in {(key, one) for key, kind in self._metadata(name) for one in kind}
        )

    def completed(self, name: str, found: dict[str, Any]) -> dict[str, Any]:
        """Adds to what was read from a document's page all that only the whole site can show."""
        content, metadata = self._contents[name], {}
        # What nearly every page carries, the lists too, is the site's own keywords or its cloud of tags.
        most = max(_SAME * len(self._pages), _FEWEST_PAGES)
        for key, values in reversed(list(self._metadata(name))):
            if own := [value for value in values if key == "authors" or self._uses[key, value] <= most]:
                metadata[key] = own
        foreign = self._template.union(
            self._scraps, content.teasers, [self._titles[name]], *metadata.values()
        )
        foreign -= set(content.own)
        lines = found["text"].split("\n")
        lines = [line for line in lines if " ".join(line.split()).removeprefix("- ") not in foreign]
        # The extractor rewrites signs and entities, so a teaser is also known by its words alone.
        teasers = {_plain(unescaped(text)) for text in content.teasers & foreign if len(text) > _CAPTION}
        lines = [line for line in lines if not (teasers and _plain(line) in teasers)]
        # From a short page, the extractor takes whatever else it finds. From a manual it may take only the
        # paragraphs. What it leaves out of a post is rather its readers' comments.
        fewest = 1 if self._is_post(name) else _KEPT * content.own_length
        is_extracted = content.own_length >= _NOTICE and sum(map(len, lines)) >= fewest
        return found | {
            "title": self._titles[name],
            "text": "\n".join(lines if is_extracted else content.own),
            "date": found.get("date") or content.date,
            "metadata": metadata,
        }

    def _metadata(self, name: str) -> Iterator[tuple[str, list[str]]]:
        """What each kind of markup gives as the page's tags and the like, the surest first."""
        for key, kinds in self._pages[name]["metadata"].items():
            yield from ((key, values) for values in kinds)
        for key, links in self._pages[name]["term_links"].items():
            inner = (text for link, text in links if self.addresses.target(name, link) is not None)
            yield key, list(filter(None, inner))

    def _common(self, parts_of: Callable[[str], Iterable[str]]) -> set[str]:
        """What most pages hold. Lists repeat their posts, and copies their originals, so neither counts."""
        names = (min(names, key=len) for names in self._by_title.values())
        voters = [name for name in names if not _is_list_address(name)]
        uses = Counter(part for name in voters for part in set(parts_of(name)))
        return {part for part, count in uses.items() if count > max(len(voters) / 2, _FEWEST_PAGES)}

    def _mentions_in(self, name: str) -> list[Mention | None]:
        """For each block, the page whose title it is, if any."""
        blocks, own = self._blocks[name], _plain(self._titles[name])
        targets = [[(self.addresses.target(name, link), text) for link, text in one.links] for one in blocks]
        linked = {_plain(self._titles[page]): page for links in targets for page, _ in links if page}

        def mention(block: Block, links: list[tuple[str | None, str]]) -> Mention | None:
            text = _plain(block.text) if links or len(block.text) < _TEASER else ""
            for page, words in ((page, _plain(words)) for page, words in links if page not in (None, name)):
                is_title = page and words == _plain(self._titles[page]) and 2 * len(words) > len(text)
                if is_title or (block.is_heading and words == text != own):
                    return page or "", Emphasis(True, block.is_heading, len(text))
            if not (text and block.is_heading) or text == own:
                return (name, Emphasis()) if text and text == own else None
            unlinked = self._by_title.get(text) or self._by_title.get(_NUMBERING.sub("", text), [""])
            # A post's own subheading may read like one of the site's tags.
            is_tag = file_key(unlinked[0]) and _is_list_address(unlinked[0])
            page = linked.get(text) or ("" if is_tag else unlinked[0])
            return (page, Emphasis(text in linked, True, len(text))) if page else None

        mentions = list(map(mention, blocks, targets))
        for place, found in enumerate(mentions):
            leads_to_list = found and found[0] != name and _is_list_address(found[0])
            if leads_to_list and blocks[place].text in self._template:
                mentions[place] = None  # The template's way back to the home page presents nothing.
        return mentions

    def _content(self, name: str) -> _Content:
        """Reads from the top. `teaser` counts the letters that may still belong to the last entry."""
        content, teaser, is_opening, has_title = _Content(), 0, True, False
        lenders: list[str] = []  # the pages that were lately presented or quoted, the latest first
        for block, mention in zip(self._blocks[name], self._mentions[name], strict=True):
            page, emphasis = mention or (None, Emphasis())
            if is_opening and not content.date and (page in (None, name) or _is_list_address(page or "")):
                # Further down, a bare date is a part of the text.
                content.date = block.date or (block.day if len(content.own) <= _BYLINE_BLOCKS else "")
            is_template = block.text in self._template
            if page == name:
                if not has_title:  # What stands above the title is a menu.
                    lenders, teaser, has_title, is_opening = [], 0, True, True
            elif page is not None and self._is_entry(name, page, emphasis):
                lenders = [page, *lenders[:_LENDERS]] if page else lenders
                if emphasis.is_linked and not is_template:
                    content.listed_length += len(block.text)
                    content.teasers.add(block.text)
                    content.entries.add(page)
                    if block.is_heading:
                        # An excluded page cannot be compared, and a list may hold the whole of it.
                        teaser = _TEASER if page or content.own else limits.DOCUMENT_CHARACTERS
                    is_opening &= _is_list_address(page) and not block.is_heading
            elif block.text and not is_template:
                inner = (text for link, text in block.links if self.addresses.target(name, link) is not None)
                linked = sum(map(_letters, inner))
                length = max(_letters(block.text) - linked, 0)
                lender = self._lender(block, lenders)
                if lender or length <= teaser or length < linked:
                    lenders.sort(key=lender.__ne__)
                    content.listed_length += len(block.text)
                    content.teasers.update([block.text] if 0 < length <= teaser else [])
                else:
                    content.own.append(block.text)
                    content.is_dated_text |= is_opening and bool(content.date) and not block.date
                teaser = max(teaser - length, 0)
        return content

    def _is_entry(self, name: str, page: str, emphasis: Emphasis) -> bool:
        """A post names its tag too, but less plainly than the tag's list names the post."""
        return self._emphases.get(page, {}).get(name, Emphasis()) <= emphasis or not page

    def _lender(self, block: Block, pages: Sequence[str]) -> str:
        """The one of these pages that the block quotes. One that is too short to tell goes with the first."""
        shingles = _shingles([block.text]) if pages else set()
        quoted = (page for page in pages if len(shingles & self._shingles(page)) >= _SHARED * len(shingles))
        return next(quoted, "")

    def _is_post(self, name: str) -> bool:
        """Some themes call every page an article, so that does not count at a list's address."""
        content = self._contents[name]
        is_article = self._pages[name]["is_article"] and not _is_list_address(name)
        return content.is_dated_text or (is_article and bool(content.own))

    def _is_list(self, name: str) -> bool:
        content, key = self._contents[name], file_key(name)
        own = content.own_length
        share = own / (own + content.listed_length) if content.listed_length else 1
        if self._is_post(name) or own >= _INTRODUCTION:
            return share < _STRAY_SHARE
        if key and _is_list_address(name):
            return bool(content.entries) or share < _OWN_SHARE_AT_LIST_ADDRESS
        below = [page for page in content.entries if page.lower().startswith(f"{key}/".lstrip("/"))]
        return share < _OWN_SHARE or len(below) >= _FEWEST_PAGES

    def _why_no_document(self, name: str) -> str:
        page, content = self._pages[name], self._contents[name]
        if self._is_list(name):
            return LIST
        if not content.own or (
            page["has_form"] and content.own_length < _CAPTION and not self._is_post(name)
        ):
            return EMPTY
        is_foreign = self._styles and self._styles.isdisjoint(page["styles"])
        lacks_title = not self._titles[name] and 2 * len(self._by_title.get("", ())) < len(self._pages)
        if (is_foreign and self.addresses.sitemap_omits(name)) or lacks_title:
            return ATTACHMENT
        return withdrawal({"title": self._titles[name], "text": "\n".join(content.own)}, "")

    def _copies(self, folder: Path) -> Iterator[str]:
        """Of the pages with one title and one text, the original is the one that the site leads to.

        A post that the site lists under another date is no copy, though it repeats an earlier one.
        """
        inbound = Counter(
            page for pages in self._emphases.values() for page, how in pages.items() if how.is_linked
        )

        def rank(name: str) -> tuple[bool, bool, bool, int, int, str]:
            stated = {self.addresses.target(name, link) for link in self._pages[name]["addresses"]} or {name}
            return (
                (folder / name).is_symlink(),
                name not in stated,
                self.addresses.sitemap_omits(name),
                -inbound[name],
                len(file_key(name)),
                name,
            )

        for names in (names for names in self._by_title.values() if len(names) > 1):
            originals: deque[tuple[str, set[int]]] = deque(maxlen=_COMPARED_COPIES)
            for name in sorted((one for one in names if one not in self.others), key=rank):
                date, own = self._contents[name].date, _shingles(self._contents[name].own)
                rivals = (text for day, text in originals if day == date or not inbound[name])
                if own and any(len(own & one) >= _SAME * len(own | one) for one in rivals):
                    yield name
                else:
                    originals.append((date, own))


def _is_list_address(name: str) -> bool:
    """True for the home page, and for the addresses that sites commonly give to their lists."""
    return bool(_LIST_ADDRESS.search(file_key(name)))


def _letters(text: str) -> int:
    """Numbers and signs do not count, since a list has them beside its links."""
    return sum(map(str.isalpha, text))


def _plain(title: str) -> str:
    """Is the same for a title wherever it stands, whatever a theme does to its case and quotes."""
    return " ".join(re.findall(r"[\w.]+|\s[-–—]\s", title.casefold()))


def _shingles(texts: Iterable[str]) -> set[int]:
    """Every run of a few words. A summary is cut short and joins paragraphs, but keeps most of these."""
    words = _WORD.findall(" ".join(texts))
    return set(map(hash, zip(*(words[start:] for start in range(_SHINGLE_WORDS)), strict=False)))
