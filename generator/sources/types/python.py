"""`python`: the docstrings of installed packages."""

import inspect
import os
import pkgutil
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

from generator.documents import Collection, Credit, Document
from generator.errors import SomsiteError
from generator.runtime.cache import digest
from generator.sources.job import Job
from generator.spec.sources import PythonSource

Exclusions = dict[str, bool]  # It says of each pattern whether it has matched.

_NOT_API = ("tests", "test", "conftest", "setup", "externals", "vendor", "vendored", "experimental")
_SECONDS_A_PACKAGE = 2.0


def read(source: PythonSource, job: Job) -> Collection:
    keys = [digest(name, _source_digest(name), *source.exclude) for name in source.packages]
    found = job.runtime.derive(
        "Reading packages",
        entries,
        keys,
        lambda i: (source.packages[i], source.exclude),
        lambda _: _SECONDS_A_PACKAGE,
        "processes",
    )
    job.report_unmatched(one for one in source.exclude if not any(one in matched for _, matched in found))
    documents = (
        Document(name, name.rpartition(".")[2], text, (source.link or "").replace("{name}", name))
        for package, _ in found
        for name, text in package
    )
    return Collection(tuple(documents), credits=tuple(Credit(name) for name in source.packages))


def _source_digest(package: str) -> str:
    """The package is not imported for this, since that may take seconds."""
    spec = find_spec(package.partition(".")[0])
    if spec is None:
        raise SomsiteError(f"no package `{package}` is installed beside somsite; give its import name")
    paths = [Path(spec.origin)] if spec.has_location and spec.origin else []
    for location in spec.submodule_search_locations or ():
        for folder, subfolders, names in os.walk(location):
            subfolders[:] = sorted(set(subfolders) - {*_NOT_API, "__pycache__"})
            paths += [Path(folder, name) for name in sorted(names) if name.endswith(".py")]
    return digest(*(path.read_bytes() for path in paths))


def entries(package: str, patterns: Sequence[str]) -> tuple[list[tuple[str, str]], list[str]]:
    """Gives each public class's and function's dotted name and prose, and the patterns that matched."""
    from generator.sources.formats.markup.docstrings import prose

    exclude = dict.fromkeys(patterns, False)
    names: dict[int, list[tuple[bool, int, str, str]]] = {}
    with warnings.catch_warnings(action="ignore"):
        try:
            root = import_module(package)
        except Exception as error:
            raise SomsiteError(f"the package `{package}` cannot be imported: {error}") from None
        for module in _public_modules(root, exclude):
            for name, member in _public_members(module, exclude):
                # Of several names, keep the one where it is defined, or else the shortest.
                rank = (member.__module__ != module.__name__, name.count("."))
                names.setdefault(id(member), []).append((*rank, name, member.__doc__ or ""))
    found = sorted((name, prose(docstring)) for *_, name, docstring in map(min, names.values()))
    return found, [pattern for pattern, has_matched in exclude.items() if has_matched]


def _is_public(name: str, exclude: Exclusions) -> bool:
    matching = [pattern for pattern in exclude if fnmatchcase(name, pattern)]
    exclude.update(dict.fromkeys(matching, True))
    return not (matching or name.rpartition(".")[2].startswith("_"))


def _public_modules(module: ModuleType, exclude: Exclusions) -> Iterator[ModuleType]:
    yield module
    for found in pkgutil.iter_modules(getattr(module, "__path__", [])):
        name = f"{module.__name__}.{found.name}"
        if found.name not in _NOT_API and _is_public(name, exclude):
            # Optional parts raise anything when what they need is missing.
            with suppress(Exception, SystemExit):
                yield from _public_modules(import_module(name), exclude)


def _public_members(module: ModuleType, exclude: Exclusions) -> Iterator[tuple[str, object]]:
    exported = getattr(module, "__all__", None)
    for short in exported or list(vars(module)):
        name, member = f"{module.__name__}.{short}", None
        with suppress(ImportError, AttributeError):
            member = getattr(module, short)
        home = getattr(member, "__module__", None) or ""
        is_own = exported or f"{home}.".startswith(f"{module.__name__}.")
        is_code = inspect.isclass(member) or inspect.isroutine(member)
        if is_code and home and is_own and member.__doc__ and _is_public(name, exclude):
            yield name, member
