"""Which files Jekyll builds, and at which addresses."""

import re
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime
from fnmatch import fnmatchcase
from pathlib import Path
from zoneinfo import ZoneInfo

from generator.sources.formats.dates import iso_date
from generator.sources.formats.markup.front_matter import flattened
from generator.sources.site_generators import base
from generator.sources.site_generators.base import FrontMatter, Generator, Page, Settings
from generator.spec.section import listed

_SETTINGS_FILES = ("_config.yml", "_config.yaml", "_config.toml")
_POST_NAME = re.compile(r"(\d{2,4}-\d\d?-\d\d?)-(.*)")
_PAGE_KINDS = (".md", ".markdown", ".html", ".htm")
_ALWAYS_EXCLUDED = ["gemfiles", "vendor/bundle/", "vendor/cache/", "vendor/gems/", "vendor/ruby/"]
_STYLES = {
    "date": "/:categories/:year/:month/:day/:title:output_ext",
    "pretty": "/:categories/:year/:month/:day/:title/",
    "ordinal": "/:categories/:year/:y_day/:title:output_ext",
    "weekdate": "/:categories/:year/W:week/:short_day/:title:output_ext",
    "none": "/:categories/:title:output_ext",
}
_DATE_TOKENS = {"year": "%Y", "short_year": "%y", "month": "%m", "day": "%d", "y_day": "%j", "week": "%V"}
# A plugin can do anything. These are GitHub Pages' own and a few other common ones, which withhold nothing.
_HARMLESS_PLUGINS = re.compile(
    r"github-pages|jemoji|jekyll-(archives|avatar|coffeescript|commonmark(-ghpages)?|compose|default-layout"
    r"|feed|gist|github-metadata|include-cache|last-modified-at|mentions|optional-front-matter|paginate(-v2)?"
    r"|readme-index|redirect-from|relative-links|remote-theme|sass-converter|seo-tag|sitemap"
    r"|titles-from-headings|toc)"
)


def find(folder: Path, names: Collection[str]) -> Generator | None:
    file = base.first_file(folder, (name for name in _SETTINGS_FILES if name in names))
    return Jekyll(folder, base.read_settings(file)) if file else None


class Jekyll(Generator):
    name = "Jekyll"

    def __init__(self, root: Path, settings: Settings) -> None:
        super().__init__(root)
        self._settings = settings = {key: value for key, value in settings.items() if value is not None}
        self._source: Path = (root / settings.get("source", "")).resolve()
        self._collections_dir = Path(settings.get("collections_dir", ""))
        self.content = [self._source]
        self.output = (root / settings.get("destination", "_site")).resolve()
        url, folder = (base.text_of(settings.get(key)).strip("/") for key in ("url", "baseurl"))
        self.home = f"{url}/{folder}"
        collections = settings.get("collections", {})
        self._collections: Settings = {"posts": {}} | {
            name: (collections[name] if isinstance(collections, dict) else None) or {} for name in collections
        }
        self._included = [str(one).lstrip("/") for one in listed(settings.get("include", []))]
        excluded = (str(one).lstrip("/") for one in listed(settings.get("exclude", [])))
        self._excluded = [one for one in (*excluded, *_ALWAYS_EXCLUDED) if one not in self._included]
        # GitHub Pages also renders Markdown that has no front matter. Jekyll itself only copies it.
        gemfile = base.settings_text(root / "Gemfile") if (root / "Gemfile").is_file() else "github-pages"
        self._renders_all = bool(re.search(r"(?m)^[^#\n]*(github-pages|optional-front-matter)", gemfile))
        plugins = [*listed(settings.get("plugins", [])), *listed(settings.get("gems", []))]
        plugins += [
            file.name for file in self._source.glob(f"{settings.get('plugins_dir', '_plugins')}/**/*.rb")
        ]
        doubts = [f"the plugin {name}" for name in plugins if not _HARMLESS_PLUGINS.fullmatch(name)]
        doubts += ["`limit_posts`"] * bool(settings.get("limit_posts"))
        self.doubt = base.unfollowed(doubts[0]) if doubts else ""

    def _place(self, path: Path) -> tuple[list[str], str, list[str]]:
        """Returns the folders above the file's collection, the collection's name, and the path within it."""
        parts, start = list(path.relative_to(self._source).parts), len(self._collections_dir.parts)
        for place in (
            range(start, len(parts)) if path.is_relative_to(self._source / self._collections_dir) else ()
        ):
            name = parts[place][1:] if parts[place].startswith("_") else ""
            if name == "posts" or (place == start and name in self._collections):
                return parts[start:place], name, parts[place + 1 :]
        return [], "", parts

    def excludes(self, path: Path) -> bool:
        if not path.is_relative_to(self._source):
            return False
        above, _, within = self._place(path)
        name = path.relative_to(self._source).as_posix() + "/" * path.is_dir()
        special = (part for part in (*above, *within) if part.startswith(("_", "#", "~")))
        is_hidden = any(not _is_listed(part, self._included) for part in special) or _is_listed(
            name, self._excluded
        )
        return self.has_built(path) or (is_hidden and name.rstrip("/") not in self._included)

    def builds(self, path: Path) -> bool:
        if not super().builds(path):
            return False
        collection = self._place(path)[1]
        if collection == "posts":
            return bool(_POST_NAME.match(path.name))
        return not collection or self._collections[collection].get("output") is True

    def front_matter(self, path: Path, own: FrontMatter) -> FrontMatter:
        """Of two defaults the one with the longer path wins, and then the one with a type."""
        if not path.is_relative_to(self._source):
            return own
        name, kind = path.relative_to(self._source).as_posix(), self._place(path)[1] or "pages"
        names = (name, name.removeprefix(f"{self._collections_dir.as_posix()}/"))
        front, found = {"buildfuture": str(self._settings.get("future"))}, []
        for default in self._settings.get("defaults", ()):
            scope = default.get("scope") or {}
            start = str(scope.get("path") or "").strip("/")
            if scope.get("type", kind) in (kind, kind[:-1]) and any(
                _is_listed(one, [start]) for one in names
            ):
                found.append(((len(start), "type" in scope), flattened(default.get("values") or {})))
        for _, values in sorted(found, key=lambda one: one[0]):
            front |= values
        return {**front, **own}

    def address(self, page: Page) -> str:
        above, collection, within = self._place(page.path)
        path, style = Path(*within), self._settings.get("permalink", "date")
        posts = _STYLES.get(style, style)
        ending = "/" if posts.endswith("/") else ":output_ext" * posts.endswith(":output_ext")
        tokens = {"basename": path.stem, "output_ext": ".html", "path": path.parent.as_posix()}
        if collection != "posts" and not self._is_rendered(page.path):
            return "" if collection else path.as_posix()
        if not collection:
            usual = "/:path/" if path.stem == "index" else "/:path/:basename" + ending
            usual = (
                usual if ending or path.stem == "index" or path.suffix != ".html" else usual + ":output_ext"
            )
            return base.expanded(page.front.get("permalink") or usual, tokens)
        dated = _POST_NAME.match(path.stem)
        name = page.front.get("slug") or (dated[2] if dated else path.stem).rstrip(".")
        categories = [*above, *_categories(page)]
        tokens |= self._date_tokens(page.front.get("date") or (dated[1] if dated else "")) | {
            "categories": "/".join(dict.fromkeys(map(str.lower, categories))),
            "slugified_categories": "/".join(dict.fromkeys(map(base.slug, categories))),
            "collection": collection,
            "path": path.with_suffix("").as_posix(),
            "name": base.slug(path.stem),
            "title": re.sub(r"[^\w.~!$&'()+,;=@]+", "-", name).strip("-"),
            "slug": base.slug(name),
        }
        usual = posts if collection == "posts" else f"/:collection/:path{ending}"
        pattern = page.front.get("permalink") or self._collections[collection].get("permalink") or usual
        return base.expanded(pattern, tokens)

    def _is_rendered(self, path: Path) -> bool:
        if path.suffix.lower() not in _PAGE_KINDS:
            return False
        is_markdown = path.suffix.lower() in (".md", ".markdown")
        return (
            (is_markdown and self._renders_all) or not path.exists() or base.settings_text(path)[:3] == "---"
        )

    def _date_tokens(self, written: str) -> dict[str, str]:
        """Without a `timezone`, Jekyll takes that of the computer, which is UTC on most hosts."""
        for text in (re.sub(r" (?=[+-]\d)", "", written), iso_date(written)):
            with suppress(ValueError):
                moment = datetime.fromisoformat(text)
                if moment.tzinfo:
                    moment = moment.astimezone(ZoneInfo(self._settings.get("timezone", "UTC")))
                tokens = {token: moment.strftime(code) for token, code in _DATE_TOKENS.items()}
                return tokens | {
                    "i_month": str(moment.month),
                    "i_day": str(moment.day),
                    "short_day": moment.ctime()[:3],
                }
        return {}


def _is_listed(name: str, patterns: Collection[str]) -> bool:
    """Jekyll takes each pattern both as a prefix, and as a glob whose `*` also matches a slash."""
    return any(
        name.startswith(one) or fnmatchcase(name, one) or fnmatchcase(name, f"{one}/*") for one in patterns
    )


def _categories(page: Page) -> list[str]:
    """Spaces separate the categories in a string, but not those in a list."""
    several = page.front.get("categories", "")
    is_list = ";" in several or (
        " " in several and isinstance(base.written_front_matter(page.path).get("categories"), list)
    )
    named = [*several.split("; " if is_list else None), *page.front.get("category", "").split("; ")]
    return list(filter(None, named))
