"""The site generators that somsite recognises and has no rules for. Only their built sites can be mapped."""

import re
from collections import Counter
from collections.abc import Collection
from pathlib import Path

from generator.sources.site_generators.base import Generator, settings_text

_SOURCE_KINDS = (".md", ".markdown", ".mdx", ".qmd", ".rmd", ".rst", ".ipynb")
_SOURCE_FOLDERS = {"src", "source", "content"}
_SCRIPT = r"\.[cm]?[jt]s"
# Each sign is the name of a file or folder. Where other tools use that name, the file's text must match too.
_SIGNS = [
    ("Astro", rf"astro\.config{_SCRIPT}", ""),
    ("Astro", r"package\.json", r'"astro"\s*:'),
    ("bookdown", r"_bookdown\.yml", ""),
    ("Bridgetown", r"bridgetown\.config\.yml", ""),
    ("DocFX", r"docfx\.json", ""),
    ("Docusaurus", rf"docusaurus\.config{_SCRIPT}", ""),
    ("Eleventy", rf"(\.eleventy|eleventy\.config){_SCRIPT}|\.eleventyignore|.+\.11tydata\.\w+", ""),
    ("Eleventy", r"package\.json", r'"@11ty/eleventy"'),
    ("Gatsby", rf"gatsby-config{_SCRIPT}", ""),
    ("GitBook", r"\.gitbook\.ya?ml", ""),
    ("Hexo", r"package\.json", r'"hexo"\s*:'),
    ("Hexo", r"_config\.ya?ml", r"^(source_dir|public_dir|new_post_name|skip_render|render_drafts):"),
    ("Jupyter Book", r"_toc\.yml|myst\.yml", ""),
    ("Lume", r"_config\.[jt]s", r"\blume\b"),
    ("mdBook", r"book\.toml", ""),
    ("Next.js", rf"next\.config{_SCRIPT}", ""),
    ("Nikola", r"conf\.py", r"^BLOG_TITLE\b"),
    ("Nuxt", rf"nuxt\.config{_SCRIPT}", ""),
    ("Pelican", r"pelicanconf\.py", ""),
    ("Quarto", r"_(quarto|metadata)\.ya?ml", ""),
    ("Quartz", r"quartz\.config\.[\w.]+", ""),
    ("R Markdown", r"_site\.yml", ""),
    ("Sphinx", r"conf\.py", r"^(exclude_patterns|extensions|html_theme|master_doc|root_doc|project)\b"),
    ("SvelteKit", rf"svelte\.config{_SCRIPT}", ""),
    ("VitePress", r"\.vitepress", ""),
    ("VuePress", r"\.vuepress", ""),
    ("Zensical", r"zensical\.toml", ""),
    ("Zola", r"zola\.toml", ""),
    ("Zola", r"config\.toml", r"\A(?:(?!^\[).)*^base_url\s*="),
]
_ANY_SIGN = re.compile("|".join(name for _, name, _ in _SIGNS))


def find(folder: Path, names: Collection[str]) -> Generator | None:
    for file in sorted(filter(_ANY_SIGN.fullmatch, names)):
        for name, sign, holds in _SIGNS:
            is_match = re.fullmatch(sign, file) and (file != "config.toml" or "content" in names)
            if is_match and (not holds or re.search(holds, settings_text(folder / file), re.M | re.S)):
                return Unknown(folder, name)
    is_hexo = "_config.yml" in names and (folder / "source/_posts").is_dir()
    return Unknown(folder, "Hexo") if is_hexo else None


class Unknown(Generator):
    """A generator that somsite has no rules for, or whose settings it cannot read."""

    def __init__(self, root: Path, name: str, doubt: str = "") -> None:
        super().__init__(root)
        self.name, self.doubt = name, doubt or f"somsite has no rules for {name}"

    def has_built(self, folder: Path) -> bool:
        """The output can be anywhere, so it is known by its files: mostly HTML, with no front matter."""
        if folder == self.root or folder.relative_to(self.root).parts[0] in _SOURCE_FOLDERS:
            return False
        files = [path for path in folder.rglob("*.*") if path.is_file()]
        kinds = Counter(path.suffix.lower() for path in files)
        is_mostly_html = kinds[".html"] >= max(1, sum(kinds[kind] for kind in _SOURCE_KINDS))
        return is_mostly_html and not any(is_template(path) for path in files if path.suffix == ".html")


def is_template(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(8).removeprefix(b"\xef\xbb\xbf").startswith((b"---", b"+++"))
