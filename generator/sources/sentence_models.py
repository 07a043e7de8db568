"""Finds a sentence model's files: in a folder, or in the Hugging Face cache after one download.

This module imports no numerical library, because a build that has nothing to do also calls it.
"""

import json
import os
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from generator.errors import SomsiteError, UsageError
from generator.runtime import Runtime
from generator.runtime.cache import digest
from generator.runtime.progress import Reporter

ENGLISH = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# The model reads this many tokens of a text. More give hardly a better map, and English needs the fewest.
TOKENS, _ENGLISH_TOKENS = 96, 64


@dataclass(frozen=True)
class _Layout:
    """The files in which a model may come."""

    required: tuple[str, ...]  # The tokenizer comes first, and the weights second.
    optional: tuple[str, ...] = ()


_TOKENIZER, _POOLING, _PROMPTS = (
    "tokenizer.json",
    "1_Pooling/config.json",
    "config_sentence_transformers.json",
)
_BERT = (_TOKENIZER, "model.safetensors", "config.json")
_LAYOUTS = (
    *(
        _Layout((_TOKENIZER, graph), (_POOLING, _PROMPTS, f"{graph}_data", f"{graph}.data"))
        for graph in ("onnx/model.onnx", "model.onnx")
    ),
    _Layout(_BERT, (_POOLING, _PROMPTS)),
)
_NEEDED = "tokenizer.json, and model.onnx, onnx/model.onnx, or a BERT's model.safetensors and config.json"
# Each default model is pinned to a commit, so that a change on the hub cannot change a map.
_DEFAULTS = {
    ENGLISH: ("751bff37182d3f1213fa05d7196b954e230abad9", _Layout((_TOKENIZER, "onnx/model_quantized.onnx"))),
    MULTILINGUAL: ("e8f8c211226b894fcb81acc59f3b34ba3efd5f42", _Layout(_BERT)),
}
_CONNECT_SECONDS = 3
_SLOW_FAILURE_SECONDS, _RETRY_SECONDS = 2, 600

_slow_failures: dict[str, bytes] = {}  # These also serve a program that has no site, and so no cache.


class UnavailableError(SomsiteError):
    """The model cannot be had here and now."""


@dataclass(frozen=True)
class Model:
    tokenizer: Path
    weights: Path
    identity: str  # It changes whenever the files do.
    pooling: Path | None = None  # This and `prompts` are settings files of sentence-transformers.
    prompts: Path | None = None

    def is_default(self, name: str) -> bool:
        return self.tokenizer.parent.name == _DEFAULTS[name][0]

    @property
    def tokens(self) -> int:
        return _ENGLISH_TOKENS if self.is_default(ENGLISH) else TOKENS


def folder_files(folder: Path) -> list[Path]:
    """Lists every file that a model in this folder may be read from."""
    names = (name for layout in _LAYOUTS for name in (*layout.required, *layout.optional))
    return [folder / name for name in dict.fromkeys(names)]


def find_model(name: str, runtime: Runtime) -> Model:
    """`name` is the absolute path of a folder, or a name on the hub with an optional `@revision`."""
    if not find_spec("onnxruntime"):
        raise UnavailableError("onnxruntime, which runs the sentence model, is not installed")
    return _in_folder(Path(name)) if Path(name).is_absolute() else _from_hub(name, runtime)


def default_model(name: str, runtime: Runtime) -> Model | None:
    """A build can do without a default model, and then says so."""
    try:
        return find_model(name, runtime)
    except UnavailableError as error:
        runtime.reporter.say(f"  note: {error}; mapping by words alone (`semantic = false` always does)")
        return None


def _first_complete(layouts: tuple[_Layout, ...], find: Callable[[str], Any]) -> dict[str, Any]:
    """Looks up the files of the first layout that is complete. `find` gives None for a missing file."""
    for layout in layouts:
        found = {file: find(file) for file in layout.required}
        if None not in found.values():
            return found | {file: one for file in layout.optional if (one := find(file)) is not None}
    return {}


def _model(paths: Mapping[str, Path], identity: str) -> Model:
    tokenizer, weights, *_ = paths.values()
    return Model(tokenizer, weights, identity, paths.get(_POOLING), paths.get(_PROMPTS))


def _files_in(folder: Path, layouts: tuple[_Layout, ...]) -> dict[str, Path]:
    return _first_complete(layouts, lambda file: folder / file if (folder / file).is_file() else None)


def _in_folder(folder: Path) -> Model:
    if paths := _files_in(folder, _LAYOUTS):
        return _model(paths, digest(*(digest(path.read_bytes()) for path in paths.values())))
    raise UsageError(f"text.semantic: {folder} must hold {_NEEDED}")


def _from_hub(name: str, runtime: Runtime) -> Model:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import constants

    repository, _, revision = name.partition("@")
    pinned, layout = _DEFAULTS.get(repository, ("main", None))
    revision, layouts = revision or pinned, (layout,) if layout else _LAYOUTS

    # A commit's folder is looked into directly, because importing the hub's client takes a tenth of a second.
    folder = Path(constants.HF_HUB_CACHE, f"models--{repository.replace('/', '--')}", "snapshots", revision)
    paths = _files_in(folder, layouts) if layout else {}
    paths = paths or _first_complete(layouts, partial(_cached, repository, revision))
    if not paths and runtime.offline:
        raise UnavailableError(f"the sentence model {name} is not downloaded yet, and the build is offline")
    if not paths:
        paths = _unless_just_failed(name, runtime, lambda: _download(repository, revision, layouts, runtime))
    return _model(paths, digest(*map(str, paths.values())))  # The paths hold the model's commit.


def _cached(repository: str, revision: str, file: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache
    from huggingface_hub.errors import HFValidationError

    try:
        path = try_to_load_from_cache(repository, file, revision=revision)
    except HFValidationError:
        raise UsageError(
            f"text.semantic: {repository!r} is neither a folder beside the spec "
            "nor a hub name like 'owner/model'"
        ) from None
    return Path(path) if isinstance(path, str) else None


def _unless_just_failed(
    name: str, runtime: Runtime, download: Callable[[], dict[str, Path]]
) -> dict[str, Path]:
    """A slow failure, such as a time-out, is remembered for a while, so that only one build waits for it."""
    key, started = f"model-failure:{name}", time.time()
    remembered = _slow_failures.get(key) or runtime.cache.read([key]).get(key)
    failed_at, reason = json.loads(remembered or '[0, ""]')
    if runtime.refresh or not 0 <= started - failed_at < _RETRY_SECONDS:
        try:
            return download()
        except Exception as error:  # The hub's client also raises the errors of its HTTP library.
            reason = _cause(error)
        if time.time() - started > _SLOW_FAILURE_SECONDS:
            reason += f"; tried again after {_RETRY_SECONDS // 60} minutes or with --refresh"
            _slow_failures[key] = json.dumps([time.time(), reason]).encode()
            runtime.cache.write({key: _slow_failures[key]})
    raise UnavailableError(f"the sentence model {name} cannot be downloaded ({reason})")


def _download(
    repository: str, revision: str, layouts: tuple[_Layout, ...], runtime: Runtime
) -> dict[str, Path]:
    """The sizes are asked for first. That request fails at once, where a download would retry for 30 s."""
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url

    timeout: Any = (_CONNECT_SECONDS, constants.HF_HUB_ETAG_TIMEOUT)

    def size(file: str) -> int | None:
        try:
            return (
                get_hf_file_metadata(hf_hub_url(repository, file, revision=revision), timeout=timeout).size
                or 0
            )
        except Exception as error:
            if _status(error) != 404:
                raise
            return None

    if not (sizes := _first_complete(layouts, size)):
        raise UnavailableError(f"HTTP 404; it must hold {_NEEDED}")
    Reporter(runtime.reporter.stream or sys.stderr).say(
        f"  downloading the sentence model {repository} from Hugging Face, once: "
        f"{sum(sizes.values()) / 1e6:,.0f} MB"
    )
    # The optional files come first, so that an interrupted download never looks complete.
    paths = {file: Path(hf_hub_download(repository, file, revision=revision)) for file in reversed(sizes)}
    return {file: paths[file] for file in sizes}


def _status(error: BaseException) -> int | None:
    return getattr(getattr(error, "response", None), "status_code", None)


def _cause(error: BaseException) -> str:
    """Gives the cause in a few words, since the client's own messages run to a paragraph."""
    if isinstance(error, UnavailableError):
        return str(error)
    if status := _status(error):
        return f"HTTP {status}"
    cause = error.__cause__
    return getattr(error, "strerror", None) or (_cause(cause) if cause else "no connection to Hugging Face")
