"""The catalogues of the interface: the built-in ones, and those that a site adds."""

import re
from pathlib import Path

import lxml.html
import pytest
from playwright.sync_api import expect

from generator.errors import UsageError
from generator.languages import english, language_for
from generator.spec.load import read_table
from tests.projects import SPEC, articles

ROOT = Path(__file__).parents[2]
FOLDER = "site_templates/languages"
RUSSIAN = """[viewer]
documents = { one = "{count} страница", few = "{count} страницы", other = "{count} страниц" }
"""


def in_language(project, code, catalogue):
    project.write(f"{FOLDER}/{code}.toml", catalogue)
    project.write("queries/news.toml", f"{SPEC}[page]\nlanguage = '{code}'")


def test_the_manuals_example(project, reader):
    manual = (ROOT / "docs" / "extending.md").read_text("utf-8")
    [catalogue] = re.findall(rf"(?s)```toml\n(# {FOLDER}/nl.toml\n.*?)```", manual)
    in_language(project, "nl", catalogue)
    strays = [
        {"id": text, "title": "", "url": "", "text": text} for text in ("Zebras gallop", "Quartz glints")
    ]
    project.write_articles([*articles(), *strays])
    project.run("build")
    page = reader.open(project)
    expect(page.locator("html")).to_have_attribute("lang", "nl")
    expect(page.locator(".gallery")).to_have_text("Alle kaarten")
    expect(page.get_by_placeholder("Pagina's doorzoeken")).to_be_visible()
    assert reader.regions()["Overig"] == 2
    reader.open_region("Overig")
    reader.press("Verwijderen 2 pagina's")
    reader.reaches("delete:Overig")
    expect(page.locator("#size")).to_have_text("60 pagina's · 4 regions")
    expect(page.get_by_role("button", name="Undo")).to_be_visible()
    gallery = lxml.html.fromstring(project.output()["index.html"])
    assert (gallery.get("lang"), gallery.findtext(".//h1")) == ("nl", "Documentkaarten")

    project.write(f"{FOLDER}/nl.toml", catalogue.replace("Overig", "Diversen"))
    project.run("build")
    reader.open(project)
    assert reader.regions()["Diversen"] == 2


def test_python_and_the_viewer_choose_the_same_forms(project, reader, bundled):
    """Russian calls 21 "one", but the untranslated phrase must follow the English rule."""
    in_language(project, "ru", RUSSIAN)
    project.run("build")
    page, say = reader.open(project), language_for(project.root, "ru").say
    page.evaluate(bundled("phrases.ts"))
    for key, count, expected in [
        ("documents", 1, "1 страница"),
        ("documents", 3, "3 страницы"),
        ("documents", 11, "11 страниц"),
        ("documents", 12021, "12\u00a0021 страница"),
        ("regions", 1, "1 region"),
        ("regions", 21, "21 regions"),
    ]:
        assert say(f"viewer.{key}", count=count) == expected
        assert page.evaluate("([key, count]) => t(key, { count })", [key, count]) == expected


def test_a_phrase_stays_text_and_a_page_holds_only_its_own(project, reader):
    markup = "</script><!--<script><img src=x onerror=alert(1)> $& {{count}}"
    changes = f"[viewer]\nregion_list = '{markup}'\n[templates]\nmade_with = '{markup}'"
    project.write(f"{FOLDER}/en.toml", "\ufeff" + changes.replace("\n", "\r\n"))
    project.write(f"{FOLDER}/._en.toml", b"\x00\x05\xff")
    project.write(f"{FOLDER}/ru.toml", RUSSIAN)
    project.run("build")
    page, shown = reader.open(project), markup.replace("{{count}}", "{count}")
    expect(page.locator("footer")).to_have_text(shown)
    expect(reader.panel.locator(".jumps button").first).to_have_text(shown)
    assert page.locator("img").count() == 0
    assert page.evaluate("Object.keys(somsitePhrases)") == list(english().table("viewer"))
    assert not re.search("страниц|ページ", project.output()["news.html"].decode())


@pytest.mark.parametrize(
    ("code", "noun", "said"),
    [
        ("en", ["Reviews"], ["1 review", "2 of 5 reviews", "Reviews"]),
        ("en", ["recipe", "{recipes}"], ["1 recipe", "2 of 5 {recipes}", "{recipes}"]),
        ("en", ["recipes"], ["1 document", "2 of 5 recipes", "Recipes"]),
        ("de", ["posts"], ["1 Beitrag", "2 von 5 Beiträgen", "Beiträge"]),
        ("ja", ["papers"], ["1件の論文", "5件中2件", "論文"]),
        ("ja", ["判例"], ["1件の判例", "5件中2件", "判例"]),
    ],
)
def test_phrases_take_the_forms_of_a_noun(project, code, noun, said):
    say = language_for(project.root, code).calling(noun).say
    counts = [say("viewer.documents", count=1), say("viewer.found_of", found=2, count=5)]
    assert [*counts, say("viewer.document_list")] == said


@pytest.mark.parametrize(
    ("file", "link", "settings", "noun"),
    [
        ("data", "", "", "documents"),
        ("hotel_reviews-2024", "", "", "reviews"),
        ("data", "https://doi.org/10.1000/{id}", "", "papers"),
        ("reviews", "", "[page]\ndocuments = ['recipe', 'recipes']", "recipes"),
    ],
)
def test_a_map_and_its_card_call_the_documents_what_they_are(project, reader, file, link, settings, noun):
    project.write_articles([row | {"url": link.format(**row)} for row in articles()])
    (project.root / "articles.csv").rename(project.root / f"{file}.csv")
    project.write("queries/news.toml", SPEC.replace("articles", file) + settings)
    project.run("build")
    assert f"60 {noun} · " in project.output()["index.html"].decode()
    expect(reader.open(project).locator("#size")).to_contain_text(f"60 {noun} · ")
    expect(reader.page.get_by_placeholder(f"Search the {noun}")).to_be_visible()


def test_auto_follows_the_documents_and_a_region_falls_back_to_its_language(project):
    assert language_for(project.root, "auto", "pt").code == "en"
    project.write(f"{FOLDER}/pt.toml", "[viewer]\nsave = 'Guardar'\nback = 'Voltar'")
    project.write(f"{FOLDER}/pt_br.toml", "[viewer]\nsave = 'Salvar'")
    project.write(f"{FOLDER}/en.toml", "[viewer]\nback = 'Return'\nundo = 'Take back'")
    for wanted, code, save in (("auto", "pt", "Guardar"), ("pt-br", "pt-BR", "Salvar")):
        language = language_for(project.root, wanted, "pt")
        phrases = [language.say(f"viewer.{key}") for key in ("save", "back", "undo", "cancel")]
        assert (language.code, phrases) == (code, [save, "Voltar", "Take back", "Cancel"])


@pytest.mark.parametrize(
    ("catalogue", "told"),
    [
        (
            "[viewer]\nserach = 'Suche'",
            "viewer.serach: there is no such phrase; did you mean 'viewer.search'",
        ),
        ("undo = 'Zurück'", "undo: there is no such phrase; did you mean 'viewer.undo'"),
        ("[viewer]\nmore = '{cuont} mehr'", "{cuont} is no placeholder of this phrase, which has {count}"),
        ("[viewer]\nmore = '{count.real} mehr'", "{count.real} is no placeholder"),
        ("[viewer]\nmore = '{count mehr'", "viewer.more: has a stray {"),
        ("[viewer]\nmore = { one = 'a' }", "needs the plural form 'other'"),
        ("[viewer]\nmore = { few = 'a', other = 'b' }", "'few' is no plural form of this language"),
        ("[viewer]\nundo = { other = 'a' }", "viewer.undo: has no {count}"),
        ("[viewer]\nundo = 3", "should be text in quotes"),
        ("[regions]\nother = ' '", "regions.other: is empty"),
        ("[viewer]\nundo = Zurück", "not valid TOML"),
    ],
)
def test_a_mistake_names_its_file_and_key(project, catalogue, told):
    project.write(f"{FOLDER}/nl.toml", catalogue)
    with pytest.raises(UsageError, match=rf"^languages/nl\.toml: .*{re.escape(told)}"):
        language_for(project.root, "auto")


def test_an_unknown_language_stops_the_build_before_any_work(project):
    project.write("queries/news.toml", f"{SPEC}[page]\nlanguage = 'fr'")
    said = project.run("build", status=2).stderr
    assert f"no catalogue for 'fr', only for de, en, ja; add {FOLDER}/fr.toml" in said
    assert "building" not in said
    project.write(f"{FOLDER}/french.toml", "")
    assert "french.toml: name a catalogue by its language's code" in project.run("build", status=2).stderr


@pytest.mark.parametrize("path", sorted((ROOT / FOLDER).glob("*.toml")), ids=lambda path: path.stem)
def test_a_built_in_catalogue_is_valid_and_whole(project, path):
    project.write(f"{FOLDER}/{path.name}", path.read_bytes())
    keys = {f"{name}.{key}" for name, table in read_table(path).items() for key in table}
    assert keys == language_for(project.root, path.stem).phrases.keys()


def test_the_viewer_uses_all_its_phrases():
    code = "".join(path.read_text("utf-8") for path in (ROOT / "site_templates" / "viewer").rglob("*.ts*"))
    keys = [*english().table("viewer"), *english().table("watch")]
    assert len(keys) == len(set(keys))
    assert [key for key in keys if f'"{key.removesuffix("_help")}"' not in code] == []
