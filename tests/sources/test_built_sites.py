"""A built site gives its documents and none of its other pages, whatever made it."""

import random
import subprocess
import sys
from importlib.util import find_spec

import pytest

from generator.sources import guess_source
from generator.sources.built_sites import ATTACHMENT, COPY, EMPTY, LIST, REDIRECT
from generator.sources.formats.web import pages
from tests.browser import require
from tests.projects import TOPICS

HOME = "https://a.test/log/"
ABOUT = "We are two people in a small town, who write down whatever the week has taught us."


def prose(topic, seed, paragraphs=4):
    chance, words = random.Random(seed), TOPICS[topic].split()
    return [" ".join(chance.choices(words, k=30)).capitalize() + "." for _ in range(paragraphs)]


POSTS = {
    f"{topic}-{number}": (
        f"Notes on {topic}, part {number}",
        f"2021-0{number + 1}-15",
        topic,
        prose(topic, number),
    )
    for topic in TOPICS
    for number in range(3)
}


def page(title, body, head="", main="div"):
    return (
        f"<!doctype html><html><head><title>{title and f'{title} » '}Field Log</title>{head}"
        '<link rel="stylesheet" href="/log/site.css"></head><body><h1><a href="/log/">Field Log</a></h1>'
        f"<{main}>{body}</{main}><p>We wrote all this, and you may quote it.</p></body></html>"
    )


def paragraphs(texts):
    return "".join(f"<p>{text}</p>" for text in texts)


# The ways in which themes show a post in a list.
ENTRIES = {
    "titles": lambda link, title, date, texts: f'<li>{date} <a href="{link}">{title}</a></li>',
    "openings": lambda link, title, date, texts: (
        f'<h2>{title}</h2><p>{texts[0][:90]}…</p><a href="{link}"></a>'
    ),
    "descriptions": lambda link, title, date, texts: (
        f'<h3><a href="{link}">{title}</a></h3><p>{ABOUT} {date}</p>'
    ),
    "cards": lambda link, title, date, texts: f'<a href="{link}"><h2>{title}</h2><p>{texts[0]}</p></a>',
    "whole": lambda link, title, date, texts: f'<h2><a href="{link}">{title}</a></h2>{paragraphs(texts)}',
}


def write_site(read, style="titles", main="div", posts=POSTS):
    def entries(names):
        return "".join(ENTRIES[style](f"/log/{name}/", *posts[name][:2], posts[name][3]) for name in names)

    names = list(posts)
    for name, earlier in zip(names, [names[-1], *names], strict=False):
        title, date, tag, texts = posts[name]
        body = (
            f'<h2>{title}</h2><time datetime="{date}">{date}</time> <a href="/log/tags/{tag}/">{tag}</a>'
            f'{paragraphs(texts)}<h4><a href="../{earlier}/">{posts[earlier][0]}</a></h4>'
        )
        head = f'<link rel="canonical" href="{HOME}{name}/">'
        read.write(f"site/{name}/index.html", page(title, body, head, main))
    lists = {"": names[:5], "older/": names[5:], "2021/": names[:1]}
    lists |= {
        f"tags/{tag}/": [name for name in names if posts[name][2] == tag] for _, _, tag, _ in posts.values()
    }
    for folder, listed in lists.items():
        title = folder.strip("/").removeprefix("tags/")
        read.write(f"site/{folder}index.html", page(title, f"<h2>{title}</h2>{entries(listed)}", main=main))
    read.write("site/about.html", page("About", f"<h2>About</h2><p>{ABOUT}</p>", main=main))
    return {"type": "files", "path": "site", "facets": ["tags"]}


@pytest.mark.parametrize("main", ["div", "main"])
@pytest.mark.parametrize("style", ENTRIES)
def test_lists_are_no_documents_however_they_show_their_posts(read, style, main):
    found = read(write_site(read, style, main))
    assert {one.reason for one in found.skipped} == {LIST}
    assert {one.url: (one.title, one.date, one.facets, one.text) for one in found.documents} == {
        f"{HOME}about.html": ("About", "", {}, ABOUT),
        **{
            f"{HOME}{name}/": (title, date, {"tags": (tag,)}, "\n".join(texts))
            for name, (title, date, tag, texts) in POSTS.items()
        },
    }


@pytest.mark.parametrize("style", ENTRIES)
def test_short_posts_near_twins_and_the_only_post_of_a_tag_stay(read, style):
    twin = POSTS["bread-0"][3]
    posts = POSTS | {
        "hi": ("Hi", "2022-01-01", "announcements", ["We have moved house."]),
        "first": ("Release 1", "2022-02-01", "bread", [*twin, "This is the first."]),
        "second": ("Release 2", "2022-03-01", "bread", [*twin, "This is the second."]),
    }
    found = read(write_site(read, style, posts=posts))
    assert {one.id for one in found.documents} == {"about.html", *(f"{name}/index.html" for name in posts)}


def test_a_title_loses_the_sites_name_but_not_that_of_a_series(read):
    posts = {name: (f"Episode: {name}", *post[1:]) for name, post in POSTS.items()}
    titles = {one.title for one in read(write_site(read, posts=posts)).documents}
    assert titles == {"About", *(post[0] for post in posts.values())}


def test_an_undated_page_takes_no_date_from_its_text_or_from_other_pages(read):
    source = write_site(read)
    recent = f'<li><time>2021-01-15</time> <a href="bread-0/">{POSTS["bread-0"][0]}</a>'
    read.write("site/about.html", page("About", paragraphs([*prose("violin", 9), "May 5, 2019"]) + recent))
    assert {one.id: one.date for one in read(source).documents}["about.html"] == ""


def test_a_symbolic_link_is_the_copy_and_its_file_stays(read):
    source = write_site(read)
    try:
        (read.root / "site/a.html").symlink_to("about.html")
    except OSError:
        pytest.skip("this system makes no symbolic links")
    assert {one.id for one in read(source).documents if "-" not in one.id} == {"about.html"}


def test_a_folder_of_attachments_is_read_where_the_spec_names_it(read):
    read.write("hugo.toml", f'baseURL = "{HOME}"')
    read.write("content/a.md", "Text")
    read.write("public/letters/a.txt", ABOUT)
    assert [one.url for one in read({"type": "files", "path": "public/letters"}).documents] == [
        f"{HOME}letters/a.txt"
    ]


def test_a_short_introduction_makes_no_list_a_document(read):
    source = write_site(read)
    links = [f'<p><a href="/log/{name}/">{post[0]}</a></p>' for name, post in POSTS.items()]
    for folder, title, count in (("", "", 3), ("tags/bread/", "bread", 1)):
        read.write(f"site/{folder}index.html", page(title, paragraphs([ABOUT] * 3) + "".join(links[:count])))
    read.write("site/essay.html", page("Essay", paragraphs([ABOUT] * 3) + "".join(links[:3])))
    assert {one.id for one in read(source).documents if "-" not in one.id} == {"about.html", "essay.html"}


def test_redirects_copies_forms_and_attachments_are_no_documents(read):
    source = write_site(read)
    title, _, _, texts = POSTS["bread-0"]
    book = "".join(f"<h1>{i}. {post[0]}</h1>{paragraphs(post[3])}" for i, post in enumerate(POSTS.values()))
    others = {
        "old.html": (
            '<meta http-equiv="refresh" content="0; url=/log/bread-0/"><p>It has moved.</p>',
            REDIRECT,
        ),
        "a.html": (page(title, paragraphs(texts)), COPY),
        "book.html": (page("Print", book), LIST),
        "search.html": (page("Search", "<h2>Search</h2><input><p>Type some words.</p>", main="main"), EMPTY),
        "slides.html": (f"<title>Slides</title>{paragraphs(prose('violin', 9))}", ATTACHMENT),
    }
    for name, (markup, _) in others.items():
        read.write(f"site/{name}", markup)
    entries = "".join(f"<url><loc>{HOME}{name}/</loc></url>" for name in POSTS)
    read.write("site/sitemap.xml", f"<urlset>{entries}</urlset>")
    read.write("site/bread-0/letter.txt", ABOUT)
    read.write("site/map/posts.html", f'<meta name="generator" content="somsite">{paragraphs(texts)}')
    found = read(source)
    assert len(found.documents) == len(POSTS) + 1
    skipped = {one.id: one.reason for one in found.skipped if not one.id.endswith("index.html")}
    assert skipped == {name: reason for name, (_, reason) in others.items()}
    assert "bread-0/letter.txt" in {one.id for one in read(source | {"plain": True}).documents}


def test_what_is_withheld_or_excluded_comes_back_through_no_list(read):
    source = write_site(read, "whole")
    for name in ("bread-0", "tags/bread"):
        path = read.root / f"site/{name}/index.html"
        path.write_text(
            path.read_text("utf-8").replace("<head>", '<head><meta name="robots" content="noindex">'), "utf-8"
        )
    found = read(source | {"exclude": ["football-0"]})
    assert len(found.documents) == len(POSTS) - 1
    assert found.withheld == 1
    for private in (
        "bread-0",
        "tags/bread",
        POSTS["bread-0"][0],
        POSTS["football-0"][0],
        POSTS["football-0"][3][0],
    ):
        assert private not in repr(found)


def test_metadata_gives_tags_but_not_the_keywords_of_the_whole_site(read):
    source = write_site(read)
    for path in (read.root / "site").rglob("*.html"):
        own = '<script type="application/ld+json">{"keywords": ["rye", "private"]}</script>' * (
            "about" in path.name
        )
        head = f'<head><meta name="keywords" content="blog, diary">{own}'
        path.write_text(path.read_text("utf-8").replace("<head>", head), "utf-8")
    tags = {one.id: one.facets["tags"] for one in read(source).documents}
    assert (tags["about.html"], tags["bread-0/index.html"]) == (("rye", "private"), ("bread",))


def test_links_to_the_sources_do_not_pass_for_the_sites_address(read):
    for name, (title, _, _, texts) in {**POSTS, "index": POSTS["bread-0"]}.items():
        read.write(
            f"site/{name}.html",
            page(title + name, f'{paragraphs(texts)}<a href="https://git.test/{name}.md">Edit</a>'),
        )
    assert {one.url for one in read({"type": "files", "path": "site"}).documents} == {""}


def test_a_subheading_that_reads_like_a_tag_hides_no_copy_and_teasers_go_however_escaped(read):
    write_site(read)
    texts, other = prose("bread", 9, 8), POSTS["bread-0"]
    body = f"<h1>Ovens</h1>{paragraphs(texts[:4])}<h2>Baking</h2>{paragraphs(texts[4:])}"
    teaser = f'<h4><a href="/log/bread-0/">{other[0]}</a></h4><p>It&amp;rsquo;s {other[3][0]}</p>'
    entry = f'<h2><a href="/log/ovens.html">Ovens</a></h2>{paragraphs(texts)}'
    read.write("site/ovens.html", page("Ovens", body + teaser))
    read.write("site/ovens-print.html", page("Ovens", body))
    read.write("site/tags/baking/index.html", page("Baking", entry))
    found = read({"type": "files", "path": "site"}).documents
    [post] = (one for one in found if one.title == "Ovens")
    assert post.text.endswith(texts[-1])


def test_a_page_with_a_folder_to_itself_belongs_to_the_folder_above(read):
    source = write_site(read, posts={name.replace("-", "/"): post for name, post in POSTS.items()})
    groups = read(source | {"group": "folder"}).documents
    assert {one.id: len(one.members) for one in groups} == {"about.html": 0, **dict.fromkeys(TOPICS, 3)}
    assert read(source | {"facets": "folder"}).documents[-1].facets["folder"][0] in TOPICS


def test_a_site_is_known_although_each_page_has_its_source_beside_it(read):
    for name, (title, _, _, texts) in {**POSTS, "index": ("", "", "", [ABOUT])}.items():
        read.write(f"site/{name}.html", page(title, paragraphs(texts)))
        read.write(f"site/{name}.txt", "\n\n".join(texts))
    read.write("site/llms.txt", ABOUT)
    found = read({"type": "files", "path": "site"}).documents
    assert {one.id for one in found} - {"index.html"} == {f"{name}.html" for name in POSTS}


def test_a_built_site_with_many_json_files_is_no_table(read):
    write_site(read)
    for number in range(40):
        read.write(f"site/data/{number}.csv", "a,b\n1,2\n")
    assert guess_source(str(read.root / "site"))["type"] == "files"


HUGO_FRAME = (
    "<html><head><title>{{.Title}} | Field Log</title>{{template `_internal/opengraph.html` .}}</head>"
)
JEKYLL_FRAME = "<html><head><title>Field Log: {{page.title}}</title></head><body><h1>{{page.title}}</h1>"
# Each generator's command, the folder that it builds, the file of a post, and its other files.
GENERATORS = {
    "hugo": (
        ["hugo", "--quiet"],
        "public",
        "content/posts/{name}.md",
        {
            "config.toml": f'baseURL = "{HOME}"',
            "layouts/_default/single.html": HUGO_FRAME + "<h1>{{.Title}}</h1>{{.Content}}",
            "layouts/_default/list.html": HUGO_FRAME + "{{range (.Paginate .Pages 2).Pages}}"
            '<h2><a href="{{.RelPermalink}}">{{.Title}}</a></h2>{{.Summary}}{{end}}',
        },
    ),
    "jekyll": (
        ["jekyll", "build", "--quiet"],
        "_site",
        "_posts/{date}-{name}.md",
        {
            "_config.yml": "url: https://a.test\nbaseurl: /log",
            "_layouts/post.html": JEKYLL_FRAME + "<time>{{page.date | date: '%B %-d, %Y'}}</time>{{content}}",
            "index.html": "---\n---\n{% for post in site.posts %}"
            '<h2><a href="/log{{post.url}}">{{post.title}}</a></h2>{{post.content}}{% endfor %}',
        },
    ),
    "mkdocs": (
        [sys.executable, "-m", "mkdocs", "build", "--quiet"],
        "site",
        "docs/blog/posts/{name}.md",
        {
            "mkdocs.yml": f"site_name: Field Log\nsite_url: {HOME}\ntheme: material\nplugins: [blog, tags]",
            "docs/index.md": "# Tags\n\n<!-- material/tags -->",
        },
    ),
}


@pytest.mark.parametrize("generator", GENERATORS)
def test_real_builds(read, generator):
    command, built, post_file, files = GENERATORS[generator]
    if generator != "mkdocs":
        require(generator, generator)
    elif not find_spec("material"):
        pytest.skip("mkdocs-material is not installed")
    for name, text in files.items():
        read.write(f"blog/{name}", text)
    for name, (title, date, tag, texts) in POSTS.items():
        front = f"---\nlayout: post\ntitle: {title}\ndate: {date}\ntags: [{tag}]\n---\n"
        read.write("blog/" + post_file.format(name=name, date=date), front + "\n\n".join(texts))
    subprocess.run(command, cwd=read.root / "blog", check=True, capture_output=True)
    found = read({"type": "files", "path": f"blog/{built}"}).documents
    assert {(one.title, one.date) for one in found} == {post[:2] for post in POSTS.values()}
    assert len(found) == len(POSTS)
    assert all(one.url.startswith(HOME) for one in found)


def write_manual(read, body_of):
    """Its pages have no element that marks the main text."""
    for name, (title, _, _, texts) in POSTS.items():
        read.write(
            f"site/{name}.html", f"<html><title>{title}</title><body>{body_of(name, texts)}</body></html>"
        )
    read.write("site/index.html", page("Home", ABOUT))
    return {
        one.id.removesuffix(".html"): one.text for one in read({"type": "files", "path": "site"}).documents
    }


def test_the_menu_and_motto_are_left_out_where_the_extractor_takes_the_whole_page(read, monkeypatch):
    monkeypatch.setattr(
        pages, "_main_text", lambda tree, fast: pages.text_of_html(pages.tostring(tree).decode())
    )
    top = "<div>Small.<br>Quiet.</div>"
    top += '<ul class="menu"><li><a href="index.html">Home</a><li><a href="a">Shop</a></ul>'
    found = write_manual(read, lambda name, texts: top + paragraphs(texts))
    assert {name: found[name] for name in POSTS} == {name: "\n".join(post[3]) for name, post in POSTS.items()}


def test_a_page_keeps_the_lists_that_the_extractor_passes_over(read):
    def body_of(name, texts):
        options = "".join(f"<dt>Option {i} of {name}</dt><dd>{text}</dd>" for i, text in enumerate(texts[2:]))
        return f"<div>{paragraphs(texts[:2])}<dl>{options}</dl></div>"

    found = write_manual(read, body_of)
    assert all(f"Option 1 of {name}\n{post[3][3]}" in found[name] for name, post in POSTS.items())


def test_a_post_still_goes_without_its_comments(read):
    def body_of(name, texts):
        comments = f'<div id="comments" class="comments">{paragraphs(prose("bread", name))}</div>'
        return f'<article><time datetime="2021-01-15"></time>{paragraphs(texts)}</article>{comments}'

    found = write_manual(read, body_of)
    assert {name: found[name] for name in POSTS} == {name: "\n".join(post[3]) for name, post in POSTS.items()}
