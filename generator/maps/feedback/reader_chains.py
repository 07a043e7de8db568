"""What a reader's chain means: the same documents, regions and names as the page finds without Python.

A step that the page holds gives its trained view. Any other keeps the regions, which is set arithmetic that
the viewer's `model/edits.ts` can do as well; only the layout is trained here and arranged there.
"""

from dataclasses import replace

import numpy as np

from generator.arrays import Ints
from generator.maps.feedback.chains import Chains
from generator.maps.feedback.next_view import deleted_documents, focused_documents, merged_name
from generator.maps.feedback.plan import Plan
from generator.maps.feedback.targets import spelt_as_in, targets_of
from generator.maps.methods.communities import region_edits, steps
from generator.maps.methods.protocol import Target, region_named
from generator.maps.view import View
from generator.steps import Step, fold, unquoted


class ReaderChains:
    def __init__(self, chains: Chains, plan: Plan) -> None:
        self._chains, self._plan, self._method = chains, plan, chains.method
        self._views: dict[tuple[View, Step], View] = {}

    def follow(self, view: View, step: Step) -> View:
        step = spelt_as_in(self._method, view, step)
        if self._plan.trains(view, step):
            return self._chains.follow(view, step)
        if (view, step) not in self._views:
            self._views[view, step] = replace(self._with_regions_kept(view, step), steps=(*view.steps, step))
        return self._views[view, step]

    def _with_regions_kept(self, view: View, step: Step) -> View:
        targets = targets_of(self._method, view, step)
        if step.kind == "merge" and (renamed := self._renamed_merge(view, step, targets)):
            return renamed
        view = _with_spare_terms(view)
        match step.kind:
            case "enlarge":
                return self._method.keeping_regions(view, lambda v: steps.enlarge(v, targets[0]))
            case "delete":
                going = deleted_documents(self._method, view, step, targets[0])
                return self._method.keeping_regions(view, lambda v: steps.delete(v, targets[0], going))
            case "merge":
                return self._method.merge_keeping_regions(view, targets, merged_name(step, targets))
        return self._focused(view, focused_documents(view, targets[0]))

    def _focused(self, view: View, documents: Ints) -> View:
        """The smallest trained view that holds the documents knows most about them.

        Documents of several regions stay in those, unless that view is smaller than the present one.
        """
        if view.corpus is not self._plan.first.corpus:
            return self._narrowed(view, documents)
        regions = view.document_region[np.isin(view.documents, documents)]
        finest = self._plan.smallest_holding(documents)
        if (regions != regions[0]).any() and len(finest.documents) >= len(view.documents):
            return self._narrowed(view, documents)
        deletes = [
            step.keyword for step in view.steps[len(self._plan.first.steps) :] if step.kind == "delete"
        ]
        deleted = list(dict.fromkeys(name for keyword in deletes for name in (keyword, unquoted(keyword))))
        finest = region_edits.without_deleted(_with_spare_terms(finest), deleted)
        if len(finest.documents) > len(documents):
            finest = self._narrowed(finest, documents)
        return region_edits.with_given_names(view, finest)

    def _narrowed(self, view: View, documents: Ints) -> View:
        return self._method.keeping_regions(view, lambda v: steps.narrow(v, np.isin(v.documents, documents)))

    def _renamed_merge(self, view: View, step: Step, targets: list[Target]) -> View | None:
        """A name changes no layout, so a named merge is the precomputed one, renamed."""
        unnamed = replace(step, name="")
        if not self._plan.trains(view, unnamed):
            return None
        region_edits.check_name(view.regions, targets, step.name)
        merged, keyword = self._chains.follow(view, unnamed), merged_name(unnamed, targets)
        if not region_named(merged, fold(keyword)) or region_named(merged, fold(step.name)):
            return None
        return self.follow(merged, Step("merge", (keyword,), step.name))


def _with_spare_terms(view: View) -> View:
    return replace(view, regions=region_edits.with_spare_terms(view.regions))
