"""One map's unsaved edits, and the saving and undoing of them.

The page never shows an edit that it has worked out for itself. It shows what the spec builds once the edit is
written into its text, and Save writes that very text. So what is saved is what was shown.
"""

import os
import shutil
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from generator import limits
from generator.build.computed import Inputs, record_for
from generator.build.map_page import rendered
from generator.errors import SomsiteError, UsageError
from generator.presets import settings_of
from generator.records.storage import NO_RECORD, RecordFile, read_record, write_record
from generator.runtime.atomic import write_atomically
from generator.runtime.cache import digest
from generator.spec.load import validated
from generator.spec.model import Spec
from generator.spec.names import SpecFile, shown
from generator.watch.edits import Planner, RefusalError, Request, side_effects
from generator.watch.spec_writer import Change, changed, entries, text_of
from generator.watch.state import LivePage

if TYPE_CHECKING:
    from generator.atlas import Atlas


def draft_page(file: SpecFile, inputs: Inputs, content: bytes) -> LivePage:
    """Only the first view, which is quick to build. The server supplies the rest on demand."""
    from generator.page.payload import page_data

    html = rendered(file, inputs, page_data(inputs.atlas, draft=True), live=True)
    return LivePage(html, digest(html), inputs, tuple(inputs.atlas.changes), content, is_draft=True)


@dataclass(frozen=True, eq=False, kw_only=True)
class _Edited(Inputs):
    """Only topics and feedback differ from `base`, so the documents need not be read and grouped again."""

    base: Inputs

    def _new_atlas(self, _on_read: object) -> "Atlas":
        return self.base.atlas.with_spec(self.spec)


@dataclass(frozen=True)
class _Edit:
    change: Change
    before: Change  # the values that it replaced


@dataclass(frozen=True)
class _Save:
    edits: list[_Edit]
    before: bytes
    after: bytes
    record: RecordFile  # from before
    collection: object


class Editor:
    def __init__(self, file: SpecFile, saved: LivePage) -> None:
        self._file = file
        self.saved = self._shown = saved  # the page of the spec on disk, and the one with the edits
        self._edits: list[_Edit] = []
        self._undone: list[list[_Edit]] = []
        self._saves: list[_Save] = []
        self._dropped = 0
        self._record = NO_RECORD  # as it was on disk before the unsaved edits
        self._base: Inputs | None = None

    @property
    def unsaved(self) -> int:
        return len(self._edits)

    @property
    def page(self) -> LivePage:
        topics = self._inputs.spec.topics
        state = {
            "file": self._file.name + self._file.path.suffix,
            "unsaved": self.unsaved,
            "undo": bool(self._edits or self._last_save),
            "redo": bool(self._undone),
            "dropped": self._dropped,
            "canSort": settings_of(self._inputs.spec).regions != "keyword",
            "topics": [topic.name for topic in topics if not topic.hide],
            "hidden": [topic.name for topic in topics if topic.hide],
        }
        return replace(self._shown, editor=state)

    def follow(self, saved: LivePage) -> None:
        """The spec or the documents have changed. The unsaved edits are made again on top of that."""
        self.saved, self._base, edits = saved, None, self._edits
        try:
            self._replay(edits)
        except SomsiteError:
            self._replay([])
            self._undone.append(edits)
        self._dropped += len(edits) - len(self._edits)

    def handle(self, request: Request) -> dict[str, Any]:
        if request.version != self._shown.version:
            raise RefusalError("page_outdated")
        self._dropped, reply = 0, {}
        if request.action == "save":
            self._save()
        elif request.action == "undo":
            self._undo()
        elif request.action != "redo":
            reply = self._edit(request)
        elif self._undone:
            edits = [*self._edits, *self._undone[-1]]
            self._replay(edits)
            self._undone.pop()
            self._dropped = len(edits) - len(self._edits)
        return reply

    @property
    def _inputs(self) -> Inputs:
        assert self._shown.inputs
        return self._shown.inputs

    @property
    def _last_save(self) -> _Save | None:
        """It cannot be undone once the spec has been edited by hand."""
        return next((save for save in self._saves[-1:] if save.after == self.saved.content), None)

    def _edit(self, request: Request) -> dict[str, Any]:
        from generator.page.published import PublishedDocuments

        content, inputs = self._shown.content, self._inputs
        record = self._record_after(self._edits, content, inputs.record)
        planner = Planner(inputs, lambda change: self._inputs_for(changed(content, change), record))
        trial = planner.plan(request)
        views = trial.inputs.atlas.named_views  # These fail here, and not only after Save.
        moved, hidden = side_effects(inputs.atlas.view(), trial)
        if (edited := changed(content, trial.change)) != content:
            self._shown, present = draft_page(self._file, trial.inputs, edited), entries(inputs.spec)
            self._edits.append(_Edit(trial.change, {key: present.get(key) for key in trial.change}))
            self._undone.clear()
        numbers = {one.id: i for i, one in enumerate(PublishedDocuments(trial.inputs.atlas.view()).documents)}
        kept = dict(views).get(request.name, ()) if request.action == "keep" else ()
        return {"moved": [numbers[id_] for id_ in moved], "hidden": hidden, "steps": list(map(str, kept))}

    def _replay(self, edits: Sequence[_Edit]) -> None:
        """An edit is left out if the author has since changed the same values by hand."""
        content, record, kept = self.saved.content, NO_RECORD, list[_Edit]()
        for edit in edits:
            present = entries(self._spec_of(content))
            if all(present.get(key) == value for key, value in edit.before.items()):
                content, record = changed(content, edit.change), self._record_after(kept, content, record)
                kept.append(edit)
        self._shown = (
            draft_page(self._file, self._inputs_for(content, record), content) if kept else self.saved
        )
        self._edits = kept

    def _record_after(self, edits: Sequence[_Edit], content: bytes, record: RecordFile) -> RecordFile:
        """What the next edit is built with. The last of `edits` gave `content`, and was built with `record`.

        A step names found regions, which the next edit may rename. So it is first bound to its documents, as
        a build would do.
        """
        if not edits:
            self._record = record_for(self._file.path, self._inputs.spec, self._inputs.runtime.root)
            return self._record
        if all(kind == "topics" or value is None for (kind, _), value in edits[-1].change.items()):
            return record
        return replace(record, content=self._inputs_for(content, record).atlas.draft_record())

    def _save(self) -> None:
        if not self._edits:
            return
        inputs, before, after = self._inputs, self.saved.content, self._shown.content
        if read_record(inputs.runtime.root, self._file.path) != self._record:
            self._replay(self._edits)  # Another build has run, and the spec may now give another map.
            raise RefusalError("page_outdated")
        _replace(self._file.path, before, after)
        self._saves.append(_Save(self._edits, before, after, self._record, inputs.collection))
        self.saved, self._edits = self._shown, []
        self._write(inputs.record)

    def _undo(self) -> None:
        if self._edits:
            last = self._edits[-1]
            self._replay(self._edits[:-1])
            self._undone.append([last])
        elif save := self._last_save:
            _replace(self._file.path, save.after, save.before)
            self._undone.append(self._saves.pop().edits)
            if save.collection is self._inputs.collection:
                self._write(save.record)  # With its record, the former spec gives the former map.
            inputs = self._inputs_for(save.before, self._record_after([], save.before, NO_RECORD))
            self.saved = self._shown = draft_page(self._file, inputs, save.before)

    def _write(self, record: RecordFile) -> None:
        root, path = self._inputs.runtime.root, self._file.path
        if record.content:
            write_record(root, path, read_record(root, path), record.content)

    def _spec_of(self, content: bytes) -> Spec:
        path = self._file.path
        if len(content) > limits.SPEC_BYTES:
            raise UsageError(f"{shown(path)} would be larger than the limit of {limits.SPEC_BYTES:,} bytes")
        return validated(Spec, tomllib.loads(text_of(content)), shown(path), path.parent)

    def _inputs_for(self, content: bytes, record: RecordFile) -> Inputs:
        """The same that the watch will gather once this text is saved."""
        saved, spec = self.saved.inputs, self._spec_of(content)
        assert saved
        if not self._base or self._base.record != record:
            self._base = saved.with_record(record)
        return _Edited(spec, saved.collection, self._base.runtime, record, base=self._base)


def _replace(path: Path, expected: bytes, content: bytes) -> None:
    """Only if the file still holds what is expected. A link stays a link, and the permissions stay."""

    def check(written: Path) -> None:
        if not path.exists() or path.read_bytes() != expected:
            raise RefusalError("spec_changed")
        if not os.access(path, os.W_OK):
            raise RefusalError("spec_read_only")
        shutil.copymode(path, written)

    write_atomically(path.resolve(), content, before_replacing=check)
