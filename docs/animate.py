"""Films the READMEs' animations from the gallery's maps: `uv run python -m docs.animate`.

The page is driven only by its address, so a change of its controls does not break this script.
"""

from collections.abc import Iterator, Sequence
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from generator import map_spec
from tests.browser import LOADED, eventually, find_chromium, pass_frames

DOCS = Path(__file__).parent
QUERIES = DOCS.parent / "queries"

# For each map, its scenes: one more step, and a caption.
FILMS = {
    "help-desk": [
        ("", "somsite finds and names the topics"),
        ("delete:offer", "Delete the spam"),
        ("merge:online=app,wifi", "Merge two regions"),
        ("enlarge:buffet", "Enlarge what matters"),
        ("focus:buffet", "Focus on one topic"),
    ],
    "japan": [
        ("", "似た文書が集まって領域になる"),
        ("delete:鉄道", "要らない領域を削除"),
        ("merge:寺社=寺,神社", "二つの領域を統合"),
        ("enlarge:温泉", "気になる領域を拡大"),
        ("focus:祭り", "一つの話題に絞り込む"),
    ],
}

WINDOW, PICTURE = {"width": 1200, "height": 560}, (990, 462)
MOVING_FRAMES, FRAME_MS, HOLD_MS = 4, 70, 1900
WEBP = {"quality": 55, "method": 6}

# The page's clock moves only when it is told to, so a slow machine films the same frames.
STOP_THE_CLOCK = "window.clock = 0; performance.now = () => window.clock"
GO_TO = """address => new Promise(done => {
    document.addEventListener("somsite:view", () => done(), { once: true });
    location.hash = address;
})"""
# The page's policy forbids a style sheet, but not styles that a script sets.
SHOW_CAPTION = """text => {
    window.caption ??= document.body.appendChild(document.createElement("div"));
    caption.textContent = text;
    caption.style.cssText = `position: fixed; z-index: 99; left: 16px; bottom: 10px; min-width: 240px;
        padding: 6px 20px; border-radius: 12px; background: #1d2230; color: white; text-align: center;
        font-size: 24px; font-weight: 600`;
}"""


def advance(page: Page, milliseconds: int) -> None:
    page.evaluate("milliseconds => { window.clock += milliseconds }", milliseconds)
    pass_frames(page, 3)


def picture(page: Page) -> Image.Image:
    return Image.open(BytesIO(page.screenshot(animations="disabled"))).resize(
        PICTURE, Image.Resampling.LANCZOS
    )


def come_to_rest(page: Page) -> None:
    """The page may start to move only after it has loaded something, so the clock must go on."""
    eventually(lambda: advance(page, HOLD_MS) or page.query_selector(LOADED), "the page is not ready")
    advance(page, HOLD_MS)


def film(page: Page, file: Path, scenes: Sequence[tuple[str, str]]) -> Iterator[tuple[Image.Image, int]]:
    """Each picture, and for how many milliseconds it shows."""
    page.add_init_script(STOP_THE_CLOCK)
    page.goto(file.as_uri())
    come_to_rest(page)
    address = ""
    for step, caption in scenes:
        page.evaluate(SHOW_CAPTION, caption)
        if step:
            address += "/" + quote(step, safe=":=,")
            page.evaluate(GO_TO, address)
            pass_frames(page, 3)
            for _ in range(MOVING_FRAMES):
                advance(page, FRAME_MS)
                yield picture(page), FRAME_MS
            come_to_rest(page)
        yield picture(page), HOLD_MS


def main() -> None:
    with sync_playwright() as driver, TemporaryDirectory() as folder:
        browser = driver.chromium.launch(executable_path=find_chromium())
        for name, scenes in FILMS.items():
            file = map_spec(QUERIES / f"{name}.toml", remap=True).save(Path(folder, f"{name}.html"))
            with browser.new_page(viewport=WINDOW) as page:
                (first, *rest), durations = zip(*film(page, file, scenes), strict=True)
            target = DOCS / f"{name}.webp"
            first.save(target, save_all=True, append_images=rest, duration=durations, **WEBP)
            print(f"{target}: {target.stat().st_size // 1000} kB, {sum(durations) / 1000:.1f} s")


if __name__ == "__main__":
    main()
