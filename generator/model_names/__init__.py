"""Asks a language model to name the first view's regions and sub-regions."""

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any
from urllib.parse import urlsplit

from generator.documents import Document
from generator.maps.view import Region, View
from generator.model_names.chat import Chat
from generator.model_names.prompts import Question, name_in, questions
from generator.runtime.cache import digest
from generator.sources.job import Job
from generator.sources.net.fetch_errors import FetchError
from generator.sources.net.snapshots import Snapshot, Snapshots
from generator.spec.model import Naming
from generator.steps import fold


class ModelNames:
    def __init__(self, naming: Naming, job: Job) -> None:
        self._naming, self._job = naming, job
        self._replies = _Replies(job, naming.model)
        self.unanswered = 0  # A later build should ask these questions again.

    def recognised(self, view: View) -> View:
        """Adds each region's stored names as aliases, so that steps can use them. The model is not asked."""
        return _changed(view, {part.keyword: self._with_aliases(part) for part in _parts(view)})

    def named(self, view: View) -> View:
        asked = [q for q in questions(view, self._job.spec.page.text) if q.part.basis != "given"]
        self._ask([question for question in asked if self._replies.answer_to(question) is None])
        taken = {fold(part.keyword) for part in _parts(view)}
        renamed = {}
        for question in asked:
            name = name_in(self._replies.answer_to(question) or "")
            if name and (fold(name) not in taken or fold(name) == fold(question.part.keyword)):
                taken.add(fold(name))
                renamed[question.part.keyword] = _called(self._with_aliases(question.part), name)
        return _changed(self.recognised(view), renamed)

    def _with_aliases(self, part: Region) -> Region:
        names = filter(None, map(name_in, self._replies.all_for(part.keyword)))
        return replace(part, aliases=tuple(dict.fromkeys([*part.aliases, *names])))

    def _ask(self, waiting: list[Question]) -> None:
        self.unanswered = len(waiting)
        try:
            if waiting:
                self._ask_in_turn(waiting)
        except FetchError as error:
            self._job.say(f"warning: naming: {error}; {self.unanswered:,} names are somsite's own")

    def _ask_in_turn(self, waiting: list[Question]) -> None:
        if self._job.runtime.offline:
            raise FetchError("offline, and the model's replies are not all stored")
        chat = Chat(self._naming, self._job)
        label = f"naming, by {self._naming.model} at {urlsplit(self._naming.url).hostname}"
        with self._job.runtime.reporter.task(label, len(waiting)) as advance:
            for question in waiting:
                self._replies.add(question, chat.reply_to(question.messages))
                self.unanswered -= 1
                advance(1)


def _called(part: Region, name: str) -> Region:
    """Our own keyword stays in sight as the companion, unless it is untrue or the name says it."""
    ours = () if part.mixed else (part.keyword, part.companion)
    companion = next((term for term in ours if fold(term) not in fold(name)), "")
    part = replace(part, basis="given", coverage=1.0, mixed=False)
    return replace(part, keyword=name, companion=companion, aliases=(part.keyword, *part.aliases))


def _parts(view: View) -> Iterator[Region]:
    return (part for region in view.regions for part in (region, *region.subregions))


def _changed(view: View, by_keyword: dict[str, Region]) -> View:
    def changed(part: Region) -> Region:
        return replace(by_keyword.get(part.keyword, part), subregions=tuple(map(changed, part.subregions)))

    return replace(view, regions=tuple(map(changed, view.regions)))


class _Replies:
    """Stores the model's replies in `snapshots/names/`, one snapshot for each of somsite's own keywords."""

    def __init__(self, job: Job, model: str) -> None:
        self._snapshots, self._model = Snapshots(job, "names"), model
        self._stored = cache(self._load)

    def all_for(self, keyword: str) -> list[str]:
        """Gives the replies from any model and build, the latest first."""
        return [entry["reply"] for entry in self._stored(fold(keyword))]

    def answer_to(self, question: Question) -> str | None:
        """A reply stands while the region holds the documents that it was asked about, unchanged.

        So a name outlasts a growing collection, and goes with a document that may have given it.
        """
        by_id = {document.id: document for document in question.members}
        for entry in self._stored(fold(question.part.keyword)):
            held = all(i in by_id and _digest(by_id[i]) == was for i, was in entry["documents"].items())
            if held and (entry["model"], entry["quotes"]) == (self._model, question.quotes):
                return str(entry["reply"])
        return None

    def add(self, question: Question, reply: str) -> None:
        key = fold(question.part.keyword)
        documents = {document.id: _digest(document) for document in question.typical}
        entry = {"model": self._model, "quotes": question.quotes, "documents": documents, "reply": reply}
        self._stored(key).insert(0, entry)
        self._snapshots.save(key, Snapshot.of(json.dumps(self._stored(key)).encode()))

    def _load(self, key: str) -> list[dict[str, Any]]:
        snapshot = self._snapshots.load(key)
        return list(json.loads(snapshot.content)) if snapshot else []


def _digest(document: Document) -> str:
    return digest(document.title, document.text)
