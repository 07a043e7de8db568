"""The main ways through the page, in Firefox and WebKit, with a real pointer and keyboard."""

from dataclasses import dataclass

import pytest

from tests.browser import LOADED, eventually
from tests.page.webdrivers import firefox, webkit
from tests.projects import TOPICS

ESCAPE, RIGHT = "\ue00c", "\ue014"
FIND = "[...document.querySelectorAll(arguments[0])].filter(each => each.textContent.includes(arguments[1]))"
# Once the page has loaded and the element has stood still between two looks, with nothing over it.
MIDDLE = f"""const [found] = {FIND};
    if (!found || !document.querySelector("{LOADED}")) return null;
    found.scrollIntoView({{block: "nearest"}});
    const box = found.getBoundingClientRect(), before = found.seenAt;
    const middle = [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
    found.seenAt = String(middle);
    return before === found.seenAt && found.contains(document.elementFromPoint(...middle)) && middle"""


@dataclass
class Window:
    send: object

    def run(self, script, *args):
        return self.send("execute/sync", script=script, args=args)

    def until(self, condition, *args):
        return eventually(lambda: self.run(f"return {condition}", *args), f"{condition} {args}")

    def open(self, project, address=""):
        self.send("url", url="about:blank")
        self.send("url", url=(project.root / "output" / "news.html").as_uri() + address)
        self.shows(LOADED)

    def shows(self, selector, text=""):
        return self.until(f"{FIND}.length", selector, text)

    def click(self, selector, text=""):
        x, y = eventually(lambda: self.run(MIDDLE, selector, text), f"{selector} {text}")
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        actions = [{"type": "pointerMove", "x": x, "y": y, "duration": 0}, *presses]
        self.send("actions", actions=[{"type": "pointer", "id": "mouse", "actions": actions}])

    def type(self, keys):
        actions = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        self.send("actions", actions=[{"type": "key", "id": "keyboard", "actions": actions}])


@pytest.fixture(scope="module", params=[firefox, webkit])
def window(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("home")) as send:
        yield Window(send)


def test_the_map_is_drawn_and_steps_are_taken(window, news):
    window.open(news)
    for topic in TOPICS:
        window.shows(".label.region", topic)
    window.click(".label.region", "bread")
    window.click(".steps button:enabled", "Delete")
    window.shows("html[data-steps='delete:bread'][data-pages='45'][data-layout=trained]")
    window.click(".places button", "violin")
    window.click(".steps button:enabled", "Delete")
    window.shows("html[data-pages='30'][data-layout=kept]")
    window.click(".trail button", "Whole map")
    window.shows("html[data-pages='60']")


def test_regions_are_merged(window, news):
    window.open(news, "#/?region=bread")
    window.click(".steps button:enabled", "Merge")
    window.click(".merge .rows label", "violin")
    window.click(".merge .primary", "30 pages")
    window.shows("html[data-steps='merge:bread,violin']")


def test_a_search_a_page_and_the_way_back(window, news):
    window.open(news)
    window.click(".search input")
    window.type("zurich")
    window.shows("html[data-found='1']")
    window.until("location.hash === '#/?q=zurich'")
    window.click(".pages button")
    window.shows(".heading", "example.org")
    window.click(".heading .icon-button")
    window.shows(".content h2", "1 page found")
    window.until("location.hash === '#/?q=zurich'")


def test_a_japanese_search(window, japanese):
    window.open(japanese, "#/?q=%E9%87%8E%E7%90%83")
    window.shows(".content h2", "12件の記事が該当")


def test_the_keyboard_walks_the_map(window, news):
    window.open(news, "#/?cell=0")
    window.run("document.querySelector('.map').focus()")
    window.type(RIGHT)
    window.until("location.hash === '#/?cell=1'")
    window.type(ESCAPE)
    window.shows(".places")


def test_the_save_menu_closes_alone(window, news):
    window.open(news, "#/?region=bread")
    window.click("[aria-label=Save]")
    window.shows("#save", "CSV")
    window.type(ESCAPE)
    window.until("!document.querySelector('#save')")
    assert window.run("return location.hash") == "#/?region=bread"
