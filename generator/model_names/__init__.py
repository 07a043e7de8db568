"""Names from a language model, for the first view's regions and sub-regions."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from urllib.parse import urlsplit

from generator.maps.view import Region, View
from generator.model_names.chat import Chat
from generator.model_names.prompts import Question, name_in, questions
from generator.model_names.replies import Replies
from generator.sources.job import Job
from generator.sources.net.fetch_errors import FetchError
from generator.spec.model import Naming
from generator.steps import fold


class ModelNames:
    def __init__(self, naming: Naming, job: Job) -> None:
        self._naming, self._job = naming, job
        self._replies = Replies(job, naming.model)
        self.unanswered = 0  # which a later build should ask again

    def recognised(self, view: View) -> View:
        """Steps can then call a region by any name that it has had. Nothing is asked."""
        return _changed(view, {part.keyword: self._with_aliases(part) for part in _parts(view)})

    def named(self, view: View, authors_names: Collection[str]) -> View:
        view = self.recognised(view)
        asked = [q for q in questions(view, self._job.spec.page.text) if q.part.keyword not in authors_names]
        self._ask([question for question in asked if self._replies.answer_to(question) is None])
        taken = {fold(part.keyword) for part in _parts(view)}
        renamed = {}
        for question in asked:
            name = name_in(self._replies.answer_to(question) or "")
            if name and (fold(name) not in taken or fold(name) == fold(question.part.keyword)):
                taken.add(fold(name))
                renamed[question.part.keyword] = _called(question.part, name)
        return _changed(view, renamed)

    def _with_aliases(self, part: Region) -> Region:
        names = filter(None, map(name_in, self._replies.all_for(part.keyword)))
        return replace(part, aliases=tuple(dict.fromkeys(names)))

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
    """Our own keyword stays in sight as the companion, unless the name says it."""
    companion = next((term for term in (part.keyword, part.companion) if fold(term) not in fold(name)), "")
    return replace(part, keyword=name, companion=companion, aliases=(part.keyword, *part.aliases))


def _parts(view: View) -> Iterator[Region]:
    return (part for region in view.regions for part in (region, *region.subregions))


def _changed(view: View, by_keyword: dict[str, Region]) -> View:
    def changed(part: Region) -> Region:
        return replace(by_keyword.get(part.keyword, part), subregions=tuple(map(changed, part.subregions)))

    return replace(view, regions=tuple(map(changed, view.regions)))
