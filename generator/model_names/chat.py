"""Chat completions, in the API that OpenAI, Ollama, llama.cpp and most hosted models share."""

import os
from dataclasses import replace
from typing import Any

from generator.model_names.prompts import Messages, after_thinking
from generator.sources.job import Job
from generator.sources.net.client import RequestOptions
from generator.sources.net.fetch_errors import FetchError, StatusError
from generator.sources.net.guard import key_header
from generator.sources.net.json_api import call
from generator.sources.web_links import web_link
from generator.spec.model import Naming

_BRIEF = {"temperature": 0, "max_tokens": 32}
_REPLY_BYTES = 1_000_000
_KEPT_CHARACTERS = 1000
_HINTS = {
    401: "it needs a key in OPENAI_API_KEY, which goes only to this computer or to OPENAI_BASE_URL",
    404: "check `naming.url`, which mostly ends in /v1, and `naming.model`",
}


class Chat:
    def __init__(self, naming: Naming, job: Job) -> None:
        self._url = web_link(naming.url).rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
        self._model, self._limits = naming.model, _BRIEF
        fetch = job.spec.fetch.model_copy(
            update={"delay": 0, "timeout": naming.timeout, "hosts": (self._url,)}
        )
        self._job = replace(job, spec=job.spec.model_copy(update={"fetch": fetch}))

    def reply_to(self, messages: Messages) -> str:
        """A model that reasons first refuses the limits, or spends them on that; it then goes without."""
        try:
            reply, cut_short = self._complete(messages)
            if reply or not (cut_short and self._limits):
                return reply
        except StatusError as error:
            if error.status != 400 or not self._limits:
                raise
        self._limits = {}
        return self._complete(messages)[0]

    def _complete(self, messages: Messages) -> tuple[str, bool]:
        home = os.environ.get("OPENAI_BASE_URL", "").strip() or "https://api.openai.com"
        body = {"model": self._model, "messages": messages, **self._limits}
        options = RequestOptions(_REPLY_BYTES, key_header("OPENAI_API_KEY", home, self._url), body=body)
        choice: Any = call(self._job, self._url, {}, options, _HINTS).get("choices")
        try:
            content, reason = choice[0]["message"].get("content"), choice[0].get("finish_reason")
        except (LookupError, TypeError, AttributeError):
            raise FetchError("the reply is no chat completion; check `naming.url`") from None
        return after_thinking(content)[:_KEPT_CHARACTERS] if isinstance(
            content, str
        ) else "", reason == "length"
