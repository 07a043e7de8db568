"""Calls a JSON API that the spec names. robots.txt is for crawlers, and does not apply."""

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
from generator.sources.redaction.credentials import without_credentials


def json_of(reply: Reply) -> dict[str, Any]:
    """Gives the reply's JSON object, or an empty one if it has none."""
    try:
        # Half a surrogate pair could not be encoded later.
        value = json.loads(json.dumps(json.loads(reply.body), ensure_ascii=False).encode("utf-8", "replace"))
    except (ValueError, RecursionError):
        return {}
    if reply.status != 200 and isinstance(value, list) and value:
        value = value[0]  # Google's APIs wrap an error in an array.
    return value if isinstance(value, dict) else {}


def call(
    job: Job, url: str, parameters: Mapping[str, Any], options: RequestOptions, hints: Mapping[int, str]
) -> dict[str, Any]:
    """`hints` say what a status means at this service."""
    parts = urlsplit(url)
    # An address that was copied from a browser may hold a search of its own, which must not count.
    own = [pair for pair in parts.query.split("&") if pair.partition("=")[0] not in parameters]
    address = parts._replace(query="&".join(filter(None, [*own, urlencode(parameters)]))).geturl()
    options = replace(options, explain=partial(_explanation, options.headers))
    with closing(Client(job)) as client:
        reply = client.get(address, options)
    if reply.status != 200:
        raise StatusError(reply.status, hints.get(reply.status) or options.explain(reply))
    answer = json_of(reply)
    if not answer:
        raise FetchError(f"{without_credentials(url)} did not answer in JSON; check its `url` in the spec")
    return answer


def _explanation(headers: Mapping[str, str], reply: Reply) -> str:
    """Gives the service's own words, without any key that it quotes."""
    answer, is_plain = json_of(reply), reply.headers.get("Content-Type", "").startswith("text/plain")
    error = answer.get("error")
    message = answer.get("message") or (isinstance(error, dict) and error.get("message")) or error
    words = str(message or reply.body.decode(errors="replace") * is_plain)
    for secret in headers.values():
        words = words.replace(secret.split()[-1], "…")
    return " ".join(re.sub(r"[\x00-\x1f]", " ", words).split())[:QUOTED_CHARACTERS]
