"""The page's size, first draw, and cost of a step and a keystroke, beside datamapplot's offline page.

datamapplot runs in the Python given by --peers. Other pages, such as those of large maps, can be named.
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from options import shared_option
from playwright.sync_api import Browser, Page, sync_playwright

RUNS = 5
TYPED = 'market -s "the new york"'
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
    page.wait_for_timeout(600)
    page.evaluate(TWO_FRAMES)
    return 1000 * (worked() - before)


def report_costs(name: str, costs: list[float]) -> None:
    print(f"  {name:<12}median {statistics.median(costs):5.1f} ms, worst {max(costs):5.1f} ms (target 50)")


def interact(page: Page) -> None:
    steps = []
    for region in range(3):
        for button in range(3):
            page.evaluate(f"document.querySelectorAll('.places button')[{region}].click()")
            page.wait_for_selector(".steps")
            page.wait_for_timeout(600)
            steps.append(
                cost(
                    page,
                    partial(page.evaluate, f"document.querySelectorAll('.steps button')[{button}].click()"),
                )
            )
            page.get_by_role("navigation").get_by_role("button").first.click()
            page.wait_for_selector("html[data-steps='']")
    report_costs("a step", steps)
    print(f"  loading the search index, in slices: {cost(page, page.get_by_role('searchbox').focus):.0f} ms")
    report_costs("a keystroke", [cost(page, partial(page.keyboard.press, key)) for key in TYPED])
    drawn = page.evaluate("draws.length")
    page.wait_for_timeout(2000)
    print(f"  draw calls in two idle seconds: {page.evaluate('draws.length') - drawn} (target 0)")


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
                interact(opened(browser, path))


if __name__ == "__main__":
    main()
