"""Asks for chat completions, in the API that OpenAI, Ollama, llama.cpp and most hosted models share."""

import os
import re
from dataclasses import replace
from typing import Any

from generator.model_names.prompts import Messages, after_thinking
from generator.sources.job import Job
from generator.sources.net.client import RequestOptions
from generator.sources.net.fetch_errors import FetchError, StatusError
from generator.sources.net.guard import key_header
from generator.sources.net.json_api import call
from generator.sources.net.transport import Reply
from generator.sources.web_links import api_endpoint
from generator.spec.model import Naming

_BRIEF = {"temperature": 0, "max_tokens": 32}
_REPLY_BYTES = 1_000_000
_KEPT_CHARACTERS = 1000
_RATE_LIMIT_SECONDS = 30  # The default two retries then outlast a minute.
_HINTS = {
    401: "it needs a key in OPENAI_API_KEY, which goes only to this computer or to OPENAI_BASE_URL",
    404: "check `naming.url`, which mostly ends in /v1, and `naming.model`",
}


class Chat:
    def __init__(self, naming: Naming, job: Job) -> None:
        self._url = api_endpoint(naming.url, "/chat/completions")
        self._model, self._limits = naming.model, _BRIEF
        fetch = job.spec.fetch.model_copy(
            update={"delay": 0, "timeout": naming.timeout, "hosts": (self._url,)}
        )
        self._job = replace(job, spec=job.spec.model_copy(update={"fetch": fetch}))

    def reply_to(self, messages: Messages) -> str:
        """A model that reasons first refuses the limits or runs into them, and is then asked without them."""
        try:
            if (reply := self._complete(messages)) is not None or not self._limits:
                return reply or ""
        except StatusError as error:
            if error.status != 400 or not self._limits:
                raise
        self._limits = {}
        return self._complete(messages) or ""

    def _complete(self, messages: Messages) -> str | None:
        """Gives None for a reply that was cut off, since it may be half a name or the start of reasoning."""
        body = {"model": self._model, "messages": messages, **self._limits}
        options = RequestOptions(_REPLY_BYTES, self._key_headers(), wait=_rate_limit_seconds, body=body)
        choice: Any = call(self._job, self._url, {}, options, _HINTS).get("choices")
        try:
            content, reason = choice[0]["message"].get("content"), choice[0].get("finish_reason")
        except (LookupError, TypeError, AttributeError):
            raise FetchError("the reply is no chat completion; check `naming.url`") from None
        if reason == "length":
            return None
        return after_thinking(content)[:_KEPT_CHARACTERS] if isinstance(content, str) else ""

    def _key_headers(self) -> dict[str, str]:
        home = os.environ.get("OPENAI_BASE_URL", "").strip() or "https://api.openai.com"
        headers = key_header("OPENAI_API_KEY", home, self._url)
        if headers and "api-version=" in self._url:  # Azure's deployments read the key from another header.
            headers["api-key"] = headers["Authorization"].removeprefix("Bearer ")
        return headers


def _rate_limit_seconds(reply: Reply) -> float:
    """Hosted models count requests by the minute, and not all of them send Retry-After."""
    if reply.status != 429 or b"insufficient_quota" in reply.body:  # Waiting does not bring new credit.
        return 0
    asked = re.search(rb'"retryDelay":\s*"(\d{1,9})', reply.body)  # Gemini says it in the body.
    return int(asked[1]) + 1 if asked else _RATE_LIMIT_SECONDS
