import pytest

HOME = "https://a.test/sub/"
HUGO, MKDOCS = f'baseURL = "{HOME}"\n', f"site_url: {HOME}\n"


def links(read, path, **keys):
    return {document.id: document.url for document in read({"type": "files", "path": path, **keys}).documents}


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
    read.write("a/content/_index.md", "")
    read.write("a/content/b.md", '+++\nurl = "2020/03/04/Owls"\n+++\nText')
    read.write("b/_posts/2020-03-04-owls.md", "Text")
    assert links(read, "a/content", base_url=HOME) == {"b.md": f"{HOME}2020/03/04/Owls/"}
    assert list(links(read, "b/_posts", base_url=HOME).values()) == [f"{HOME}2020/03/04/owls.html"]


def test_a_folder_that_is_no_part_of_the_site_is_read_as_any_other(read):
    read.write("mkdocs.yml", MKDOCS)
    read.write("notes/a.md", "Text")
    assert links(read, "notes") == {"a.md": ""}


@pytest.mark.parametrize("permalink", ["/:category/:title/", ":hash/", "/{{ page.fileSlug }}/"])
def test_a_pattern_that_only_a_generator_could_fill_in_gives_no_link(read, permalink):
    read.write("notes/a.md", f"---\npermalink: '{permalink}'\n---\nText")
    assert links(read, "notes", base_url=HOME) == {"a.md": ""}


def test_a_link_pattern_and_dates_from_names(read):
    read.write("notes/2024-03-05 Barn Owls.md", "---\nkind: birds\n---\nText")
    read.write("notes/2023/07/b.md", "Text")
    source = {"type": "files", "path": "notes", "link": HOME + "{kind}/{year}/{slug}.html"}
    found = [(document.url, document.date) for document in read(source).documents]
    assert found == [(f"{HOME}birds/2024/barn-owls.html", "2024-03-05"), ("", "2023-07")]
    assert links(read, "notes", base_url=HOME, link="{path}/")["2023/07/b.md"] == f"{HOME}2023/07/b/"
    with pytest.raises(ValueError, match="needs `base_url`"):
        links(read, "notes", link="{path}")
