"""Pages from templates. A site's own `site_templates/` overrides the built-in ones, file by file."""

import json
import traceback
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2
from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup

from generator.documents import safe_link
from generator.errors import SomsiteError
from generator.languages import ENGLISH, Language, language_for
from generator.page.data import Card, PageData
from generator.page.policy import Policy
from generator.runtime.cache import digest
from generator.spec.model import Page, SiteSettings

FOLDER = "site_templates"
BUILT_IN = Path(__file__).parents[2] / FOLDER
_SUFFIXES = (".html", ".css", ".svg", ".toml")
_STYLESHEETS = {
    "map": (
        "base.css",
        "controls.css",
        "panel.css",
        "search.css",
        "facets.css",
        "map.css",
        "devices.css",
        "report.css",
        "custom.css",
    ),
    "index": ("base.css", "index.css", "custom.css"),
}
_OWN_LOOK = Page()

Warn = Callable[[str], None]  # is told what the templates ask for in vain


@dataclass(frozen=True)
class Entry:
    """A map in the gallery."""

    file_name: str
    title: str
    description: str
    card: Card


def picture_name(file_name: str) -> str:
    """The file name of a map's picture for link previews, which lies beside its page."""
    return file_name.removesuffix(".html") + ".png"


def related_names(file_name: str) -> tuple[str, str]:
    """The file names of a map's related documents and of their script, which lie beside its page."""
    name = file_name.removesuffix(".html")
    return f"{name}.related.json", f"{name}.related.js"


def render_map(
    data: PageData,
    *,
    title: str,
    description: str,
    file_name: str,
    site: SiteSettings,
    root: Path,
    live: bool = False,
    look: Page = _OWN_LOOK,
    warn: Warn | None = None,
) -> str:
    page = {"title": title, "description": description, "url": _public_url(site, file_name)}
    page["image"] = _public_url(site, picture_name(file_name))
    return _render("map", root, live, data.card.language, look, warn, site=site, data=data, **page)


def render_index(
    entries: Sequence[Entry], *, site: SiteSettings, root: Path, live: bool = False, warn: Warn | None = None
) -> str:
    """The gallery is in the language of most maps. English wins a tie."""
    uses = Counter(entry.card.language for entry in entries)
    language = max([ENGLISH, *sorted(uses)], key=uses.__getitem__)
    page = {"title": site.title, "description": site.description, "url": _public_url(site, "")}
    page["image"] = _public_url(site, picture_name(entries[0].file_name)) if entries else ""
    return _render("index", root, live, language, _OWN_LOOK, warn, site=site, entries=entries, **page)


def render_related(data: PageData, file_name: str, root: Path) -> tuple[str, str]:
    """The JSON of a map's related documents, and the script that shows them on the pages of a site."""
    table = {"map": quote(file_name), "documents": data.related}
    phrases = htmlsafe_json_dumps(language_for(root, "auto", data.card.language).table("related"))
    script = f"((somsiteRelated)=>{{{_bundle('related')}}})({phrases});"
    return json.dumps(table, ensure_ascii=False, separators=(",", ":")), script


def templates_digest(root: Path) -> str:
    """A digest of everything that goes into a page, apart from its data."""
    parts: list[str | bytes] = [_bundle("loader"), _bundle("live")]
    for folder in (BUILT_IN, root / FOLDER):
        for path in sorted(folder.rglob("*")):
            if path.suffix in _SUFFIXES and path.is_file():
                parts += [path.relative_to(folder).as_posix(), path.read_bytes()]
    return digest(*parts)


def phrase_script(language: Language, tables: Sequence[str]) -> str:
    """Hands these tables to the scripts that follow. The JSON is escaped, so no phrase can end the script."""
    phrases = {key: phrase for table in tables for key, phrase in language.table(table).items()}
    written = htmlsafe_json_dumps(phrases, default=asdict, ensure_ascii=False, separators=(",", ":"))
    return f"window.somsitePhrases={written};"


def _public_url(site: SiteSettings, file_name: str) -> str:
    return f"{site.url.rstrip('/')}/{quote(file_name)}" if site.url else ""


def _bundle(name: str) -> str:
    path = BUILT_IN / "dist" / f"{name}.js"
    if not path.exists():
        raise SomsiteError("the viewer has not been bundled: install somsite again")
    return path.read_text("utf-8")


@lru_cache(maxsize=4)
def _environment(root: Path, _templates: str) -> jinja2.Environment:
    """A new one is made when the templates' digest changes. Jinja itself would trust their file times."""
    built_in = jinja2.FileSystemLoader(BUILT_IN)
    own = jinja2.FileSystemLoader(root / FOLDER, encoding="utf-8-sig")
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader([own, built_in, jinja2.PrefixLoader({"somsite": built_in})]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["safe_link"] = safe_link
    return environment


def _stylesheet(root: Path, name: str) -> str:
    own = root / FOLDER / name
    return (own if own.exists() else BUILT_IN / name).read_text("utf-8-sig")


def _style(kind: str, root: Path, look: Page, *, live: bool) -> str:
    """The site's style sheets lie in a layer under the page's own, so that they cannot break its layout."""
    *own, custom = (_stylesheet(root, name) for name in [*["editor.css"] * live, *_STYLESHEETS[kind]])
    if not look.stylesheets:
        return "".join([*own, custom])
    imports = (f'@import "{address}" layer(site);' for address in look.stylesheets)
    return "".join(["@layer plain,site,guard;", *imports, *own, _stylesheet(root, "site.css"), custom])


def _render(
    kind: str, root: Path, live: bool, code: str, look: Page, warn: Warn | None, **context: Any
) -> str:
    # A map that was built earlier may be in a language whose catalogue has since been removed.
    language, is_map = language_for(root, "auto", code), kind == "map"
    if is_map:
        language = language.calling(context["data"].card.noun)
    tables = ["viewer"] * is_map + ["watch"] * live
    scripts = [phrase_script(language, tables)] if tables else []
    scripts += [_bundle(name) for name in ["live"] * live + ["loader"] * is_map]
    allowed = [*scripts, _bundle("viewer")] if is_map else scripts  # The loader starts the viewer.
    environment = _environment(root, templates_digest(root))
    try:
        style = _style(kind, root, look, live=live)
        policy = Policy.of(style, allowed, look, live=live)
        html = environment.get_template(f"{kind}.html").render(
            policy=Markup(str(policy)),
            style=Markup(style),
            scripts=[Markup(script) for script in scripts],
            language=language.code,
            say=language.say,
            calling=language.calling,
            look=look,
            **context,
        )
    except Exception as error:  # A template is the author's code, and can raise anything.
        raise SomsiteError(f"{_place(error)}: {_cause(error)}") from None
    if warn and (root / FOLDER).is_dir() and (blocked := policy.blocked_in(html)):
        warn(f"  warning: {FOLDER}/ asks for what the page's policy blocks: {blocked}")
    return html


def _place(error: Exception) -> str:
    """Jinja puts each template's file and line into the traceback."""
    frames = [
        frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.endswith(_SUFFIXES)
    ]
    return f"{FOLDER}/{Path(frames[-1].filename).name}, line {frames[-1].lineno}" if frames else FOLDER


def _cause(error: Exception) -> str:
    if isinstance(error, jinja2.TemplateNotFound):
        return f"there is no template {error.name}"
    if isinstance(error, UnicodeDecodeError):
        return "a file is not saved as UTF-8"
    if isinstance(error, KeyError):
        return f"{error} is missing"
    return (error.message if isinstance(error, jinja2.TemplateError) else None) or str(error)
