"""The page's size, first draw, and cost of a step, a keystroke and a saved file, beside datamapplot's page.

datamapplot runs in the Python given by --peers. Other pages, such as those of large maps, can be named.
"""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path
from typing import NamedTuple

from options import shared_option
from playwright.sync_api import Browser, Page, sync_playwright

RUNS = 5
READING_TIME = 3000  # milliseconds from the first picture to the first action
STEPS = ["enlarge", "focus", "delete", "merge"]  # in the order of their buttons
SUMMARIES = ["topics.csv", "report.html"]  # in the order of their buttons
TYPED = {
    "en": ['market -s "the new york"', "a", "s", "the", "not working", "goverment", "ab-c co"],
    "ja": ["映画 公開", "の", "し", "東京の天気", "できません", '"女性の" -恋', "スマートフオン"],
}
# Notes when each WebGL draw call was made. Reading a pixel back waits until the GPU has done the work.
WATCH_DRAWING = """
window.draws = [];
for (const name of ["drawArraysInstanced", "drawElementsInstanced"]) {
  const draw = WebGL2RenderingContext.prototype[name];
  WebGL2RenderingContext.prototype[name] = function (...values) {
    draw.apply(this, values);
    if (draws.push(performance.now()) === 1) queueMicrotask(() => {
      this.readPixels(0, 0, 1, 1, this.RGBA, this.UNSIGNED_BYTE, new Uint8Array(4));
      window.firstDrawn = performance.now();
    });
  };
}
"""
SETTLED = """async () => {
  do await new Promise((done) => setTimeout(done, 300));
  while ("loading" in document.documentElement.dataset);
  await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
}"""
TRACED = ["devtools.timeline", "v8.execute", "disabled-by-default-devtools.timeline"]
SCRIPT = ["FunctionCall", "RunMicrotasks", "EventDispatch", "MinorGC", "MajorGC"]
RENDERING = ["Layout", "UpdateLayoutTree"]


class Cost(NamedTuple):
    script: float
    thread: float  # All but layout and style, so also painting, inflating, and the test driver's own work.


def opened(browser: Browser, path: Path) -> Page:
    page = browser.new_page(viewport={"width": 1280, "height": 800}, reduced_motion="reduce", offline=True)
    page.add_init_script(WATCH_DRAWING)
    page.goto(path.resolve().as_uri())
    page.wait_for_function("() => window.firstDrawn", timeout=120_000)
    return page


def first_draw(browser: Browser, path: Path) -> float:
    page = opened(browser, path)
    milliseconds: float = page.evaluate("firstDrawn")
    page.close()
    return milliseconds


def cost(page: Page, action: Callable[[], object]) -> Cost:
    """Traces the main thread's own CPU time, until the page has shown the result of the action."""
    browser = page.context.browser
    assert browser
    browser.start_tracing(page=page, categories=TRACED)
    action()
    page.evaluate(SETTLED)
    events = [each for each in json.loads(browser.stop_tracing())["traceEvents"] if each.get("tdur")]
    main = next(each["tid"] for each in events if each["name"] == "FireAnimationFrame")

    def time_in(*names: str) -> float:
        """Milliseconds in the events of these names. One that lies in another counts once."""
        total = end = 0
        own = (each for each in events if each["tid"] == main and each["name"] in names)
        for start, stop in sorted((each["tts"], each["tts"] + each["tdur"]) for each in own):
            total += max(stop - max(start, end), 0)
            end = max(end, stop)
        return total / 1000

    rendering = time_in(*RENDERING)
    return Cost(time_in(*SCRIPT, *RENDERING) - rendering, time_in("RunTask") - rendering)


def press(page: Page, selector: str, nth: int = 0) -> Cost:
    click = f"{{ const all = document.querySelectorAll('{selector}'); all[{nth} % all.length].click(); }}"
    return cost(page, partial(page.evaluate, click))


def step_on_region(page: Page, region: int, kind: str) -> Cost:
    press(page, ".places button", region)
    if kind != "merge":
        return press(page, ".steps button", STEPS.index(kind))
    press(page, ".steps button", STEPS.index(kind))
    press(page, ".merge [type=checkbox]:not(:checked)", 1)
    return press(page, ".merge .primary")


def opening(page: Page) -> Iterator[Cost]:
    """What the page prepares by itself once it is drawn."""
    yield cost(page, partial(page.wait_for_timeout, READING_TIME))


def single_steps(page: Page) -> Iterator[Cost]:
    for region, kind in product(range(2), STEPS):
        yield step_on_region(page, region, kind)
        press(page, ".trail button")


def chain(page: Page) -> Iterator[Cost]:
    """The page has to arrange nearly all of these views itself."""
    kinds = ["merge", "enlarge", "delete", "merge", "focus", "delete"]
    for region, kind in zip([0, 1, 2, 0, 0, 1], kinds, strict=True):
        yield step_on_region(page, region, kind)


def typed(page: Page) -> list[str]:
    return TYPED.get(page.evaluate("document.documentElement.lang"), TYPED["en"])


def steps_on_words(page: Page) -> Iterator[Cost]:
    for button in (".steps button:last-child", ".strip .primary"):
        page.get_by_role("searchbox").fill(typed(page)[0].split()[0])
        page.wait_for_selector("html[data-found]:not([data-loading])")
        if page.locator(button).count():  # A page that was shrunk has no steps on some words.
            yield press(page, button)
            press(page, ".trail button")


def keystrokes(page: Page) -> Iterator[Cost]:
    yield cost(page, page.get_by_role("searchbox").focus)
    for query in typed(page):
        for letter in query:
            yield cost(page, partial(page.keyboard.insert_text, letter))
        page.get_by_role("searchbox").select_text()
    yield cost(page, partial(page.keyboard.press, "Backspace"))


def saving(page: Page, extension: str) -> Iterator[Cost]:
    """From the press until the file is there. The first time is the worst, since it unpacks the texts."""

    def download() -> None:
        with page.expect_download(timeout=120_000) as started:
            page.locator("#save .chips").nth(-2).locator("button").nth(SUMMARIES.index(extension)).click()
        assert started.value.suggested_filename.endswith(extension)
        assert started.value.path().stat().st_size

    for _ in range(RUNS):
        press(page, ".panel .menu > button")
        yield cost(page, download)


def topic_table(page: Page) -> Iterator[Cost]:
    return saving(page, "topics.csv")


def report(page: Page) -> Iterator[Cost]:
    return saving(page, "report.html")


def interact(browser: Browser, path: Path) -> None:
    """Each kind of use starts on a page that has just been opened, so its first time counts too."""
    for use in (opening, single_steps, chain, steps_on_words, keystrokes, topic_table, report):
        page = opened(browser, path)
        page.wait_for_timeout(0 if use is opening else READING_TIME)
        script, thread = zip(*use(page), strict=True)
        figures = (f"{statistics.median(each):3.0f}, worst {max(each):3.0f} ms" for each in (script, thread))
        print("  {:<16}script: median {}; with painting: {}".format(use.__name__, *figures))
        page.wait_for_timeout(1000)
        drawn = page.evaluate("draws.length")
        page.wait_for_timeout(1000)
        assert page.evaluate("draws.length") == drawn, "an idle page must draw nothing"
        page.close()


def build_pages(site: Path, corpus: Path, peers: Path | None) -> list[Path]:
    (site / "queries").mkdir()
    (site / "queries" / "news.toml").write_text(f"[source]\ntype = 'table'\npath = '{corpus}'", "utf-8")
    subprocess.run([sys.executable, "-m", "generator", "build"], cwd=site, check=True, capture_output=True)
    if not peers:
        return [site / "output" / "news.html"]
    script = Path(__file__).with_name("datamapplot_page.py").resolve()
    subprocess.run([peers.absolute(), script, corpus, "datamapplot.html"], cwd=site, check=True)
    return [site / "output" / "news.html", site / "datamapplot.html"]


def main() -> None:
    parser = shared_option(__doc__)
    parser.add_argument("pages", nargs="*", type=Path, help="by default, a map of 400 BBC articles")
    parser.add_argument("--peers", type=Path, help="a Python that has the `peers` group")
    options = parser.parse_args()
    corpus = options.shared.resolve() / "corpora" / "quality" / "bbc-0.jsonl.gz"
    with tempfile.TemporaryDirectory() as site, sync_playwright() as playwright:
        paths = options.pages or build_pages(Path(site), corpus, options.peers)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        rounds = [[first_draw(browser, path) for path in paths] for _ in range(RUNS)]
        for path, times in zip(paths, zip(*rounds, strict=True), strict=True):
            size, drawn = path.stat().st_size / 1e6, statistics.median(times)
            print(f"{path.name}: {size:.2f} MB, first drawn in {drawn:.0f} ms")
            if path.name != "datamapplot.html":
                interact(browser, path)


if __name__ == "__main__":
    main()
