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
from generator.maps.feedback.targets import find_target, spelt_as_in
from generator.maps.methods.communities import region_edits, steps
from generator.maps.methods.protocol import Target, region_named
from generator.maps.view import View
from generator.steps import Step, fold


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
        targets = [find_target(self._method, view, keyword) for keyword in step.keywords]
        match step.kind:
            case "enlarge":
                return self._method.keeping_regions(view, lambda v: steps.enlarge(v, targets[0]))
            case "delete":
                going = deleted_documents(self._method, view, step, targets[0])
                return self._method.keeping_regions(view, lambda v: steps.delete(v, targets[0], going))
            case "focus":
                return self._focused(view, focused_documents(view, targets[0]))
            case "merge":
                renamed = self._renamed_merge(view, step, targets)
                return renamed or self._method.merge_keeping_regions(view, targets, merged_name(step))

    def _focused(self, view: View, documents: Ints) -> View:
        """Within one region, the finest trained view that holds the documents knows most about them."""
        regions = view.document_region[np.isin(view.documents, documents)]
        if (regions == regions[0]).all() and view.corpus is self._plan.first.corpus:
            view = self._plan.smallest_holding(documents)
            if len(view.documents) == len(documents):
                return view
        return self._method.keeping_regions(view, lambda v: steps.narrow(v, np.isin(v.documents, documents)))

    def _renamed_merge(self, view: View, step: Step, targets: list[Target]) -> View | None:
        """A name changes no layout, so a named merge is the precomputed one, renamed."""
        unnamed = replace(step, name="")
        if not self._plan.trains(view, unnamed):
            return None
        region_edits.check_name(view.regions, targets, step.name)
        merged, keyword = self._chains.follow(view, unnamed), merged_name(unnamed)
        if not region_named(merged, fold(keyword)) or region_named(merged, fold(step.name)):
            return None
        return self.follow(merged, Step("merge", (keyword,), step.name))
