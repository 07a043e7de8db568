"""Chooses the reader for a file or a fetched page, which gives its title, text and date."""

import re
from typing import Any

from generator import limits
from generator.sources.formats.decoding import UnreadableError, decode, decode_plain, too_long
from generator.sources.formats.web.error_pages import obstacle, withdrawal
from generator.sources.literature.exports import format_of

MARKDOWN, PLAIN, HTML, PDF = "text/markdown", "text/plain", "text/html", "application/pdf"
RST, NOTEBOOK = "text/x-rst", "application/x-ipynb+json"
WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
EPUB, MAIL = "application/epub+zip", "application/mbox"
TYPES = {
    **dict.fromkeys((".html", ".htm", ".xhtml"), HTML),
    **dict.fromkeys((".md", ".markdown", ".mdx", ".qmd", ".rmd"), MARKDOWN),
    **dict.fromkeys((".txt", ".text"), PLAIN),
    ".rst": RST,
    ".pdf": PDF,
    ".docx": WORD,
    ".ipynb": NOTEBOOK,
    ".epub": EPUB,
    **dict.fromkeys((".mbox", ".eml"), MAIL),
}

_READABLE = re.compile(r"$|text/(html|plain|(x-)?markdown|x-rst|xml)|application/(xhtml|xml|octet-stream)")
_SNIFFED_CHARACTERS = 4000
_STRAY_CONTROLS, _BINARY_SHARE = 3, 0.02


def read_document(data: bytes, content_type: str, url: str) -> dict[str, Any]:
    kind = content_type.partition(";")[0].strip().lower()
    if kind == PDF or data.startswith(b"%PDF-"):
        from generator.sources.formats.pdf import read_pdf

        return read_pdf(data)
    if kind == WORD:
        from generator.sources.formats.word import read_word

        return read_word(data)
    if kind == EPUB:
        from generator.sources.formats.epub import read_epub

        return read_epub(data)
    if kind == MAIL and not url:
        from generator.sources.formats.mail import read_mail

        return read_mail(data)
    is_declared, given = url or kind == HTML, content_type.partition("charset=")[2]
    text = decode(data, content_type, url or None) if is_declared else decode_plain(data, given)
    if kind == NOTEBOOK:
        from generator.sources.formats.markup.notebooks import read_notebook

        return read_notebook(text)
    if kind == PLAIN and not url and format_of(text):
        raise UnreadableError('an export of references, which a source with type = "table" reads')
    if not _READABLE.match(kind) or _is_binary(text[:_SNIFFED_CHARACTERS]):
        raise UnreadableError("binary or of another type: not HTML, text or PDF")
    if kind in (PLAIN, RST) or "markdown" in kind:
        if len(text) > limits.DOCUMENT_CHARACTERS:
            raise UnreadableError(too_long())
        from generator.sources.formats.markup.aozora import is_aozora, read_aozora
        from generator.sources.formats.markup.markdown import read_markdown, read_plain, read_rst

        if kind == PLAIN and is_aozora(text):
            return read_aozora(text)
        return {PLAIN: read_plain, RST: read_rst}.get(kind, read_markdown)(text)
    from generator.sources.formats.web.pages import read_html

    return read_html(text)


def _is_binary(start: str) -> bool:
    """A tenth of all random bytes are control characters, while a text has at most a few."""
    return len(re.findall(r"[\x00-\x08\x0e-\x1a]", start)) > max(_STRAY_CONTROLS, _BINARY_SHARE * len(start))


def read_page(data: bytes, content_type: str, url: str) -> dict[str, Any]:
    """A fetched page must hold some text of its own, and be more than a notice."""
    page = read_document(data, content_type, url)
    if reason := withdrawal(page, url):
        return {"failure": reason, "withdrawn": True}
    if reason := obstacle(page):
        raise UnreadableError(reason)
    if not page["text"].strip():
        raise UnreadableError("no text; it may need JavaScript" if b"<script" in data else "no text")
    return page
