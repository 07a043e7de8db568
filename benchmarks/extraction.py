"""Real pages on loopback: the share mapped, and F1 against known texts."""

import re
import tempfile
from collections import Counter
from pathlib import Path
from statistics import fmean

from options import shared_option
from webpages import WebPage, load_pages, serve, write_site

from generator.runtime import Runtime
from generator.sources import collect
from generator.spec.load import load_spec


def shingles(text: str) -> Counter[tuple[str, ...]]:
    words = re.findall(r"\w+", text)
    return Counter(tuple(words[i : i + 4]) for i in range(max(1, len(words) - 3)) if words)


def f1(pairs: list[tuple[str, str]]) -> float:
    """Of mean precision and mean recall over (found, right) texts, as article-extraction-benchmark has it."""
    counts = [(shingles(found), shingles(right)) for found, right in pairs]
    precision = fmean((found & right).total() / found.total() for found, right in counts if found)
    recall = fmean((found & right).total() / right.total() for found, right in counts if right)
    return 2 * precision * recall / (precision + recall)


def report_quality(pages: list[WebPage]) -> None:
    with serve(pages) as urls, tempfile.TemporaryDirectory() as folder:
        collection = collect(load_spec(write_site(Path(folder), urls)), Runtime(Path(folder)))
    texts = {document.id: document.text for document in collection.documents}
    print(f"mapped: {len(texts)} of {len(pages)} ({len(texts) / len(pages):.1%})")
    for entry in collection.skipped:
        print(f"  {entry.id.rpartition('/')[2]}: {entry.reason}")
    japanese = [text for url, text in texts.items() if "/japanese/" in url]
    garbled = sum(
        not re.search("[ぁ-ん]", text) or text.count("\ufffd") > len(text) / 500 for text in japanese
    )
    print(f"garbled Japanese: {garbled} of {len(japanese)}")
    pairs = [
        (texts.get(url, ""), page.article) for url, page in zip(urls, pages, strict=True) if page.article
    ]
    print(f"F1 on {len(pairs)} known texts: {f1(pairs):.3f}")


def main() -> None:
    report_quality(load_pages(shared_option(__doc__).parse_args().shared))


if __name__ == "__main__":
    main()
