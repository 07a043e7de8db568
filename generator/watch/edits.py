"""Turns what the author asks for in the page into a change of the spec.

An edit says where documents should be. It is written as topics if those put the documents there, since topics
stand without the record. Otherwise it is written as steps or pins. Each way is judged by building it.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BaseModel, Field, StringConstraints

from generator import limits
from generator.build.computed import Inputs
from generator.errors import UsageError
from generator.spec.model import Words
from generator.steps import Step, fold, parse_step, quoted
from generator.watch.spec_writer import Change, Key, entries

if TYPE_CHECKING:
    from generator.maps.view import View

_FROM_A_SEARCH, _FROM_A_LIST = 5, 50  # documents that a new topic starts with as examples
_ROUNDS = 5  # of adding examples; before the last, a topic gets all its documents

Placement = Mapping[str, str]  # the region of each document, by its id


class Request(BaseModel, extra="forbid"):
    """What the page sends. Documents go by their numbers in that version of the page."""

    version: str
    action: Literal[
        "rename", "merge", "hide", "move", "topic", "dissolve", "show", "keep", "undo", "redo", "save"
    ]
    name: Annotated[str, StringConstraints(strip_whitespace=True, max_length=200)] = ""
    regions: list[str] = Field([], max_length=10_000)
    documents: list[Annotated[int, Field(ge=0)]] = Field([], max_length=limits.DOCUMENTS)
    words: list[Words] = Field([], max_length=100)
    steps: list[str] = Field([], max_length=limits.CHAIN_STEPS)


class RefusalError(UsageError):
    """Its message is the key of a phrase under `[watch]`, so that the page can say it in its language."""


@dataclass(frozen=True)
class Trial:
    """A change, and the map that the spec builds with it."""

    change: Change
    inputs: Inputs
    meant: Placement = field(default_factory=dict)  # the documents that the edit was about


@dataclass(frozen=True)
class _Topic:
    """A topic that an edit needs."""

    name: str
    documents: Sequence[str]  # all that must be in it
    examples: Sequence[str] = ()
    replaces: Sequence[
        str
    ] = ()  # names of regions; it takes over the words and examples of any that are topics
    words: Sequence[str] = ()
    hide: bool = False


def placement(view: "View") -> dict[str, str]:
    regions = (view.regions[region].keyword for region in view.document_region.tolist())
    return dict(zip((view.corpus.documents[i].id for i in view.documents.tolist()), regions, strict=True))


def side_effects(before: "View", trial: Trial) -> tuple[list[str], int]:
    """The other documents that an edit has moved or brought back, and the number that it has hidden."""
    old, new = placement(before), placement(trial.inputs.atlas.view())
    others, targets = [id_ for id_ in new if id_ not in trial.meant], set(trial.meant.values())
    became = {name: name for name in new.values()}
    for (was, now), _ in Counter((old.get(id_, ""), new[id_]) for id_ in others).most_common():
        if was and now not in targets:  # A found region that has only changed its name has not moved.
            became.setdefault(was, now)
    moved = [id_ for id_ in others if became.get(old.get(id_, "")) != new[id_]]
    return moved, len(old.keys() - new.keys() - trial.meant.keys())


def _places(view: "View") -> dict[str, list[str]]:
    """The documents of each region and sub-region, by its keyword. A region goes before a sub-region."""
    from generator.maps.view import places_in

    places: dict[str, list[str]] = {}
    for _, place, rows in sorted(places_in(view.regions, view.groups), key=lambda each: each[0][1] >= 0):
        places.setdefault(place.keyword, [view.corpus.documents[i].id for i in view.documents[rows].tolist()])
    return places


class Planner:
    """Edits of the map that `inputs` build. `build` gives the inputs after a change."""

    def __init__(self, inputs: Inputs, build: Callable[[Change], Inputs]) -> None:
        self._atlas, self._build, self._spec = inputs.atlas, build, inputs.spec
        self._entries = entries(inputs.spec)
        self._topics = {name: row for (kind, name), row in self._entries.items() if kind == "topics"}
        self._first = self._atlas.view()
        self._placed, self._places = placement(self._first), _places(self._first)
        # As a topic, a mixed region would show its keyword as if it were a true name.
        self._mixed = {region.keyword for region in self._first.regions if region.mixed}
        # Topics lie under `start`, so they do not reach the regions that a focus finds.
        self._is_focused = any(
            parse_step(step).kind in ("focus", "map") for step in self._spec.feedback.start
        )

    def plan(self, request: Request) -> Trial:
        name, regions = request.name, list(dict.fromkeys(request.regions))
        if request.action == "keep":
            return self._keep([parse_step(step) for step in request.steps], name)
        if request.action == "dissolve" and name in self._topics:
            return self._tried({("topics", name): None})
        if request.action == "show" and name in self._topics:
            return self._tried({("topics", name): _row(self._topics[name], hide=False)})
        ids = self._ids(request.documents)
        if all(region in self._places for region in regions):
            match request.action, regions:
                case "rename" | "merge", [_, *_] if name:
                    return self._merge(regions, name)
                case "hide", [region]:
                    return self._hide(region)
                case "move", [region] if ids:
                    return self._move(ids, region)
                case "topic", [] if ids and name:
                    return self._new_topic(ids, name, request.words)
        raise UsageError(f"{request.action}: a name, region or document is missing, or is not on this map")

    def _ids(self, numbers: Sequence[int]) -> list[str]:
        from generator.page.published import PublishedDocuments

        documents = PublishedDocuments(self._first).documents
        if any(number >= len(documents) for number in numbers):
            raise RefusalError("not_on_first_view")
        return [documents[number].id for number in dict.fromkeys(numbers)]

    def _merge(self, regions: Sequence[str], name: str) -> Trial:
        """With one region, it is a rename."""
        self._check_free(name, regions)
        topic = self._adopted(name, regions)
        as_step = partial(self._with_steps, [Step("merge", tuple(regions), name)])
        if not set(regions) <= set(self._placed.values()):  # A topic would take it out of its region.
            return replace(as_step(), meant=dict.fromkeys(topic.documents, name))
        as_topic = partial(self._with_topics, [topic], self._placed, self._views_renamed(regions, name))
        return self._best([topic], as_topic, as_step, steps_first=self._is_focused)

    def _views_renamed(self, regions: Sequence[str], name: str) -> Change:
        """A view that names a renamed region would otherwise stand only with the record."""
        change: dict[Key, Any] = {}
        for view in self._spec.feedback.views if len(regions) == 1 else ():
            steps = [parse_step(step) for step in view.steps]
            # After any other step the keyword may mean another region.
            if steps and steps[0].kind != "map" and regions[0] in steps[0].keywords:
                first = replace(
                    steps[0], keywords=tuple(name if k == regions[0] else k for k in steps[0].keywords)
                )
                change["views", view.title] = {"title": view.title, "steps": [str(first), *view.steps[1:]]}
        return change

    def _hide(self, region: str) -> Trial:
        if len(self._places[region]) == len(self._placed):
            raise RefusalError("nothing_left")
        topic = self._hidden(region, self._places[region], replaces=[region])
        as_step = partial(self._with_steps, [Step("delete", (region,))], gone=topic.documents)
        as_topic = partial(self._with_topics, [topic], self._placed)
        return self._best([topic], as_topic, as_step, steps_first=self._is_focused)

    def _move(self, ids: Sequence[str], region: str) -> Trial:
        """A found region becomes a topic first. Other documents are free to follow those that move."""
        target = self._adopted(region, [region])
        stay = () if region in self._topics else target.documents
        topic = replace(target, documents=[*stay, *ids], examples=[*target.examples, *ids])
        written = self._references(ids)
        pins: Change = {("pins", id_): region for id_ in written}
        as_pins = partial(self._tried, {**dict(self._without(set(written), self._topics)), **pins})
        ways = partial(self._with_topics, [topic], {}), as_pins
        return self._best(
            [replace(topic, documents=ids)],
            *ways,
            steps_first=self._is_focused or region in self._mixed,
            draws=True,
        )

    def _new_topic(self, ids: Sequence[str], name: str, words: Sequence[str]) -> Trial:
        self._check_free(name, [name] if set(self._places.get(name, ())) == set(ids) else [])
        topic = _Topic(name, ids, ids[: _FROM_A_SEARCH if words else _FROM_A_LIST], words=words)
        ways: list[Callable[[], Trial]] = [partial(self._with_topics, [topic], {})]
        if words and self._is_focused:  # A step can make a region of a word's documents.
            step = Step("merge", (quoted(words[0]),), name)
            ways.append(partial(self._with_steps, [step]))
        return self._best([topic], *ways, steps_first=self._is_focused, draws=True)

    def _keep(self, steps: Sequence[Step], title: str) -> Trial:
        """As the first view, or under a title."""
        if not steps:
            raise UsageError("keep: there is no step to keep")
        lasting = self._lasting(steps)
        if title:
            if ("views", title) in self._entries:
                raise RefusalError("title_taken")
            return self._tried({("views", title): {"title": title, "steps": list(map(str, lasting))}})
        view = self._atlas.view(steps)
        shown, places = placement(view), _places(view)
        topics = [
            self._adopted(name, self._wholly_in(places[name]), places[name])
            for name in dict.fromkeys(shown.values())
            if set(places[name]) != set(self._places.get(name, ())) or name not in self._placed.values()
        ]
        for region in dict.fromkeys(self._placed.values()):
            if gone := [id_ for id_ in self._places[region] if id_ not in shown]:
                is_whole = len(gone) == len(self._places[region])
                name = self._free_name(region, [*shown.values(), *(() if is_whole else self._topics)])
                topics.append(self._hidden(name, gone, replaces=[region] * is_whole))
        ways = [
            partial(self._with_topics, topics, shown),
            partial(self._with_steps, lasting, gone=[id_ for id_ in self._placed if id_ not in shown]),
        ]
        # Only steps can enlarge, and only they go on selecting among the documents of later builds.
        steps_first = self._is_focused or any(step.kind not in ("merge", "delete") for step in steps)
        goal = [_Topic(name, places[name]) for name in dict.fromkeys(shown.values())]
        goal += [topic for topic in topics if topic.hide]
        return self._best(goal, *ways, steps_first=steps_first)

    def _lasting(self, steps: Sequence[Step]) -> list[Step]:
        """A spec trains each step in full. After one that then gives other regions, the rest would miss."""
        for taken in range(1, len(steps)):
            views = self._atlas.view(steps[:taken]), self._atlas.authored_view(steps[:taken])
            shown, trained = ({name: set(ids) for name, ids in _places(view).items()} for view in views)
            if shown != trained:
                return self._atlas.as_written(steps[:taken])
        return self._atlas.as_written(steps)

    def _wholly_in(self, ids: Sequence[str]) -> list[str]:
        counts = Counter(self._placed.get(id_, "") for id_ in ids)
        return [name for name, count in counts.items() if count == len(self._places.get(name, ()))]

    def _check_free(self, name: str, replaced: Sequence[str]) -> None:
        others = {*self._placed.values(), *self._topics}.difference(replaced)
        if fold(name) in map(fold, others):
            raise RefusalError("name_in_use")

    def _free_name(self, name: str, taken: Sequence[str]) -> str:
        names = (name, *(f"{name} {number}" for number in range(2, len(taken) + 2)))
        return next(each for each in names if fold(each) not in map(fold, set(taken)))

    def _adopted(self, name: str, regions: Sequence[str], ids: Sequence[str] = ()) -> _Topic:
        """The topic that stands for these regions."""
        documents = ids or [id_ for region in regions for id_ in self._places[region]]
        if self._atlas.method.regions_are_terms:
            return _Topic(name, documents)
        named = [region for region in regions if not self._atlas.is_label(region)]
        found = [self._places[region] for region in named if region not in self._topics]
        examples = [id_ for each in (found if regions else [ids]) for id_ in self._atlas.examples_for(each)]
        # A topic without examples is known by its name, which must go on drawing the same documents.
        by_name = [
            old
            for old in named
            if old in self._topics and not self._topics[old].keys() & {"examples", "labels"}
        ]
        return _Topic(name, documents, examples, regions, [old for old in by_name if old != name])

    def _hidden(self, name: str, ids: Sequence[str], replaces: Sequence[str]) -> _Topic:
        """All its documents are examples, so that no later edit or build can bring one back."""
        return _Topic(name, ids, sorted(ids), replaces, hide=True)

    def _best(
        self,
        goal: Sequence[_Topic],
        *ways: Callable[[], Trial],
        steps_first: bool = False,
        draws: bool = False,
    ) -> Trial:
        """The way that comes nearest to the goal, and moves the fewest others unless the edit `draws` them.

        Topics are given first. The goal must be reached, unless it is a whole view or regions are terms.
        """
        meant = {id_: "" if topic.hide else topic.name for topic in goal for id_ in topic.documents}
        trials, errors = [], []
        for way in reversed(ways) if steps_first else ways:
            try:
                trial = replace(way(), meant=meant)
            except UsageError as error:
                errors.append(error)
                continue
            missed, (moved, hidden) = _misplaced(trial, meant), side_effects(self._first, trial)
            if not missed and (draws or not (moved or hidden)):
                return trial
            if not missed or meant.keys() >= self._placed.keys() or self._atlas.method.regions_are_terms:
                reached = {id_: meant[id_] for id_ in meant.keys() - missed}
                trials.append(((len(missed), hidden, len(moved)), replace(trial, meant=reached)))
        if not trials:
            raise errors[0] if errors else RefusalError("overruled")
        return min(trials, key=lambda each: each[0])[1]

    def _tried(self, change: Change) -> Trial:
        inputs = self._build(change)
        inputs.atlas.view()
        return Trial(change, inputs)

    def _with_steps(self, steps: Sequence[Step], gone: Sequence[str] = ()) -> Trial:
        """A pin would keep its document on the map, so those of the documents that go are removed."""
        change: dict[Key, Any] = {("start", ""): [*self._spec.feedback.start, *map(str, steps)]}
        pinned = filter(self._spec.feedback.pins.get, self._references(gone))
        return self._tried(change | {("pins", id_): None for id_ in pinned})

    def _references(self, ids: Iterable[str]) -> list[str]:
        return list(map(self._atlas.reference_to, ids))

    def _with_topics(self, topics: Sequence[_Topic], others: Placement, also: Change | None = None) -> Trial:
        """Builds, and makes an example of each document that is out of place, until none is.

        `others` says where the remaining documents should stay. A found region that would lose some becomes a
        topic too. A mixed one is free to take another name.
        """
        by_name = {topic.name: topic for topic in topics}
        wanted = {**others, **{id_: "" if t.hide else t.name for t in topics for id_ in t.documents}}
        for rounds_left in reversed(range(_ROUNDS)):
            trial = self._tried({**dict(self._written(list(by_name.values()))), **(also or {})})
            wanted = self._overreach(trial, wanted) | wanted
            strays, placed = defaultdict(list), placement(trial.inputs.atlas.view())
            free, names = self._mixed - by_name.keys(), {"", *wanted.values()}
            for id_ in _misplaced(trial, wanted):
                if wanted[id_] not in free or placed.get(id_, "") in names:
                    strays[wanted[id_]].append(id_)
            strays.pop("", None)  # All that must be hidden are examples already.
            if not strays:
                break
            for name, ids in strays.items():
                topic = by_name.get(name) or self._adopted(name, [name])
                more = ids if rounds_left > 1 else [id_ for id_ in wanted if wanted[id_] == name]
                own = [id_ for id_ in (*topic.examples, *more) if wanted.get(id_, name) == name]
                by_name[name] = replace(
                    topic,
                    documents=[id_ for id_ in topic.documents if wanted.get(id_, name) == name],
                    examples=own,
                )
        return trial

    def _overreach(self, trial: Trial, wanted: Placement) -> dict[str, str]:
        """The documents that should not have followed an edit, with the regions that they came from.

        None may become hidden. And a few documents must not take their whole region along: the author can
        still merge it, but could not split it again.
        """
        placed, targets = placement(trial.inputs.atlas.view()), set(wanted.values())
        back = {id_: name for id_, name in self._placed.items() if id_ not in placed}
        for region in self._first.regions:
            ids = self._places[region.keyword]
            drawn = [
                id_ for id_ in ids if id_ not in wanted and placed.get(id_) in targets - {region.keyword}
            ]
            rest = sum(id_ not in wanted for id_ in ids)
            if 2 * len(drawn) > rest and 2 * rest > len(ids) and not region.mixed:
                back |= dict.fromkeys(drawn, region.keyword)
        return back

    def _written(self, topics: Sequence[_Topic]) -> Iterator[tuple[Key, Any]]:
        """A document is the example of one topic, and then needs no pin."""
        pins, written = self._spec.feedback.pins, self._references
        topics = [replace(t, documents=written(t.documents), examples=written(t.examples)) for t in topics]
        owner = {id_: topic.name for topic in topics for id_ in (*topic.documents, *topic.examples)}
        yield from ((("pins", id_), None) for id_ in pins if id_ in owner)
        untouched = dict(self._topics)
        for topic in topics:
            old = [untouched.pop(name) for name in (topic.name, *topic.replaces) if name in untouched]
            if any(row.get("hide") for row in old) and not topic.hide:
                raise RefusalError("name_in_use")
            words, examples, labels = (
                [each for row in old for each in row.get(key, ())] for key in ("words", "examples", "labels")
            )
            labels += [name for name in topic.replaces if name != topic.name and self._atlas.is_label(name)]
            own = [id_ for id_ in examples if owner.get(id_, topic.name) == topic.name]
            own += [*topic.examples, *filter(pins.get, topic.documents)]
            words += topic.words
            row = _row({"name": topic.name}, words=words, examples=own, labels=labels, hide=topic.hide)
            yield from ((("topics", each["name"]), None) for each in old[1:])
            yield ("topics", old[0]["name"] if old else topic.name), row
        yield from self._without(owner.keys(), untouched)

    def _without(self, ids: Set[str], topics: Iterable[str]) -> Iterator[tuple[Key, Any]]:
        """These documents are no longer examples of these topics."""
        for name in topics:
            if not ids.isdisjoint(examples := self._topics[name].get("examples", ())):
                yield (
                    ("topics", name),
                    _row(self._topics[name], examples=[id_ for id_ in examples if id_ not in ids]),
                )


def _row(topic: Mapping[str, Any], **values: Any) -> dict[str, Any]:
    """The topic with these values, and without repeated items or defaults."""
    filled = ((key, value) for key, value in {**topic, **values}.items() if value)
    return {key: list(dict.fromkeys(value)) if isinstance(value, list) else value for key, value in filled}


def _misplaced(trial: Trial, wanted: Placement) -> list[str]:
    """An empty name stands for a document that should not be on the map."""
    placed = placement(trial.inputs.atlas.view())
    return [id_ for id_, name in wanted.items() if placed.get(id_, "") != name]
