"""The `wikipedia` source against Debian's MediaWiki, served by PHP on loopback."""

import os
import re
import shutil
import subprocess
import time
from pathlib import Path
from xml.sax.saxutils import escape

import pytest

from tests.projects import articles

MEDIAWIKI = Path("/usr/share/mediawiki")
# As the Math extension writes it, which needs a service of its own.
FORMULA = (
    '<html><span style="display: none;"><math>\n  <semantics>\n    <mrow>\n      <mi>E</mi>\n    </mrow>\n'
    "    <annotation>{\\displaystyle E=mc^{2}}</annotation>\n  </semantics>\n</math></span></html>"
)
PAGES = {
    f"Entry {number}": f"A common entry. {row['text']}\n\n== Later ==\nFarther down."
    for number, row in enumerate(articles())
} | {"Energy": f"A rare law, {FORMULA} says '''much'''."}
SETTINGS = """
$wgServer = WebRequest::detectServer();
$wgRawHtml = true;
$wgRightsText = 'CC0';
$wgJobRunRate = 0;
$wgCacheDirectory = __DIR__ . '/cache';
$wgMainCacheType = CACHE_NONE;
"""
STARTING_SECONDS = 20


def dump():
    pages = (
        f"<page><title>{title}</title><ns>0</ns><revision><timestamp>2024-01-01T00:00:00Z</timestamp>"
        f"<contributor><ip>127.0.0.1</ip></contributor><text>{escape(text)}</text></revision></page>"
        for title, text in PAGES.items()
    )
    return f"<mediawiki>{''.join(pages)}</mediawiki>"


def install(folder, environment):
    def run(script, *arguments, given=""):
        command = ["php", MEDIAWIKI / "maintenance" / script, *arguments]
        done = subprocess.run(command, input=given, text=True, capture_output=True, env=environment)
        assert done.returncode == 0, done.stdout + done.stderr

    places = (f"--dbpath={folder}", f"--confpath={folder}", "--scriptpath=", "--server=http://127.0.0.1")
    run(
        "install.php",
        "--dbtype=sqlite",
        *places,
        "--extensions=TextExtracts",
        "--pass=only-for-a-test",
        "Birds",
        "Admin",
    )
    with (folder / "LocalSettings.php").open("a") as settings:
        settings.write(SETTINGS)
    run("importDump.php", "--no-updates", given=dump())
    run("rebuildtextindex.php")


@pytest.fixture(scope="module")
def wiki(tmp_path_factory):
    """The address of its api.php."""
    if not (MEDIAWIKI.is_dir() and shutil.which("php")):
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("no MediaWiki: install it, as with `apt-get install mediawiki php-cli php-sqlite3`")
    folder = tmp_path_factory.mktemp("wiki")
    environment = os.environ | {"MW_CONFIG_FILE": str(folder / "LocalSettings.php")}
    install(folder, environment)
    command, log = ["php", "-d", "opcache.enable_cli=1", "-S", "127.0.0.1:0", "-t", MEDIAWIKI], folder / "log"
    with log.open("w") as output, subprocess.Popen(command, env=environment, stderr=output) as server:
        try:
            deadline = time.monotonic() + STARTING_SECONDS
            while not (started := re.search(r"http://127\.0\.0\.1:\d+", log.read_text())):
                assert time.monotonic() < deadline, log.read_text()
                time.sleep(0.05)
            yield f"{started[0]}/api.php"
        finally:
            server.terminate()


def test_leads_come_page_after_page(read, wiki):
    found = read({"type": "wikipedia", "url": wiki}, query="common")
    leads = {title: text.partition("\n\n== ")[0].split() for title, text in PAGES.items() if "common" in text}
    assert {document.title: document.text.split() for document in found.documents} == leads
    assert len(leads) > 20
    assert found.documents[0].url.startswith(wiki.removesuffix("api.php"))
    assert (found.credits[0].name, found.credits[0].licence) == ("Birds", "CC0")


def test_whole_articles_and_formulas(read, wiki):
    source = {"type": "wikipedia", "url": wiki, "articles": "whole"}
    assert [one.text[-13:] for one in read(source, query="common", limit=3).documents] == [
        "Farther down."
    ] * 3
    assert [one.text for one in read(source, query="rare").documents] == ["A rare law, E=mc^2 says much."]


def test_a_delete_searches_again(project, wiki):
    source = f'[source]\ntype = "wikipedia"\nurl = "{wiki}"\n[fetch]\ndelay = 0\n'
    project.write("queries/news.toml", f'query = "common"\nlimit = 30\n{source}[feedback]\nrequery = true')
    first = project.export()
    keyword = first["regions"][0]["keyword"]
    before, after = (
        {one["title"] for one in view["documents"]} for view in (first, project.export(f"delete:{keyword}"))
    )
    assert after - before
    assert [title for title in after if re.search(rf"\b{keyword}\b", PAGES[title], re.IGNORECASE)] == []
