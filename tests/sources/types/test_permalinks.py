"""The addresses of Hugo, Jekyll and MkDocs here are those that their own builds gave."""

import pytest

HOME = "https://a.test/sub/"
HUGO, JEKYLL = f'baseURL = "{HOME}"\n', "url: https://a.test\nbaseurl: /sub\n"
MKDOCS, ZOLA = f"site_url: {HOME}\n", f'base_url = "{HOME}"\n'
DOCUSAURUS = "export default { url: 'https://a.test', baseUrl: '/sub/', presets: [{ docs: { %s } }] }"
DATED = "date: 2020-03-04\n"
# Each file's front matter and address. None stands for a file that is left out.
SITES = {
    "hugo": (
        {"hugo.toml": HUGO + 'ignoreFiles = ["skip"]\n[languages.en]\n[languages.ja]'},
        {
            "content/_index.md": ("", ""),
            "content/Posts/My Post (v1.2)!.md": ("", "posts/my-post-v1.2/"),
            "content/posts/a.md": ("slug: Barn Owls", "posts/barn-owls/"),
            "content/posts/a.ja.md": ("", "ja/posts/a/"),
            "content/posts/b.md": ("url: /Own/Path", "Own/Path/"),
            "content/posts/Bundle/index.md": ("slug: bee", "posts/bee/"),
            "content/posts/Bundle/part.md": ("", None),
            "content/posts/skip.md": ("", None),
            "archetypes/default.md": ("", None),
            "themes/t/exampleSite/content/a.md": ("", None),
        },
    ),
    "hugo's permalinks": (
        {"config/_default/config.yaml": f"baseURL: {HOME}\npermalinks: {{posts: /:year/:month/:slug/}}"},
        {"content/posts/a.md": (DATED + "title: 'Q&A: Owls - x'", "2020/03/qa-owls-x/")},
    ),
    "jekyll": (
        {"_config.yml": JEKYLL + "collections: {pies: {output: true}, people: {}}"},
        {
            "about.md": ("", "about.html"),
            "_posts/2020-3-5-Barn Owls.md": ("categories: Big birds", "big/birds/2020/03/05/Barn-Owls.html"),
            "news/_posts/2020-03-07-a.md": ("date: 2020-03-08 23:30:00 -0500", "news/2020/03/09/a.html"),
            "_pies/a.md": ("permalink: /:collection/own/", "pies/own/"),
            "_people/a.md": ("", None),
            "_posts/undated.md": ("", None),
            "_site/about.html": ("", None),
        },
    ),
    "jekyll's defaults": (
        {
            "_config.yml": JEKYLL
            + "permalink: pretty\ndefaults: [{scope: {type: pages}, values: {draft: true}}]"
        },
        {"_posts/2020-03-05-a.md": ("", "2020/03/05/a/"), "about.md": ("", None)},
    ),
    "hexo": (
        {"_config.yml": f"url: {HOME}"},
        {"source/_posts/owls.md": (DATED, "2020/03/04/owls/")},
    ),
    "zola": (
        {"config.toml": ZOLA},
        {
            "content/a.md": ("path: 2019/10/15/Rustup-1.20", "2019/10/15/Rustup-1.20/"),
            "content/Blog/2020-03-04_Café Owls/index.md": ("", "Blog/cafe-owls/"),
        },
    ),
    "mkdocs": (
        {"mkdocs.yml": MKDOCS + "plugins: [search, blog]"},
        {
            "docs/Guide/README.md": ("", "Guide/"),
            "docs/A b.md": ("slug: unused", "A%20b/"),
            "docs/two/index.md": ("", "two/"),
            "docs/two/README.md": ("", None),
            "docs/blog/posts/a.md": (
                "title: Hello, Owls\ndate: {created: 2020-03-04}",
                "blog/2020/03/04/hello-owls/",
            ),
            "README.md": ("", None),
        },
    ),
    "flat mkdocs": ({"mkdocs.yml": MKDOCS + "use_directory_urls: false"}, {"docs/a.md": ("", "a.html")}),
    "docusaurus": (
        {"docusaurus.config.ts": DOCUSAURUS % ""},
        {
            "docs/02-Guide/01-start.md": ("", "docs/Guide/start"),
            "docs/02-Guide/b.md": ("id: own", "docs/Guide/own"),
            "docs/02-Guide/c.md": ("slug: /top", "docs/top"),
            "docs/02-Guide/README.md": ("", "docs/Guide/"),
            "docs/1.2-notes.md": ("", "docs/1.2-notes"),
            "blog/2020-03-04-owls/index.md": ("", "blog/2020/03/04/owls"),
        },
    ),
    "docusaurus at the root": (
        {"docusaurus.config.js": DOCUSAURUS % "routeBasePath: '/'"},
        {"docs/a.md": ("", "a"), "docs/b.md": ("slug: /", "")},
    ),
}


def links(read, path, **keys):
    return {document.id: document.url for document in read({"type": "files", "path": path, **keys}).documents}


@pytest.mark.parametrize("name", SITES)
def test_each_generators_addresses(read, name):
    settings, files = SITES[name]
    for path, text in settings.items():
        read.write(f"blog/{path}", text)
    for path, (front, _) in files.items():
        read.write(f"blog/{path}", f"---\nlayout: x\n{front}\n---\nText")
    expected = {path: HOME + address for path, (_, address) in files.items() if address is not None}
    assert links(read, "blog") == expected


@pytest.mark.parametrize(
    ("base", "link"),
    [
        ("https://b.test", "https://b.test/posts/owls/"),
        ("https://b.test/posts/", "https://b.test/posts/owls/"),
        (
            "https://b.test/me/blog/blob/main/content/posts",
            "https://b.test/me/blog/blob/main/content/posts/Owls.md",
        ),
        ("../posts", "../posts/Owls.md"),
    ],
)
def test_the_base_url_names_the_site_a_part_of_it_or_the_files(read, base, link):
    read.write("hugo.toml", HUGO)
    read.write("content/posts/Owls.md", "Text")
    assert links(read, "content/posts", base_url=base) == {"Owls.md": link}


def test_a_generator_is_known_by_its_layout_where_its_settings_are_missing(read):
    read.write("a/content/_index.md", '+++\nsort_by = "date"\n+++')
    read.write("a/content/b.md", '+++\npath = "2020/03/04/Owls"\n+++\nText')
    read.write("b/_posts/2020-03-04-owls.md", "Text")
    assert links(read, "a/content", base_url=HOME) == {"b.md": f"{HOME}2020/03/04/Owls/"}
    assert list(links(read, "b/_posts", base_url=HOME).values()) == [f"{HOME}2020/03/04/owls.html"]


def test_a_folder_that_is_no_part_of_the_site_is_read_as_any_other(read):
    read.write("mkdocs.yml", MKDOCS)
    read.write("notes/a.md", "Text")
    assert links(read, "notes") == {"a.md": ""}


def test_a_link_pattern_and_dates_from_names(read):
    read.write("notes/2024-03-05 Barn Owls.md", "---\nkind: birds\n---\nText")
    read.write("notes/2023/07/b.md", "Text")
    source = {"type": "files", "path": "notes", "link": HOME + "{kind}/{year}/{slug}.html"}
    found = [(document.url, document.date) for document in read(source).documents]
    assert found == [(f"{HOME}birds/2024/barn-owls.html", "2024-03-05"), ("", "2023-07")]
    assert links(read, "notes", base_url=HOME, link="{path}/")["2023/07/b.md"] == f"{HOME}2023/07/b/"
    with pytest.raises(ValueError, match="needs `base_url`"):
        links(read, "notes", link="{path}")
