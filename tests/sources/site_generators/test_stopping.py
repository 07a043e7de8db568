import pytest

from generator.errors import SomsiteError
from tests.loopback import article

HUGO = 'baseURL = "https://a.test/"\n'
MOUNT = "[[module.mounts]]\nsource = '%s'\ntarget = '%s'\n"
# Each case has a file of settings, its text, the folder of the content, and what the error must name.
DOUBTS = [
    ("quartz.config.ts", "", "content", "Quartz"),
    ("astro.config.mjs", "", "src/content/docs/en/guides/more", "Astro"),
    ("package.json", '{"dependencies": {"astro": "5"}}', "src/pages", "Astro"),
    ("bridgetown.config.yml", "", "src", "Bridgetown"),
    ("_config.ts", 'import lume from "lume/mod.ts";', "src", "Lume"),
    ("_config.toml", "limit_posts = 1", "_posts", "limit_posts"),
    ("_quarto.yml", "project: {render: [a.qmd]}", ".", "Quarto"),
    ("_config.yml", "source_dir: source\nexclude: [b.md]", "source", "Hexo"),
    ("_config.yml", "title: T", "source/_posts", "Hexo"),
    ("config.toml", 'title = "T"\nbase_url = "https://a.test"', "content", "Zola"),
    ("content/_index.md", '+++\nsort_by = "date"\n+++', "content", "Zola"),
    ("docusaurus.config.mjs", "", "docs", "Docusaurus"),
    ("package.json", '{"devDependencies": {"@11ty/eleventy": "3"}}', "posts", "Eleventy"),
    ("docs/conf.py", "exclude_patterns = ['b.md']", "docs", "Sphinx"),
    ("docs/.vitepress/config.js", "", "docs", "VitePress"),
    ("hugo.toml", HUGO + MOUNT % ("content", "content") + "excludeFiles = 'b.md'", "content", "mounts"),
    ("config/_default/module.toml", "[[mounts]]\nsource = 'notes'\ntarget = 'content/n'", "notes", "mounts"),
    ("hugo.toml", HUGO + "renderSegments = ['a']", "content", "renderSegments"),
    ("hugo.toml", HUGO + "ignoreFiles = ['b.md'", "content", "cannot be read"),
    ("_config.yml", "limit_posts: 1", "_posts", "limit_posts"),
    ("_config.yml", "plugins: [jekyll-feed, jekyll-password-protect]", "_posts", "password-protect"),
    ("_config.yml", "defaults: [published]", "_posts", "cannot be read"),
    ("mkdocs.yml", "plugins: [search, {exclude: {glob: [b.md]}}]", "docs", "plugin exclude"),
    ("mkdocs.yml", "hooks: [hide.py]", "docs", "hooks"),
    ("mkdocs.yml", "exclude_docs: !ENV HIDDEN", "docs", "cannot be read"),
]


def ids(read, path, **keys):
    return [document.id for document in read({"type": "files", "path": path, **keys}).documents]


@pytest.mark.parametrize(("name", "settings", "content", "named"), DOUBTS)
def test_the_build_stops_where_it_cannot_tell_what_is_published(read, name, settings, content, named):
    read.write(f"repo/blog/{name}", settings)
    read.write(f"repo/blog/{content}/2020-01-01-a.md", "Text")
    read.write(f"repo/blog/{content}/2020-01-01-b.md", "---\ndraft: true\n---\nText")
    read.write("repo/notes.md", "Text")
    for path in ("repo", "repo/blog", f"repo/blog/{content}"):
        with pytest.raises(SomsiteError, match=f"{named}.*Map the built site.*`plain = true`"):
            ids(read, path)
    assert ids(read, f"repo/blog/{content}", plain=True) == ["2020-01-01-a.md"]
    assert ids(read, "repo", exclude=["blog"]) == ["notes.md"]


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("conf.py", "PORT = 80"),
        ("config.toml", "[api]\nbase_url = 'https://a.test'"),
        ("config.json", '{"port": 80, // a comment\n}'),
        ("package.json", '{"dependencies": {"react": "19"}}'),
        ("hugo.toml", HUGO + MOUNT % ("content", "content") + MOUNT % ("node_modules/a", "assets/content")),
        ("mkdocs.yml", "hooks: [hide.py]"),
    ],
)
def test_settings_that_withhold_nothing_here_do_not_stop_it(read, name, settings):
    read.write(f"repo/{name}", settings)
    read.write("repo/content/a.md", "Text")
    assert ids(read, "repo/content") == ["a.md"]


@pytest.mark.parametrize("output", ["dist", "docs/_build/html", ".vitepress/dist"])
@pytest.mark.parametrize("ignored", ["", "%s/", "/%s/*\nbuild/\n*.html"])
def test_the_built_site_of_any_generator_is_mapped(read, output, ignored):
    read.write("astro.config.mjs", "")
    read.write(".git/HEAD", "")
    read.write(".gitignore", ignored.replace("%s", output))
    for name in ("owls.html", "build/index.html", "robots.txt", "owls.md"):
        read.write(f"{output}/{name}", article(name))
    read.write(f"{output}/map.html", article("maps") + "<!--somsite eJw=-->\n")
    found = read({"type": "files", "path": output, "base_url": "https://a.test"}).documents
    assert [one.url for one in found] == ["https://a.test/owls.html", "https://a.test/build/index.html"]


@pytest.mark.parametrize(("folder", "opening"), [("src/pages", ""), ("pages", "---\nlayout: a\n---\n")])
def test_sources_in_html_are_not_taken_for_the_built_site(read, folder, opening):
    read.write("eleventy.config.js", "")
    read.write(f"{folder}/a.html", opening + article("owls"))
    with pytest.raises(SomsiteError, match="Eleventy"):
        ids(read, folder)


def test_tables_and_single_files_do_not_stop_it(read):
    read.write("astro.config.mjs", "")
    read.write("data/a.csv", "text\nOwls")
    assert len(read({"type": "table", "path": "data"}).documents) == 1
    assert ids(read, read.write("src/a.md", "Text")) == ["a.md"]


def test_content_that_is_a_link_to_a_vault_belongs_to_its_site(read):
    read.write("vault/a.md", "Text")
    read.write("vault/private/b.md", "Text")
    read.write("garden/quartz.config.ts", "")
    read.write("blog/hugo.toml", HUGO + "ignoreFiles = ['/private/b']")
    try:
        for site in ("garden", "blog"):
            (read.root / site / "content").symlink_to(read.root / "vault")
    except OSError:
        pytest.skip("this system makes no symbolic links")
    assert ids(read, "blog/content") == ["a.md"]
    with pytest.raises(SomsiteError, match="Quartz"):
        ids(read, "garden/content")
