"""Builds each site with its real generator, and compares the result with what somsite maps and links to."""

import os
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from urllib.parse import unquote

import pytest

HOME = "https://a.test/sub/"
DATED = "date: 2020-03-04\n"
NO_LINK, STRICTER = "# somsite gives no link\n", "# somsite withholds it\n"

# Each site has its settings, and the front matter of each document. None stands for no front matter.
HUGO_SITES = {
    "defaults": (
        'ignoreFiles = ["skip", "gone$"]\n[languages.en]\n[languages.ja]',
        {
            "content/_index.md": "",
            "content/Posts/My Post.md": "",
            "content/posts/a.md": "slug: Barn Owls",
            "content/posts/a.ja.md": "",
            "content/posts/b.md": "url: /Own/Path",
            "content/posts/Bundle/index.md": "slug: bee",
            "content/posts/Bundle/part.md": "",
            "content/posts/Bundle/more/part.md": "",
            "content/posts/Bundle/notes.txt": STRICTER,
            "content/posts/skip.md": "",
            "content/gone/a.md": "",
            "content/posts/draft.md": "draft: true",
            "content/posts/later.md": "date: 2999-01-01",
            "content/posts/over.md": "expiryDate: 2001-01-01",
            "content/posts/nfl.md": "tags: [nfl, draft]",
            "content/posts/equity.md": "tags: [equity, private]",
            "content/posts/list.txt": None,
            "static/Loose.txt": None,
            "archetypes/default.md": "",
            "themes/t/exampleSite/content/a.md": "",
        },
    ),
    "cascades": (
        "[[cascade]]\ndraft = true\n[cascade._target]\npath = '/{wip,later}/**'",
        {
            "content/a.md": "",
            "content/wip/a.md": "",
            "content/later/deep/a.md": "",
            "content/later/ready.md": "draft: false",
            "content/other/wip/a.md": "",
            "content/notes/_index.md": "cascade:\n- _target: {kind: page}\n  draft: true",
            "content/notes/a.md": "",
            "content/open/_index.md": "cascade:\n- _target: {environment: development}\n  draft: true",
            "content/open/a.md": "",
        },
    ),
    "permalinks": (
        "[permalinks]\na = '/:year/:month/:slug/'\nb = '/:2006/:01/:02/:title/'\n"
        "c = '/:yearday/:monthname/:day/'\n"
        "d = '/x/:sections/:slug/'\ne = '/:sections[last]/:slug/'\nf = '/:weekdayname/:slug/'",
        {
            "content/a/p.md": DATED + "title: 'Q&A: Owls'",
            "content/a/undated.md": NO_LINK + "title: T",
            "content/b/p.md": DATED + "title: Barn Owls",
            "content/c/p.md": DATED,
            "content/d/in/_index.md": "",
            "content/d/in/plain/p.md": "slug: p",
            "content/e/p.md": NO_LINK + "title: T",
            "content/f/p.md": NO_LINK + DATED + "title: T",
        },
    ),
    "dates in names": (
        "[frontmatter]\ndate = [':filename', ':default']\nexpiryDate = ['until']\n"
        "[permalinks]\nb = '/:year/:slug/'",
        {
            "content/a/2020-03-04-owls.md": "",
            "content/a/2020-03-05-wrens/index.md": "",
            "content/b/2020-03-04-larks.md": "",
            "content/a/over.md": "until: 2001-01-01",
        },
    ),
    "languages": (
        "disableLanguages = ['fr']\n[languages.en]\n[languages.fr]\n[languages.de]\ncontentDir = 'german'\n"
        "[languages.de.permalinks]\nposts = '/artikel/:slug/'",
        {"content/posts/a.md": "", "content/posts/a.fr.md": "", "german/posts/b.md": "slug: eule"},
    ),
    "production": (
        {
            "config/_default/permalinks.yaml": "posts: /p/:slug/",
            "config/production/config.toml": "ignoreFiles = ['internal']",
            "config/development/config.toml": "ignoreFiles = ['posts']",
        },
        {"content/posts/a.md": "slug: owls", "content/internal/a.md": ""},
    ),
    "ugly addresses": ("[uglyURLs]\nold = true", {"content/old/a.md": "", "content/new/a.md": ""}),
    "0.123 kinds": (
        "[languages.en]\n[languages.fr]\ndisabled = true\n"
        "[permalinks.page]\nposts = '/p/:slug/'\n[permalinks.section]\nposts = '/all/'",
        {
            "content/posts/_index.md": "",
            "content/posts/a.md": "slug: owls",
            "content/b.fr.md": "",
            "content/My Post (v1.2)!.md": "",
        },
    ),
    "0.162 names": (
        "[frontmatter]\ndate = [':filename']\n[permalinks]\na = '/:slugorcontentbasename/'\n"
        "b = '/:sectionslug/'",
        {"content/2999-01-01-later.md": "", "content/a/owls.md": "", "content/b/p.md": NO_LINK},
    ),
    "0.162 targets": (
        "[[permalinks]]\npattern = '/p/:contentbasename/'\n[permalinks.target]\npath = '/posts/**'",
        {"content/posts/a.md": NO_LINK},
    ),
}
JEKYLL_SITES = {
    "defaults": (
        "collections: {pies: {output: true}, people: {}}\nexclude: [note, '*.secret.md', old/]\n"
        "include: [_pages]",
        {
            "about.md": "",
            "guide/index.md": "",
            "page.html": "",
            "raw.md": None,
            "list.txt": None,
            "_posts/2020-3-5-Barn Owls.md": "categories: Big birds",
            "_posts/2020-03-06-a.md": "categories: [Big Birds]",
            "_posts/2020-03-07-b.md": "category: Big Birds\ntags: [nfl, draft]",
            "news/_posts/2020-03-07-a.md": "date: 2020-03-08 23:30:00 -0500",
            "_pies/a.md": "permalink: /:collection/own/",
            "_pies/deep/b.md": "",
            "_pages/kept.md": "permalink: /kept/",
            **dict.fromkeys(
                ("_people/a.md", "_posts/undated.md", "_posts/2999-01-01-a.md", "_drafts/a.md"), ""
            ),
            **dict.fromkeys(("notes/a.md", "notebook.md", "a/notes/b.md", "a/b.secret.md", "old/a.md"), ""),
            **dict.fromkeys(
                ("older.md", "_a.md", "a/_b/c.md", "~a.md", "vendor/a.md", "vendor/gems/a.md"), ""
            ),
            "_posts/2020-03-09-hidden.md": "published: false",
        },
    ),
    "front matter defaults": (
        "permalink: pretty\nhidden: &hidden {published: false}\ncollections: {team: {output: true}}\n"
        "defaults:\n"
        "- {scope: {path: _team/open}, values: {published: true}}\n"
        "- {scope: {path: _team}, values: {<<: *hidden}}\n"
        "- {scope: {path: '', type: posts}, values: {permalink: '/:slugified_categories/:i_month/:slug/'}}",
        {
            **dict.fromkeys(("about.md", "_team/a.md", "_team/open/a.md"), ""),
            "_team/b.md": "published: true",
            "_posts/2020-03-05-a.md": "categories: [Big Birds, Owls]",
            "_posts/2020-03-05-b.md": NO_LINK + "permalink: /:hour/:title/",
        },
    ),
    "weeks": (
        "permalink: weekdate\ntimezone: Asia/Tokyo\nfuture: true",
        {
            "_posts/2999-03-05-a.md": "",
            "_posts/2020-03-05-b.md": "date: 2020-03-05 20:00:00 +0000",
            "c.md": "",
        },
    ),
    "other folders": (
        "source: src\ncollections_dir: all\ncollections: {pies: {output: true}}\npermalink: /:title",
        dict.fromkeys(
            ("README.md", "src/a.md", "src/b.html", "src/all/_pies/c.md", "src/all/_posts/2020-03-05-d.md"),
            "",
        ),
    ),
}
MKDOCS_SITES = {
    "defaults": (
        "exclude_docs: |\n  /old/\n  *.secret.md\n  !open.secret.md\ndraft_docs: wip/",
        {
            **dict.fromkeys(
                ("docs/Guide/README.md", "docs/two/index.md", "docs/two/README.md", "README.md"), ""
            ),
            **dict.fromkeys(
                ("docs/old/a.md", "docs/a/old/b.md", "docs/a/wip/b.md", "docs/templates/a.md"), ""
            ),
            **dict.fromkeys(("docs/a.secret.md", "docs/open.secret.md", "docs/list.txt"), None),
            "docs/A b.md": "slug: unused",
        },
    ),
    "inherited": (
        {
            "mkdocs.yml": f"INHERIT: base.yml\nsite_name: !ENV [NAME, T]\nsite_url: {HOME}",
            "base.yml": "docs_dir: ./text/\nuse_directory_urls: false\nexclude_docs: b.md",
        },
        dict.fromkeys(("text/a.md", "text/b.md", "text/c/index.md"), ""),
    ),
    "blog": (
        {
            "mkdocs.yml": f"site_name: T\nsite_url: {HOME}\ntheme: material\nplugins: [meta, blog]",
            "docs/blog/posts/wip/.meta.yml": "draft: true",
        },
        {
            "docs/blog/posts/a.md": "title: Hello, Owls\ndate: {created: 2020-03-04}",
            "docs/blog/posts/b.md": DATED + "slug: wrens",
            "docs/blog/posts/c.md": DATED + "draft: true",
            "docs/blog/posts/wip/d.md": DATED,
        },
    ),
}


def require(is_installed, name):
    if not is_installed:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(f"{name} is not installed; .ci/run shows how to install it")


def compare(read, settings, documents, command, output):
    for name, text in settings.items():
        read.write(f"blog/{name}", text)
    words = {name: f"zq{number}x" for number, name in enumerate(documents)}
    for name, front in documents.items():
        opening = "" if front is None else f"---\nauthor: Ann\n{front}\n---\n"
        read.write(f"blog/{name}", f"{opening}Opening\n\n<!-- more -->\n\nText {words[name]}\n")
    environment = os.environ | {"TZ": "UTC", "JEKYLL_NO_BUNDLER_REQUIRE": "true"}
    build = subprocess.run(command, cwd=read.root / "blog", env=environment, capture_output=True, text=True)
    assert build.returncode == 0, build.stdout + build.stderr

    built, pages = read.root / "blog" / output, {}
    for file in built.rglob("*"):
        if file.is_file() and file.suffix in (".html", ".txt", ".md"):
            address = HOME + re.sub(r"(?<![^/])index\.html$", "", file.relative_to(built).as_posix())
            pages |= dict.fromkeys(re.findall(r"zq\d+x", file.read_text("utf-8")), address)
    expected = {
        name: "" if NO_LINK in (front or "") else pages[words[name]]
        for name, front in documents.items()
        if words[name] in pages and front != STRICTER
    }
    found = read({"type": "files", "path": "blog"}).documents
    links = {one.id: unquote(one.url).removesuffix("index.html") for one in found if "zq" in one.text}
    # Hosts serve a.html under the address `a` too.
    assert {name: link.removesuffix(".html") for name, link in links.items()} == {
        name: link.removesuffix(".html") for name, link in expected.items()
    }

    read.write("blog/.gitignore", f"{output}/\n*.html")
    found = read({"type": "files", "path": f"blog/{output}"}).documents
    links = {word: unquote(one.url) for one in found for word in re.findall(r"zq\d+x", one.text)}
    assert links == {word: link for word, link in pages.items() if link.endswith(("/", ".html"))} != {}


@pytest.mark.parametrize("name", HUGO_SITES)
@pytest.mark.parametrize("hugo", ["hugo", *filter(None, [os.environ.get("NEWER_HUGO")])])
def test_hugo(read, name, hugo):
    require(shutil.which(hugo), "Hugo")
    version = subprocess.run([hugo, "version"], capture_output=True, text=True, check=True).stdout
    if (needed := re.match(r"0\.(\d+)", name)) and int(re.search(r"v0\.(\d+)", version)[1]) < int(needed[1]):
        pytest.skip(f"needs Hugo {needed[0]}")
    own, documents = HUGO_SITES[name]
    layouts = {f"layouts/_default/{kind}.html": "<main>{{ .Content }}</main>" for kind in ("single", "list")}
    start = f'baseURL = "{HOME}"\n'
    settings = {"hugo.toml": start + own} if isinstance(own, str) else {"hugo.toml": start, **own}
    compare(read, layouts | settings, documents, [hugo], "public")


@pytest.mark.parametrize("name", JEKYLL_SITES)
def test_jekyll(read, name):
    require(shutil.which("jekyll"), "Jekyll")
    own, documents = JEKYLL_SITES[name]
    settings = {"_config.yml": f"url: https://a.test\nbaseurl: /sub\n{own}", "Gemfile": "gem 'jekyll'"}
    compare(read, settings, documents, ["jekyll", "build"], "_site")


@pytest.mark.parametrize("name", MKDOCS_SITES)
def test_mkdocs(read, name):
    require(find_spec("material"), "Material for MkDocs")
    own, documents = MKDOCS_SITES[name]
    settings = {"mkdocs.yml": f"site_name: T\nsite_url: {HOME}\n{own}"} if isinstance(own, str) else own
    compare(read, settings, documents, [sys.executable, "-m", "mkdocs", "build"], "site")
