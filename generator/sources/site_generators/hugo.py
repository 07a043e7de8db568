"""Which files Hugo builds for production, and at which addresses."""

import calendar
import re
import unicodedata
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from datetime import date
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Any

from generator.sources.formats.dates import iso_date
from generator.sources.formats.markup.front_matter import flattened
from generator.sources.formats.values import folded, unaccented
from generator.sources.site_generators import base
from generator.sources.site_generators.base import FrontMatter, Generator, Page, Settings
from generator.sources.unpublished import END, START, YES
from generator.spec.section import listed

_KINDS = (".toml", ".yaml", ".yml", ".json")
_SETTINGS = [name + kind for name in ("hugo", "config") for kind in _KINDS]
_PAGE_KINDS = (".md", ".markdown", ".html", ".htm", ".rst")  # Any other file is copied as it is.
_SECTION, _BUNDLE = "_index", "index"
_DATED_NAME = re.compile(r"(\d{4}-\d\d-\d\d)[-_ ]*(.*)")
# The front matter keys that give each date, unless `frontmatter` in the settings names others.
_DATE_KEYS = {
    "date": ["date", "publishdate", "pubdate", "published", "lastmod", "modified"],
    "publishdate": ["publishdate", "pubdate", "published", "date"],
    "expirydate": ["expirydate", "unpublishdate"],
}
_SETTINGS_DEPTH = 5
_GLOB_SIGNS = {"**": ".*", "*": "[^/]*", "?": "[^/]", "{": "(?:", ",": "|", "}": ")", "[!": "[^"}


def find(folder: Path, names: Collection[str]) -> Generator | None:
    """Many tools have a `config.yaml`, so such a file needs a further sign of Hugo."""
    file = base.first_file(folder, (name for name in _SETTINGS if name in names))
    has_folder = "config" in names and (folder / "config/_default").is_dir()
    is_named = has_folder or (file and (file.stem == "hugo" or "archetypes" in names))
    if not (is_named or (file and _may_be_hugos(file, names))):
        return None
    settings = _lowered(base.read_settings(file)) if file else {}
    for part in (*folder.glob("config/_default/*"), *folder.glob("config/production/*")):
        if part.suffix in _KINDS:
            settings = base.merged(settings, _settings_in(part))
    return Hugo(folder, settings)


def _may_be_hugos(file: Path, names: Collection[str]) -> bool:
    keys = r"(?im)^\W*(?:baseURL|contentDir|cascade|ignoreFiles|permalinks|theme)\b"
    text = base.settings_text(file)
    has_content = "content" in names or "contentdir" in text.lower()
    return has_content and (file.suffix == ".toml" or bool(re.search(keys, text)))


def _settings_in(part: Path) -> Settings:
    """A file in `config/` holds the table that it is named after, as in `permalinks.ja.toml`."""
    name, _, language = part.stem.lower().partition(".")
    values = _lowered(base.read_settings(part))
    values = values if name in ("hugo", "config") or list(values) == [name] else {name: values}
    return {"languages": {language: values.get("languages", values)}} if language else values


def _lowered(value: Any, depth: int = _SETTINGS_DEPTH) -> Any:
    if depth and isinstance(value, dict):
        return {str(key).lower(): _lowered(inner, depth - 1) for key, inner in value.items()}
    return [_lowered(inner, depth - 1) for inner in value] if depth and isinstance(value, list) else value


def _is_on(value: Any) -> bool:
    return str(value).lower() in YES


class Hugo(Generator):
    name = "Hugo"

    def __init__(self, root: Path, settings: Settings) -> None:
        super().__init__(root)
        self._default = settings.get("defaultcontentlanguage", "en").lower()
        languages = {self._default: {}, **settings.get("languages", {})}
        self._settings = {name: base.merged(settings, own or {}) for name, own in languages.items()}
        # The default language comes last, so that it owns a folder that several languages share.
        self._languages = {
            (root / own.get("contentdir", "content")).resolve(): name
            for name, own in reversed(self._settings.items())
        }
        mounts = [
            one for one in settings.get("module", {}).get("mounts", ()) if one["target"].startswith("content")
        ]
        mounted = [(root / mount["source"]).resolve() for mount in mounts]
        self.content = [*self._languages, *mounted, root / "static"]
        self.output = (root / settings.get("publishdir", "public")).resolve()
        self.home = base.text_of(settings.get("baseurl"))
        self._ignored = [pattern.replace(r"\z", r"\Z") for pattern in listed(settings.get("ignorefiles", []))]
        self._sections, self._has_index = cache(sections_in), cache(_has_index)
        doubts = {
            "`module.mounts`": mounts and mounts != [{"source": "content", "target": "content"}],
            "`disableKinds`": {"page", "section"} & set(map(str.lower, settings.get("disablekinds", ()))),
            "`renderSegments`": settings.get("rendersegments"),
            "`contentTypes`": settings.get("contenttypes"),
        }
        self.doubt = next((base.unfollowed(name) for name, is_set in doubts.items() if is_set), "")

    def _place(self, path: Path) -> tuple[Path | None, list[str], str, str]:
        """Returns the content folder, and the folders, name and language of `a/b.ja.md` or `a/b/index.md`."""
        content = next((folder for folder in path.parents if folder in self._languages), None)
        if content is None:
            return None, [], path.stem, self._default
        name, _, language = path.stem.rpartition(".")
        if (language := language.lower()) not in self._settings:
            name, language = path.stem, self._languages[content]
        folders = list(path.parent.relative_to(content).parts)
        if name == _BUNDLE and folders and path.suffix.lower() in _PAGE_KINDS:
            name = folders.pop()
        return content, folders, name, language

    def excludes(self, path: Path) -> bool:
        for pattern in self._ignored:
            with suppress(re.error):  # Hugo also passes over a malformed pattern.
                if re.search(pattern, path.as_posix()):
                    return True
        return False

    def builds(self, path: Path) -> bool:
        content, _, _, language = self._place(path)
        if content is None:
            return super().builds(path)
        own = self._settings[language]
        is_disabled = _is_on(own.get("disabled")) or language in map(
            str.lower, listed(own.get("disablelanguages", []))
        )
        # The files beside and under a leaf bundle's index are its resources, and not pages.
        folders = path.parents[_is_index(path) : len(path.relative_to(content).parts) - 1]
        is_resource = any(self._has_index(folder) and not self._sections(folder) for folder in folders)
        is_ignored = any(map(self.excludes, (path, *folders))) or path.name.startswith("#")
        return not (is_disabled or is_resource or is_ignored)

    def front_matter(self, path: Path, own: FrontMatter) -> FrontMatter:
        content, folders, name, language = self._place(path)
        if content is None:
            return own
        settings, page = self._settings[language], "/".join(["", *folders, name]).removesuffix(f"/{_SECTION}")
        paths = [page or "/", f"/{path.relative_to(content).as_posix()}"]
        front = {
            "buildfuture": str(settings.get("buildfuture")),
            **_cascaded(settings, path, paths, language),
            **inherited(path, own, self._sections, paths, language),
        }
        dates = {
            START: _date("publishdate", settings, front, name) or _date("date", settings, front, name),
            END: _date("expirydate", settings, front, name),
        }
        return front | {key: value for key, value in dates.items() if iso_date(value)}

    def address(self, page: Page) -> str:
        content, folders, name, language = self._place(page.path)
        if content is None:
            return page.path.relative_to(self.root / "static").as_posix()
        settings = self._settings[language]
        is_apart = language != self._default or _is_on(settings.get("defaultcontentlanguageinsubdir"))
        if len({own.get("baseurl") for own in self._settings.values()}) > 1:
            return ""  # Each language has a host of its own.
        prefix = f"/{language}/" if is_apart else "/"
        if page.path.suffix.lower() not in _PAGE_KINDS:
            return prefix + page.path.relative_to(content).as_posix()
        tokens = self._tokens(page, content, folders, name, settings)
        if own := base.expanded(page.front.get("url", ""), tokens):
            return prefix * (not own.startswith("/")) + own + "/" * (not PurePosixPath(own).suffix)
        is_list = name in (_SECTION, _BUNDLE)
        if pattern := _pattern(settings, folders, "section" if is_list else "page"):
            path = base.expanded(pattern, tokens)
        else:
            space = " " if _is_on(settings.get("disablepathtolower")) else "-"
            last = "" if is_list else _slug(page.front, settings, name) or name.replace(" ", space)
            path = "/".join([*(folder.replace(" ", space) for folder in folders), last])
        path = "/".join(_cleaned(part, settings) for part in path.strip("/").split("/"))
        ugly = settings.get("uglyurls")
        if not is_list and _is_on(ugly.get(tokens["section"]) if isinstance(ugly, dict) else ugly):
            return prefix + path.removesuffix(".html") + ".html"
        return prefix + path + "/" * (not (pattern and path.endswith(".html")))

    def _tokens(
        self, page: Page, content: Path, folders: list[str], name: str, settings: Settings
    ) -> dict[str, str]:
        own, title = _slug(page.front, settings, name), page.front.get("title")
        # A folder below the top is a section only if it, or one under it, has an _index.md.
        depths = range(len(folders), 1, -1)
        depth = next((depth for depth in depths if self._sections(content.joinpath(*folders[:depth]))), 1)
        values = {
            "section": "".join(folders[:1]),
            "sections": "/".join(folders[:depth]),
            "title": title,
            "slug": own or title,
            **dict.fromkeys(("filename", "contentbasename"), None if name == _SECTION else name),
            **dict.fromkeys(("slugorfilename", "slugorcontentbasename"), own or name),
        }
        with suppress(ValueError):
            day = date.fromisoformat(iso_date(_date("date", settings, page.front, name)))
            values |= dict.fromkeys(("year", "2006"), f"{day:%Y}") | dict.fromkeys(("day", "02"), f"{day:%d}")
            values |= dict.fromkeys(("month", "01"), f"{day:%m}")
            values |= {"monthname": calendar.month_name[day.month], "yearday": f"{day:%j}".lstrip("0")}
        known = {key: value for key, value in values.items() if value is not None}
        return {key: _cleaned(value.replace("+", ""), settings) for key, value in known.items()}


def _is_index(path: Path) -> bool:
    return path.name.startswith(f"{_BUNDLE}.") and path.suffix.lower() in _PAGE_KINDS


def _has_index(folder: Path) -> bool:
    return any(map(_is_index, folder.glob(f"{_BUNDLE}.*")))


def _date_sources(which: str, settings: Settings) -> Iterator[str]:
    for key in listed(settings.get("frontmatter", {}).get(which, ":default")):
        yield from _DATE_KEYS[which] if key == ":default" else [folded(key)]


def _date(which: str, settings: Settings, front: FrontMatter, name: str) -> str:
    """Returns the date as it is written, or `:git` and the like where only Hugo can know it."""
    dated = _DATED_NAME.match(name)
    values = {**front, ":filename": dated[1] if dated else ""}
    found = (values.get(key, key if key.startswith(":") else "") for key in _date_sources(which, settings))
    return next((value for value in found if value.startswith(":") or iso_date(value)), "")


def _slug(front: FrontMatter, settings: Settings, name: str) -> str:
    """Where a file's name gives its date, the rest of the name is its slug."""
    dated = _DATED_NAME.match(name)
    is_used = any(
        _date(which, settings, front, name) != _date(which, settings, front, "") for which in _DATE_KEYS
    )
    return front.get("slug") or (dated[2] if dated and is_used else "")


def _pattern(settings: Settings, folders: list[str], kind: str) -> str:
    patterns = settings.get("permalinks", {})
    if not isinstance(patterns, dict):
        raise LookupError("permalinks with targets are not followed")
    by_kind = patterns[kind] if isinstance(patterns.get(kind), dict) else {}
    patterns = (patterns if kind == "page" else {}) | by_kind
    return base.text_of(patterns.get(folders[0].lower() if folders else "/"))


def _cleaned(part: str, settings: Settings) -> str:
    part = unaccented(part) if _is_on(settings.get("removepathaccents")) else part
    kept = "".join(c for c in part if c in "./_#+~@- " or unicodedata.category(c)[0] in "LMN")
    kept = re.sub(" +", "-", re.sub(r"(?<=-) +| +(?=-)", "", kept.strip()))
    return kept if _is_on(settings.get("disablepathtolower")) else kept.lower()


def sections_in(folder: Path) -> dict[str, Settings]:
    """Returns the front matter of the folder's `_index` files, by language suffix such as `.ja`."""
    files = (file for file in sorted(folder.glob(f"{_SECTION}.*")) if file.suffix in _PAGE_KINDS)
    return {Path(file.stem).suffix: _lowered(base.written_front_matter(file)) for file in files}


def inherited(
    path: Path, own: FrontMatter, sections: Callable[[Path], Settings], paths: list[str], language: str = ""
) -> dict[str, str]:
    """Completes a file's front matter from the sections above it. A draft section takes its pages with it.

    `paths` are the names under which a cascade's target may address the file.
    """
    front: dict[str, str] = {}
    forced: dict[str, str] = {}
    for folder in reversed(path.parents):
        for suffix, values in sections(folder).items():
            if path.stem.endswith(suffix) or suffix == f".{language}":
                front |= _cascaded(values, path, paths, language)
                forced |= {"draft": "true"} if _is_on(values.get("draft")) else {}
    return {**front, **own, **forced}


def _cascaded(values: Settings, path: Path, paths: list[str], language: str) -> dict[str, str]:
    """The first entry of a cascade that gives a key wins."""
    is_section = path.name.startswith(f"{_SECTION}.")
    kind = "home" if is_section and paths[0] == "/" else "section" if is_section else "page"
    facts = {"path": paths, "kind": [kind], "environment": ["production"], "lang": language and [language]}
    front: dict[str, str] = {}
    for entry in listed(values.get("cascade") or []):
        target = entry.get("target") or entry.get("_target") or {}
        if all(_matches(glob, facts[key]) for key, glob in target.items() if facts.get(key)):
            front = flattened(entry) | front
    return front


def _matches(glob: str, texts: Collection[str]) -> bool:
    parts = re.findall(r"\*\*|\[!|.", glob)
    pattern = "".join(_GLOB_SIGNS.get(part, part if part in "[-]" else re.escape(part)) for part in parts)
    return any(re.fullmatch(pattern, text, re.IGNORECASE) for text in texts)
