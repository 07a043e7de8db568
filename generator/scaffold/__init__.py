"""`somsite new` writes a commented spec, and whatever else a site lacks. No file is overwritten."""

import json
import os
import re
import shlex
import tomllib
from collections.abc import Iterator, Sequence
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import urlsplit

import jinja2

from generator.errors import UsageError
from generator.runtime.atomic import write_atomically
from generator.sources import guess_source
from generator.sources.guess import holds_built_site
from generator.spec.load import toml, validated
from generator.spec.model import Spec
from generator.spec.names import SpecFile, comparable, find_specs, readable, shown
from generator.spec.schema import schema_text

WORKFLOW = Path(".github/workflows/pages.yml")
_SAMPLE = Path("sample.csv")  # made-up messages to a railway's help desk, which the tutorial uses
_IGNORED = ("snapshots/", ".somsite/")
# A site moves between systems, so a name must be a file name on all of them.
_UNUSABLE_NAME = re.compile(
    r'[<>:"/\\|?*\x00-\x1f]|^(\.|~\$|\s*$)|^(con|prn|aux|nul|com\d|lpt\d)$', re.IGNORECASE
)

_LONGEST_NAME = 200  # bytes


def new_spec(
    root: Path,
    name: str,
    queries: Sequence[str],
    origin: str,
    title: str,
    language: str,
    *,
    sample: bool = False,
) -> Iterator[str]:
    """Yields what it has done."""
    file = _free_file(root, name.removesuffix(".toml"))
    if sample and origin:
        raise UsageError("--sample and --from exclude each other")
    if not (queries or origin or sample):
        raise UsageError(
            'say what to map: --query "some words" searches Wikipedia; --from takes a path or URL; '
            "--sample gives documents to try"
        )
    source = _source_table(origin, file.path.parent) if origin else {"type": "wikipedia"}
    source = {"type": "table", "path": f"../{_SAMPLE}"} if sample else source
    is_site = source["type"] == "files" and holds_built_site(Path(origin).expanduser())
    text = _filled(
        "spec.toml",
        title=title or file.name,
        queries=queries,
        language=language,
        source=source,
        is_site=is_site,
    )
    validated(Spec, tomllib.loads(text), shown(file.path), file.path.parent)
    yield from _create(root, file.path.relative_to(root), text)
    if sample:
        rows = (Path(__file__).parent / _SAMPLE).read_text("utf-8")
        yield from list(_create(root, _SAMPLE, rows)) or [f"kept {_SAMPLE}, which the map reads as it is"]
    yield from _create(root, Path("site.toml"), _filled("site.toml"))
    yield from _create(root, Path("spec.schema.json"), schema_text())
    yield from _ignore_private_files(root / ".gitignore")
    (root / "output").mkdir(exist_ok=True)
    if is_site:
        into = shlex.quote(readable((Path(origin).expanduser() / "map").as_posix()))
        yield f"This is a built site. `somsite build --into {into}` adds the map, with links to its pages."


def new_workflow(root: Path) -> Iterator[str]:
    origin = public_origin(distribution("somsite").read_text("direct_url.json"))
    yield from list(_create(root, WORKFLOW, _filled("pages.yml", origin=origin))) or [f"kept {WORKFLOW}"]
    if not origin:
        yield "On GitHub, set the repository variable SOMSITE_SOURCE to git+URL of a copy of somsite."


def public_origin(direct_url: str | None) -> str:
    """Names the installed commit, if a workflow could fetch it too. Credentials are left out."""
    record = json.loads(direct_url or "{}")
    url, commit = urlsplit(record.get("url", "")), record.get("vcs_info", {}).get("commit_id")
    origin = f"git+https://{url.netloc.rpartition('@')[2]}{url.path}@{commit}"
    return origin.replace("'", "%27") if commit and url.scheme == "https" else ""


def _free_file(root: Path, name: str) -> SpecFile:
    if _UNUSABLE_NAME.search(name) or len(os.fsencode(name)) > _LONGEST_NAME:
        raise UsageError(
            f"{readable(name)!r} cannot be a file's name; give a plain one, and the rest as --title"
        )
    file = SpecFile(root / "queries" / f"{name}.toml")
    for other in find_specs(root) if file.path.parent.is_dir() else ():
        if comparable(other.page) == comparable(file.page):
            raise UsageError(f"{shown(other.path)} already exists; choose another name")
    return file


def _source_table(origin: str, spec_folder: Path) -> dict[str, str]:
    table = guess_source(origin)
    if "path" in table:
        path = Path(table["path"]).expanduser().absolute()
        if path.anchor == spec_folder.anchor:
            path = Path(os.path.relpath(path, spec_folder.resolve()))
        table["path"] = readable(path.as_posix())
    return table


def _filled(template: str, **values: object) -> str:
    environment = jinja2.Environment(loader=jinja2.PackageLoader(__name__, "."), trim_blocks=True)
    environment.filters["toml"] = toml
    return environment.get_template(f"{template}.jinja").render(values).rstrip() + "\n"


def _create(root: Path, path: Path, text: str) -> Iterator[str]:
    if not (root / path).exists():
        write_atomically(root / path, text.encode())
        yield f"wrote {readable(path.as_posix())}"


def _ignore_private_files(path: Path) -> Iterator[str]:
    """Snapshots hold other people's pages whole, which a public repository must not."""
    present = path.read_bytes() if path.exists() else b""
    if missing := [line.encode() for line in _IGNORED if line.encode() not in present.splitlines()]:
        with path.open("ab") as file:
            file.write(b"\n" * (present[-1:] not in (b"", b"\n")) + b"\n".join(missing) + b"\n")
        yield f"{'added to' if present else 'wrote'} .gitignore"
