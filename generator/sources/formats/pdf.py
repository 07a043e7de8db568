"""The text and title of a PDF."""

import re
from contextlib import closing
from typing import Any

import pypdfium2

from generator import limits
from generator.sources.formats.dates import iso_date
from generator.sources.formats.decoding import UnreadableError

# What word processors put in place of a title.
_NO_TITLE = re.compile(
    r"^untitled|^Microsoft \w+ - |\.(docx?|pptx?|pdf|dvi|tex|indd|rtf|odt)$", re.IGNORECASE
)
_TITLE_CHARACTERS = 200


def read_pdf(data: bytes) -> dict[str, Any]:
    try:
        with closing(pypdfium2.PdfDocument(data)) as pdf:
            title, created = pdf.get_metadata_value("Title"), pdf.get_metadata_value("CreationDate")
            text = _text(pdf)
    except (pypdfium2.PdfiumError, UnicodeError):
        raise UnreadableError("a PDF that is damaged or needs a password") from None
    if not text:
        raise UnreadableError("a PDF without text, perhaps a scan")
    if not title.strip() or _NO_TITLE.search(title):
        title = text.splitlines()[0][:_TITLE_CHARACTERS]
    return {"title": title, "text": text, "date": iso_date(created.removeprefix("D:")[:8])}


def _text(pdf: Any) -> str:
    pages, length = [], 0
    for page in pdf:
        with closing(page):
            pages.append(page.get_textpage().get_text_range())
        if (length := length + len(pages[-1])) > limits.DOCUMENT_CHARACTERS:
            break  # Already enough to be refused.
    # These two mark a word that was hyphenated at the end of a line.
    return re.sub("[\x02\ufffe]", "", "\n".join(pages)).strip()
