"""A seeded walk through random states at several sizes. `faults.ts` has what must hold in all of them."""

import random

import pytest

from tests.browser import settle
from tests.projects import SOURCE, TOPICS, articles

MOVES = 70
NO_WEBGL = """const getContext = HTMLCanvasElement.prototype.getContext;
HTMLCanvasElement.prototype.getContext = function (kind) {
    return kind === "webgl2" ? null : getContext.call(this, kind);
}"""
# Each group is chosen as often, so that the long lists do not take all the presses.
GROUPS = [".places", ".pages", ".steps", ".jumps", ".facet", ".filters", ".tools", ".trail", ".panel", "main"]
KEYS = ["Tab", "Tab", "Shift+Tab", "Escape"]


@pytest.fixture(scope="module")
def varied(build):
    chance, rows = random.Random(0), articles(30)
    for row in rows:
        row["date"] = f"{chance.randint(2021 if 'bread' in row['id'] else 2012, 2023)}-05-01"
        row["stars"] = chance.randint(1, 5)
        row["desk"] = chance.choice(["Department of long and winding names", "Ops", "Front office"])
    return build(f'{SOURCE}facets = ["stars", "desk"]\n[feedback]\nvariants = 0', rows)


@pytest.fixture
def page(browser, size):
    by_touch = size[0] < 900
    options = {
        "viewport": {"width": size[0], "height": size[1]},
        "has_touch": by_touch,
        "is_mobile": by_touch,
    }
    with browser.new_context(reduced_motion="reduce", **options) as context:
        yield context.new_page()


def random_address(chance):
    first, second, third, _ = chance.sample(sorted(TOPICS), 4)
    steps = [f"merge:a name that goes on and on={first}", f"enlarge:{second}", f"merge:x={third}"]
    parts = ["q=morning", ".stars=1..4", ".desk=Department of long and winding names", "by=mean:.stars"]
    parts = chance.sample([*parts, "compare=.desk", f"region={second}"], chance.randint(0, 3))
    return f"#/{'/'.join(steps[: chance.randint(0, 3)])}?{'&'.join(parts)}"


def move(page, chance):
    """Does one thing that a reader with a keyboard might, and says what."""
    kind = chance.choices(["address", "key", "arrow", "search", "press"], [1, 3, 1, 1, 8])[0]
    if kind == "address":
        page.evaluate(
            "hash => { document.activeElement.blur(); location.hash = hash }", random_address(chance)
        )
        return kind
    if kind == "key":
        page.keyboard.press(key := chance.choice(KEYS))
        return key
    if kind == "search":
        page.keyboard.press("/")
        page.get_by_role("searchbox").fill(chance.choice(["bread", "cello", "the", "zzz"]))
        return kind
    within = "#viewer" if kind == "arrow" else chance.choice(GROUPS)
    wanted = ".map" if kind == "arrow" else ":is(button, [type=checkbox]):enabled:not(.label, .choices *)"
    controls = page.locator(f"{within} {wanted}:visible").all()
    if not controls:
        return move(page, chance)
    control = chance.choice(controls)
    text = control.text_content()[:40]
    # The page takes this for the end of a Tab that has led here.
    page.keyboard.down("Shift")
    control.focus()
    control.dispatch_event("keyup", {"key": "Tab"})
    page.keyboard.up("Shift")
    page.keyboard.press("ArrowRight" if kind == "arrow" else "Space")
    return f"{kind} {within} {text}"


@pytest.mark.parametrize(
    ("size", "webgl"),
    [((195, 360), True), ((320, 568), False), ((375, 553), True), ((844, 340), False), ((1100, 700), False)],
    ids=str,
)
def test_the_layout_holds_in_random_states(reader, varied, bundled, size, webgl):
    if not webgl:
        reader.page.add_init_script(NO_WEBGL)
    page, chance, moves = reader.open(varied), random.Random(size[0]), []
    page.evaluate(bundled("faults.ts"))
    for _ in range(MOVES):
        moves.append(move(page, chance))
        settle(page)
        faults = page.evaluate("all => faults(...all)", size)
        assert faults == [], (page.url, moves[-4:])
