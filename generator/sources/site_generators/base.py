"""What somsite asks of a site generator, and the helpers that the generators' modules share."""

import json
import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from generator.sources.formats.decoding import decode_plain, read_bytes
from generator.sources.formats.markup.front_matter import split_front_matter

FrontMatter = Mapping[str, str]
Settings = Mapping[str, Any]

_TOKEN = re.compile(r":([a-z\d]+(?:_[a-z]+)*(?:\[[^\]]*\])?)", re.IGNORECASE)


@dataclass(frozen=True)
class Page:
    """A source file, with what was read from it that its address may depend on."""

    path: Path
    front: FrontMatter = field(default_factory=dict)
    title: str = ""
    date: str = ""


class Generator:
    """The rules by which one site is built. By default it builds every file, at no known address."""

    name = ""

    def __init__(self, root: Path) -> None:
        self.root = root  # the folder that holds the settings
        self.content = [root]  # the folders that pages are built from
        self.output: Path | None = None  # the folder that the site is built into
        self.home = ""  # the site's address
        self.doubt = ""  # why somsite cannot tell which files are published, if it cannot

    def governs(self, folder: Path) -> bool:
        """Returns whether the site is built from this folder, or from one inside it."""
        overlaps = any(folder.is_relative_to(one) or one.is_relative_to(folder) for one in self.content)
        return overlaps and not self.excludes(folder)

    def has_built(self, folder: Path) -> bool:
        """Returns whether the folder is the built site, or a part of it."""
        output = self.output
        return output is not None and folder.is_relative_to(output) and not self.root.is_relative_to(output)

    def excludes(self, path: Path) -> bool:
        """Returns whether the settings keep this file or folder of the content out of the site."""
        return False

    def builds(self, path: Path) -> bool:
        """Returns whether the file becomes a part of the site, unless its front matter prevents that."""
        return any(map(path.is_relative_to, self.content)) and not self.excludes(path)

    def front_matter(self, path: Path, own: FrontMatter) -> FrontMatter:
        """Returns the file's own front matter, completed by what the settings give it."""
        return own

    def address(self, page: Page) -> str:
        """Returns the unescaped address from the site's home. It is empty if the address is not certain."""
        return ""


def settings_text(path: Path) -> str:
    """One broken character in a comment must not void the settings, so only that character is lost."""
    data = read_bytes(path)
    return decode_plain(data, "utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8")


def read_settings(path: Path) -> dict[str, Any]:
    """Parses strictly, since a setting that a lenient parser drops may be the one that hides a file."""
    import yaml

    class Loader(yaml.SafeLoader):
        """A tagged value, such as `!ENV NAME`, is only known when the site is built, and becomes `...`."""

    Loader.add_multi_constructor("", lambda *_: ...)
    text = settings_text(path)
    if path.suffix in (".toml", ".json"):
        return dict(tomllib.loads(text) if path.suffix == ".toml" else json.loads(text))
    try:
        return dict(yaml.load(text, Loader) or {})
    except yaml.YAMLError as error:
        raise ValueError(error) from None


def written_front_matter(path: Path) -> Settings:
    """Returns a file's front matter with its lists and tables intact."""
    return split_front_matter(settings_text(path))[0]


def first_file(folder: Path, names: Iterable[str]) -> Path | None:
    return next((folder / name for name in names if (folder / name).is_file()), None)


def merged(base: Settings, over: Settings) -> dict[str, Any]:
    """Merges tables key by key. Any other value in `over` replaces the one in `base`."""
    tables = (key for key in over if isinstance(over[key], dict) and isinstance(base.get(key), dict))
    return {**base, **over, **{key: merged(base[key], over[key]) for key in tables}}


def text_of(value: Any) -> str:
    return value if isinstance(value, str) else ""


def unfollowed(setting: str) -> str:
    return f"somsite does not follow {setting}, which may keep files off the site"


def slug(text: str) -> str:
    return re.sub(r"[\W_]+", "-", text.lower()).strip("-")


def expanded(pattern: str, values: Mapping[str, str]) -> str:
    """Fills in a pattern such as `/:year/:slug/`. It raises KeyError for a token that has no value."""
    return _TOKEN.sub(lambda token: values[token[1]], pattern)
