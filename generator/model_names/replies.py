"""The model's replies, in `snapshots/names/`: one snapshot for each of our own keywords."""

import json
from functools import cache
from typing import Any

from generator.documents import Document
from generator.model_names.prompts import Question
from generator.runtime.cache import digest
from generator.sources.job import Job
from generator.sources.net.snapshots import Snapshot, Snapshots
from generator.steps import fold


class Replies:
    def __init__(self, job: Job, model: str) -> None:
        self._snapshots, self._model = Snapshots(job, "names"), model
        self._stored = cache(self._load)

    def all_for(self, keyword: str) -> list[str]:
        """From any model and build, the latest first."""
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
