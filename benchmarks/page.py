"""The page's size, first draw, and cost of a step and a keystroke, beside datamapplot's offline page.

datamapplot runs in the Python given by --peers. Other pages, such as those of large maps, can be named.
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path

from options import shared_option
from playwright.sync_api import Browser, Page, sync_playwright

RUNS = 5
STEPS = ["enlarge", "focus", "delete", "merge"]  # in the order of their buttons
TYPED = {
    "en": ['market -s "the new york"', "a", "s", "the", "not working", "goverment", "ab-c co"],
    "ja": ["の", "し", "東京の天気", "スマートフォン 発売", "できません", '"映画の公開" -女性', "アプリケーシヨン"],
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
TWO_FRAMES = "() => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"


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


def cost(page: Page, action: Callable[[], object]) -> float:
    """Milliseconds that the main thread works, less layout and style: an upper bound on the script."""
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def worked() -> float:
        seconds = {each["name"]: each["value"] for each in session.send("Performance.getMetrics")["metrics"]}
        return float(seconds["TaskDuration"] - seconds["LayoutDuration"] - seconds["RecalcStyleDuration"])

    before = worked()
    action()
    page.wait_for_timeout(300)
    page.wait_for_selector("html:not([data-loading])")
    page.evaluate(TWO_FRAMES)
    return 1000 * (worked() - before)


def press(page: Page, selector: str, nth: int = 0) -> float:
    return cost(page, partial(page.evaluate, f"document.querySelectorAll('{selector}')[{nth}].click()"))


def step_on_region(page: Page, region: int, kind: str) -> float:
    press(page, ".places button", region)
    if kind != "merge":
        return press(page, ".steps button", STEPS.index(kind))
    press(page, ".steps button", STEPS.index(kind))
    press(page, ".merge [type=checkbox]", region + 2)
    return press(page, ".merge .primary")


def single_steps(page: Page) -> Iterator[float]:
    for region, kind in product(range(2), STEPS):
        yield step_on_region(page, region, kind)
        press(page, ".trail button")


def chain(page: Page) -> Iterator[float]:
    """The page has to arrange nearly all of these views itself."""
    for region, kind in enumerate(["merge", "delete", "enlarge", "merge", "delete", "focus"]):
        yield step_on_region(page, region % 3, kind)


def typed(page: Page) -> list[str]:
    return TYPED.get(page.evaluate("document.documentElement.lang"), TYPED["en"])


def steps_on_words(page: Page) -> Iterator[float]:
    for button in (".steps button:last-child", ".strip .primary"):
        page.get_by_role("searchbox").fill(typed(page)[0].split()[0])
        page.wait_for_selector("html[data-found]:not([data-loading])")
        yield press(page, button)
        press(page, ".trail button")


def keystrokes(page: Page) -> Iterator[float]:
    yield cost(page, page.get_by_role("searchbox").focus)
    for query in typed(page):
        for letter in query:
            yield cost(page, partial(page.keyboard.insert_text, letter))
        page.get_by_role("searchbox").select_text()
    yield cost(page, partial(page.keyboard.press, "Backspace"))


def interact(browser: Browser, path: Path) -> None:
    """Each kind of use starts on a page that has just been opened, so its first time counts too."""
    for use in (single_steps, chain, steps_on_words, keystrokes):
        page = opened(browser, path)
        unpacking = cost(page, lambda: page.wait_for_timeout(3000))  # noqa: B023
        costs = list(use(page))
        print(f"  {use.__name__:<16}median {statistics.median(costs):3.0f} ms, worst {max(costs):3.0f} ms (target 50)")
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
