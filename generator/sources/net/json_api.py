"""Calls to a JSON API that the spec names. robots.txt is for crawlers, and does not apply."""

import json
import re
from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import urlencode, urlsplit

from generator.sources.job import Job
from generator.sources.net.client import Client, RequestOptions
from generator.sources.net.fetch_errors import QUOTED_CHARACTERS, FetchError, StatusError
from generator.sources.net.transport import Reply


def json_of(reply: Reply) -> dict[str, Any]:
    """Empty if the reply is no JSON object."""
    try:
        # Half a surrogate pair could not be encoded later.
        value = json.loads(json.dumps(json.loads(reply.body), ensure_ascii=False).encode("utf-8", "replace"))
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def call(
    job: Job, url: str, parameters: Mapping[str, Any], options: RequestOptions, hints: Mapping[int, str]
) -> dict[str, Any]:
    """`hints` say what a status means at this service."""
    query = f"{'&' if urlsplit(url).query else '?'}{urlencode(parameters)}" if parameters else ""
    options = replace(options, explain=partial(_explanation, options.headers))
    with closing(Client(job)) as client:
        reply = client.get(url + query, options)
    if reply.status != 200:
        raise StatusError(reply.status, hints.get(reply.status) or options.explain(reply))
    answer = json_of(reply)
    if not answer:
        raise FetchError(f"{url} did not answer in JSON; check its `url` in the spec")
    return answer


def _explanation(headers: Mapping[str, str], reply: Reply) -> str:
    """The service's own words, without any key that it quotes."""
    answer, is_plain = json_of(reply), reply.headers.get("Content-Type", "").startswith("text/plain")
    words = str(
        answer.get("message") or answer.get("error") or reply.body.decode(errors="replace") * is_plain
    )
    for secret in headers.values():
        words = words.replace(secret.split()[-1], "…")
    return " ".join(re.sub(r"[\x00-\x1f]", " ", words).split())[:QUOTED_CHARACTERS]
