"""Builds posts of the Rust blog with real site generators, and counts what somsite maps of each built folder.

A generator that is not on the PATH is passed over. Jekyll needs minima and the plugins named below, and
MkDocs needs mkdocs-material, mkdocs-print-site-plugin and mkdocs-redirects.
"""

import json
import random
import re
import shutil
import subprocess
import tarfile
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from options import shared_option

from generator.runtime import Runtime
from generator.sources import collect
from generator.spec.model import Spec

POSTS = 120
TAGS = ("cargo", "compiler", "async", "security", "survey", "wasm", "governance", "rustup", "windows")
NAME, HOME = "The Crab Log", "https://blog.test/"
POST_PAGE = re.compile(r"(post-\d+x)(?:/index)?\.html$")
Post = dict[str, Any]


@dataclass(frozen=True)
class Site:
    commands: tuple[str, ...]
    built: str
    post_file: str
    files: dict[str, str]
    header: str = (
        "---\nlayout: post\ntitle: {quoted}\nslug: {slug}\ndate: {date}\ntags: [{tags}]\n"
        "categories: [{kind}]\naliases: [/old/{number}.html]\nredirect_from: [/old/{number}/]\n---\n"
    )


def hugo(entry: str, head: str, frame: str) -> Site:
    """`entry` shows a post in a list, and `frame` is the element around a page's content."""
    link = '<a href="{{.RelPermalink}}">{{.Title}}</a>'
    layouts = {
        "baseof": "<!doctype html><title>{{if not .IsHome}}{{.Title}} :: {{end}}{{site.Title}}</title>"
        + head
        + '<body><h1><a href="{{site.Home.RelPermalink}}">{{site.Title}}</a></h1>'
        + f'<{frame}>{{{{block "main" .}}}}{{{{end}}}}</{frame}>'
        + ("<h3>Recent</h3><ul>{{range first 5 site.RegularPages}}<li>" + link + "{{end}}</ul>"),
        "single": '{{define "main"}}<h2>{{.Title}}</h2><time>{{.Date.Format "Jan 2, 2006"}}</time>'
        + ('{{.Content}}<p>{{range .GetTerms "tags"}}' + link + " {{end}}</p><h3>Related</h3>")
        + ("{{range first 3 (site.RegularPages.Related .)}}<h4>" + link + "</h4>")
        + "<p>{{.Summary | plainify | truncate 150}}</p>{{end}}{{end}}",
        "single.print": "<!doctype html><title>{{.Title}}</title><h1>{{.Title}}</h1>{{.Content}}",
        "list": '{{define "main"}}<h2>{{.Title}}</h2>'
        + ("{{range (.Paginate (cond .IsHome site.RegularPages .Pages) 5).Pages}}" + entry.format(link))
        + '{{end}}{{template "_internal/pagination.html" .}}{{end}}',
    }
    settings = (
        f'baseURL = "{HOME}sub/"\ntitle = "{NAME}"\noutputs.page = ["html", "print"]\n'
        'outputFormats.print = { mediaType = "text/html", baseName = "print", isHTML = true }'
    )
    files = {f"layouts/_default/{name}.html": text for name, text in layouts.items()}
    return Site(("hugo",), "public", "content/posts/{slug}.md", {"config.toml": settings, **files})


HEADING = "# {title}\n\n"
SITES = {
    "hugo-summaries": hugo(
        "<article><h2>{}</h2><p>{{{{.Summary | plainify}}}}</p></article>",
        '{{template "_internal/opengraph.html" .}}<link rel="canonical" href="{{.Permalink}}">',
        "main",
    ),
    "hugo-whole-posts": hugo("<div><h2>{}</h2>{{{{.Content}}}}</div>", "", "div"),
    "jekyll": Site(
        ("jekyll build",),
        "_site",
        "_posts/{date}-{slug}.md",
        {
            "_config.yml": f"title: {NAME}\nurl: {HOME}\ntheme: minima\nshow_excerpts: true\n"
            "plugins: [jekyll-archives, jekyll-redirect-from, jekyll-sitemap]\n"
            "jekyll-archives: {enabled: all, layout: archive}",
            "_layouts/archive.html": "---\nlayout: default\n---\n<h1>Archive of {{page.title}}</h1><ul>"
            '{% for post in page.posts %}<li><a href="{{post.url}}">{{post.title}}</a>{% endfor %}</ul>',
            "index.md": "---\nlayout: home\n---\n",
        },
    ),
    "mkdocs-material": Site(
        ("mkdocs build",),
        "site",
        "docs/blog/posts/{slug}.md",
        {
            "mkdocs.yml": f"site_name: {NAME}\nsite_url: {HOME}\ntheme: material\n"
            "plugins: [blog, tags, print-site]",
            "docs/index.md": "# Tags\n\n<!-- material/tags -->",
        },
    ),
    "mkdocs-readthedocs": Site(
        ("mkdocs build",),
        "site",
        "docs/{kind}/{slug}.md",
        {
            "mkdocs.yml": f"site_name: {NAME}\ntheme: readthedocs\n"
            "plugins: [search, print-site, redirects: {redirect_maps: {index.md: 'https://a.test/'}}]"
        },
        HEADING,
    ),
    "pelican": Site(
        ("pelican content",),
        "output",
        "content/{slug}.md",
        {"pelicanconf.py": f'SITENAME = "{NAME}"\nTIMEZONE = "UTC"\nDEFAULT_PAGINATION = 8'},
        "Title: {title}\nDate: {date}\nSlug: {slug}\nCategory: {kind}\nTags: {tags}\n\n",
    ),
    "nikola": Site(("nikola init --quiet .", "nikola build"), "output", "posts/{slug}.md", {}),
    "mdbook": Site(
        ("mdbook build",),
        "book",
        "src/{slug}.md",
        {"book.toml": f'book.title = "{NAME}"', "src/SUMMARY.md": "CONTENTS"},
        HEADING,
    ),
}


def rust_posts(shared: Path, seed: int) -> list[Post]:
    posts: list[Post] = []
    with tarfile.open(shared / "corpora/collections/rust-blog.tar.xz") as archive:
        for member in (one for one in archive if re.search(r"content/.*\.md$", one.name)):
            _, header, body = archive.extractfile(member).read().decode().split("+++", 2)
            front = tomllib.loads(header)
            if day := re.search(r"(\d{4})/(\d\d)/(\d\d)", front.get("path", "")):
                # Each generator would take Zola's template tags for its own.
                body = re.sub(r"\{[{%#]|[}%]\}", "", body).replace("](@/", "](https://blog.rust-lang.org/")
                posts.append({"title": front["title"], "date": "-".join(day.groups()), "body": body})
    return [
        post
        | {
            "number": number,
            "slug": f"post-{number}x",
            "quoted": json.dumps(post["title"], ensure_ascii=False),
            "tags": ", ".join([tag for tag in TAGS if tag in post["body"].lower()][:3] or [f"solo{number}"]),
            "kind": "release" if "Announcing" in post["title"] else "news",
        }
        for number, post in enumerate(random.Random(seed).sample(posts, POSTS))
    ]


def measure(site: Site, posts: list[Post], root: Path) -> str:
    contents = "".join("- [{title}]({slug}.md)\n".format(**post) for post in posts)
    files = {name: text.replace("CONTENTS", contents) for name, text in site.files.items()}
    files |= {site.post_file.format(**post): site.header.format(**post) + post["body"] for post in posts}
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, "utf-8")
    for command in site.commands:
        run = subprocess.run(command.split(), cwd=root, capture_output=True, text=True, check=False)
        if run.returncode:
            return f"`{command}` failed: {run.stderr[-500:]}"
    spec = Spec.model_validate({"source": {"type": "files", "path": root / site.built}})
    documents = collect(spec, Runtime(root / "map")).documents
    by_slug = {found[1]: one for one in documents if (found := POST_PAGE.search(one.id))}
    pairs = [(by_slug[post["slug"]], post) for post in posts if post["slug"] in by_slug]
    titles = sum(re.findall(r"\w+", one.title) == re.findall(r"\w+", post["title"]) for one, post in pairs)
    dates = sum(one.date == post["date"] for one, post in pairs)
    others = len(list((root / site.built).rglob("*.html"))) - len(posts)
    mapped = [one.id for one in documents if one not in by_slug.values()]
    right = f"{len(pairs)} posts, {titles} titles, {dates} dates"
    return f"{right}; {len(mapped)} of {others} other pages {mapped[:5]}"


def main() -> None:
    options = shared_option(__doc__)
    options.add_argument("sites", nargs="*", help=f"of {', '.join(SITES)}; by default all")
    options.add_argument("--seed", type=int, default=2)
    arguments = options.parse_args()
    posts = rust_posts(arguments.shared, arguments.seed)
    for name in arguments.sites or SITES:
        if shutil.which(SITES[name].commands[0].split()[0]):
            with tempfile.TemporaryDirectory() as folder:
                print(f"{name}: {measure(SITES[name], posts, Path(folder).resolve())}", flush=True)


if __name__ == "__main__":
    main()
