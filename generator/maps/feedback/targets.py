"""Finds what a step's keyword stands for in a view."""

from dataclasses import replace
from difflib import get_close_matches
from functools import partial

from generator.errors import UsageError
from generator.maps.feedback.filters import filtered
from generator.maps.methods.protocol import Method, Target
from generator.maps.view import View
from generator.steps import Step, fold, is_quoted, quoted, unquoted

_NEAREST, _LISTED_REGIONS = 3, 25


def targets_of(method: Method, view: View, step: Step) -> list[Target]:
    if step.kind == "map":
        return [filtered(view, step)]
    return [find_target(method, view, keyword) for keyword in step.keywords]


def find_target(method: Method, view: View, keyword: str) -> Target:
    wanted = fold(unquoted(keyword, view.folded_names))
    term = view.corpus.spellings.get(wanted)
    keys = (wanted,) if term is None else (wanted, fold(view.corpus.names[term]))
    # "elections" finds the region "election".
    place = partial(method.target, view, in_quotes=is_quoted(keyword, view.folded_names))
    for key in keys:
        if target := place(key) or place(_behind_alias(view, key)):
            return target
    if term is not None and (plain := Target(view.corpus.names[term])).holders(view).any():
        return plain
    raise UsageError(f"no region or term of this view is called {keyword!r}; {suggestions(view, keyword)}")


def _behind_alias(view: View, key: str) -> str:
    parts = (part for region in view.regions for part in (region, *region.subregions))
    return next((fold(part.keyword) for part in parts if key in map(fold, part.aliases)), key)


def spelt_as_in(method: Method, view: View, step: Step) -> Step:
    """One spelling for all the ways to write a step."""
    if step.kind == "map":
        return step
    keywords = {_spelling(method, view, find_target(method, view, keyword)) for keyword in step.keywords}
    if step.kind == "merge" and len(keywords) == 1 and not step.name:
        raise UsageError(f"these are all spellings of {keywords.pop()!r}, so there is nothing to merge")
    return replace(step, keywords=tuple(sorted(keywords, key=fold)))


def with_terms_quoted(method: Method, view: View, step: Step) -> Step:
    """The step as a spec must have it."""
    if step.kind == "map":
        return step
    targets = targets_of(method, view, step)
    return replace(step, keywords=tuple(method.written(target, view.folded_names) for target in targets))


def _spelling(method: Method, view: View, target: Target) -> str:
    """A plain term needs its quotes where a region is called the same."""
    shadowed = target.region < 0 and find_target(method, view, target.keyword).region >= 0
    return quoted(target.keyword, view.folded_names) if shadowed else target.keyword


def suggestions(view: View, keyword: str) -> str:
    parts = [part for region in view.regions for part in (region, *region.subregions)]
    # A region that has the keyword among its terms is the likeliest to have been renamed from it.
    nearest = [part.keyword for part in parts if fold(keyword) in map(fold, (part.companion, *part.terms))]
    known = {fold(name): name for part in parts for name in (*part.terms, part.keyword)}
    nearest = nearest or [known[key] for key in get_close_matches(fold(keyword), known, _NEAREST)]
    regions = "its regions are " + ", ".join(region.keyword for region in view.regions[:_LISTED_REGIONS])
    return f"the nearest are {', '.join(nearest[:_NEAREST])}; {regions}" if nearest else regions
