"""Turns what was read from a folder's files into documents. A title or link may depend on the other files."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from pathlib import PurePosixPath
from posixpath import dirname
from typing import Any

from generator.documents import REPEATED, Document, Heading
from generator.sources.file_links import FileLinks, FileNames
from generator.sources.formats.dates import iso_date
from generator.sources.formats.markup.front_matter import shown_properties
from generator.sources.formats.outlines import letters, outline_of
from generator.sources.formats.values import facet_values, folded
from generator.sources.job import Job, check_count
from generator.sources.site_generators.base import Page
from generator.spec.sources import FilesSource

Found = Mapping[str, Any]
Files = list[tuple[str, dict[str, Any]]]  # by name, what was read or why nothing was

# Some programs give a file's path as its title. "/etc/hosts explained" is a real title, and does not match.
_LOCAL_PATH = re.compile(
    r"file:/|[/\\](?:home|Users)[/\\]|(?:^[A-Za-z]:\\|^\\\\|^~?/\S+/)(?:\S*$|.*\.\w{2,4}$)"
)
_WRITTEN_BY_HAND = (".md", ".markdown", ".mdx", ".qmd")
_DATE_IN_PATH = re.compile(r"(?<!\d)(?:19|20)\d\d(?:([-/_])\d\d?\1\d\d?(?![\d.]\d)|/\d\d(?=/))")
_SHARED_HEADLINE, _SHARED_TITLE = 2, 3  # These count files. Two with one title may be two versions.


def with_messages(files: Files, job: Job, *, is_folder: bool) -> Files:
    """Puts the messages of each mail file in its place, without those that are withheld.

    In a folder, a mailbox may be withheld by its name. One that the spec itself names is not.
    """
    others = [(name, found) for name, found in files if "messages" not in found]
    if len(others) == len(files):
        return others
    from generator.sources.formats.mail import mailbox_reason, thread_names

    messages, uses, seen = dict[str, dict[str, Any]](), Counter[str](), set()
    for name, found in files:
        reason = mailbox_reason(name.split("/")) if is_folder else ""
        for message in found.get("messages", ()):
            if not job.withholds(reason or message.get("withheld", "")):
                own = name if name.lower().endswith(".eml") else f"{name}#{message['key']}"
                uses[own] += 1  # Some programs give several messages one id.
                own += f" ({uses[own]})" * (uses[own] > 1)
                identity = message["key"], message.get("title"), message.get("text")
                read = {**message, "path": found["path"]}
                messages[own] = {"failure": REPEATED} if identity in seen else read
                seen.add(identity)
    check_count(len(messages), "the mail")
    readable = [message for message in messages.values() if "failure" not in message]
    for message, thread in zip(readable, thread_names(readable), strict=True):
        message["front"] = {**message["front"], "thread": thread}
    job.say(f"Mail messages: {len(readable):,}")
    return [*others, *messages.items()]


def file_documents(
    files: Mapping[str, Found], links: FileLinks, source: FilesSource, *, is_built: bool
) -> list[Document]:
    """`files` holds what was read, by each file's name in the folder."""
    uses = Counter(
        title for found in files.values() for title in {found["title"], *found.get("other_titles", ())}
    )
    names = FileNames({name: found["front"] for name, found in files.items()})
    documents, published = [], [*source.facets, *filter(None, [source.group])]
    folders = _folders(files, merges_bundles=is_built or bool(source.group))
    for name, found in files.items():
        path, front = PurePosixPath(name), found["front"]
        title, text = _title_and_text(path, found, uses)
        date = _date(path, found)
        outline = outline_of(found)
        # A link to a message could only lead to its whole mailbox.
        url = "" if "key" in found else links.link(path, Page(found["path"], front, title, date))
        is_heading = "is_headline" in found and not front.get("title")
        if source.split and is_heading and _opens_one_of_several(title, outline):
            title = path.stem
        own = {
            "folder": folders[name],
            **found.get("metadata", {}),
            **shown_properties(front),
            **front,
        }
        facets = facet_values({facet: own.get(folded(facet)) for facet in published})
        references = tuple(names.resolved(link, name, url) for link in found.get("links", ()))
        documents.append(
            Document(name, title, text, url, date=date, facets=facets, links=references, outline=outline)
        )
    return documents


def _folders(names: Collection[str], *, merges_bundles: bool) -> dict[str, str]:
    """A bundle is a folder with one page, such as `posts/owls/index.html`. That page belongs to `posts`."""
    sizes = Counter(map(dirname, names))

    def is_bundle(name: str) -> bool:
        return merges_bundles and sizes[dirname(name)] == 1 and PurePosixPath(name).stem == "index"

    return {name: dirname(dirname(name)) if is_bundle(name) else dirname(name) for name in names}


def _title_and_text(path: PurePosixPath, found: Found, uses: Counter[str]) -> tuple[str, str]:
    """A title that many files share is a template's heading, or the name of their site or journal."""
    title, text = found["title"], found["text"]
    if "key" in found:  # A message without a subject is not named after its mailbox.
        return title, text
    if found.get("is_headline") and uses[title] >= _SHARED_HEADLINE:
        title, text = "", f"{title}\n{text}"
    elif uses[title] >= _SHARED_TITLE:
        title = next((other for other in found.get("other_titles", ()) if uses[other] == 1), title)
    if path.suffix.lower() not in _WRITTEN_BY_HAND and _LOCAL_PATH.search(title):
        title = ""
    name = path.parent.name if path.stem in ("index", "_index") and path.parent.name else path.stem
    return title or (name if text.strip() else ""), text


def _opens_one_of_several(title: str, outline: Sequence[Heading]) -> bool:
    """Whether the title is only the first chapter's heading, and so no name for the whole."""
    headings = [heading for heading in outline if heading.title]
    is_first = bool(headings) and letters(headings[0].title) == letters(title)
    return is_first and any(other.level <= headings[0].level for other in headings[1:])


def _date(path: PurePosixPath, found: Found) -> str:
    """For a PDF or Word file, a date in its name is preferred to the day on which a program made it."""
    places = (*(found["front"].get(key, "") for key in ("path", "permalink", "url", "slug")), path.as_posix())
    dated = next(filter(None, map(_DATE_IN_PATH.search, places)), None)
    named, given = iso_date(dated[0].replace("_", "-")) if dated else "", found.get("date", "")
    return str(named or given if path.suffix.lower() in (".pdf", ".docx") else given or named)
