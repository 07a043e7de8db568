"""`openalex`: a search of scholarly works, mapped by title and abstract."""

import re
from functools import partial
from typing import Any

from generator.documents import Collection, Credit, Document
from generator.sources.formats.dates import iso_date
from generator.sources.formats.markup.tex import without_tex
from generator.sources.formats.web.fragments import plain, plain_title
from generator.sources.job import Job
from generator.sources.literature.paper_fields import cleaned_abstract, paper_facets
from generator.sources.net.guard import key_header
from generator.sources.searching import Results, Service, search
from generator.sources.web_links import api_endpoint, web_link
from generator.spec.sources import OpenalexSource

_CREDIT = Credit(
    "OpenAlex", "https://openalex.org/", "CC0", "https://creativecommons.org/publicdomain/zero/1.0/"
)
_FIELDS = (
    "id,doi,display_name,publication_year,publication_date,primary_location,abstract_inverted_index,"
    "authorships,keywords,cited_by_count,referenced_works"
)
_HINTS = {401: "the key in OPENALEX_API_KEY was not accepted"}
_WILDCARD = re.compile(r"\w{3}(?:\*(?!\*)|\?\w)")  # After fewer letters, as in "A*", it is punctuation.
_PAGE = 100
# OpenAlex allows one request a second for queries with more operators than this.
_MANY_OPERATORS = 5
_LONG_QUERY_DELAY_SECONDS = 1


def read(source: OpenalexSource, job: Job) -> Collection:
    url = api_endpoint(source.url, "/works")
    language = "" if job.spec.language == "auto" else f"language:{job.spec.language}"
    filters = ",".join(filter(None, ["has_abstract:true", language, source.filter]))
    return search(Service("OpenAlex", (url, filters), partial(_page, job, url, filters), "NOT "), job)


def _page(job: Job, url: str, filters: str, query: str, cursor: str | None) -> Results:
    from generator.sources.net.client import RequestOptions
    from generator.sources.net.json_api import call

    kind = "search.exact" if _WILDCARD.search(query) else "search"  # The stemmed search refuses wildcards.
    parameters = {kind: _searchable(query), "filter": filters, "select": _FIELDS, "cursor": cursor or "*"}
    delay = _LONG_QUERY_DELAY_SECONDS if len(re.findall(r"\b(AND|OR|NOT)\b", query)) > _MANY_OPERATORS else 0
    options = RequestOptions(
        headers=key_header("OPENALEX_API_KEY", "https://api.openalex.org", url), permit=lambda _: delay
    )
    answer = call(job, url, {**parameters, "per_page": min(_PAGE, job.spec.per_query)}, options, _HINTS)
    works = [_document(work) for work in answer["results"]]
    return Results(works, answer["meta"].get("next_cursor") if works else None, credit=_CREDIT)


def _searchable(query: str) -> str:
    """OpenAlex rejects a question, and cuts "and" or "not" off the end of an unquoted last word."""
    query = " ".join(re.sub(r"[?？]+(?!\w)|？", " ", query).split())
    return re.sub(r'(?i)(?<!\S)[^\s"()]+(?:and|not)$', r'"\g<0>"', query)


def _document(work: dict[str, Any]) -> Document:
    index = work.get("abstract_inverted_index") or {}
    words = sorted((position, word) for word, positions in index.items() for position in positions)
    location = work.get("primary_location") or {}
    fields = {
        "authors": [one.get("author") or one.get("raw_author_name") for one in work.get("authorships") or ()],
        "venue": location.get("source"),
        "keywords": work.get("keywords"),
        "citations": work.get("cited_by_count"),
    }
    return Document(
        id=work["id"],
        title=without_tex(plain_title(work.get("display_name") or ""), is_scholarly=True),
        text=cleaned_abstract(without_tex(plain(" ".join(word for _, word in words)), is_scholarly=True)),
        url=web_link(work.get("doi") or location.get("landing_page_url") or work["id"]),
        date=iso_date(str(work.get("publication_date") or work.get("publication_year") or "")),
        facets=paper_facets(fields),
        links=tuple(work.get("referenced_works") or ()),
    )
