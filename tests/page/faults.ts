/** Lists what is wrong with the layout of the page as it stands. Each rule holds in every state, at every size. */

const all = (selector: string) =>
  [...document.querySelectorAll<HTMLElement>(selector)].filter((one) => one.getClientRects().length);
const box = (element: Element) => element.getBoundingClientRect();
const CONTROL = ":is(a, button, input, select, summary)";

function overlap(a: DOMRect, b: DOMRect): DOMRect | undefined {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  const [width, height] = [Math.min(a.right, b.right) - x, Math.min(a.bottom, b.bottom) - y];
  return width > 0.5 && height > 0.5 ? new DOMRect(x, y, width, height) : undefined;
}

/** Whether a press in the middle of `part` would reach the element. */
function isOnTop(element: Element, part: DOMRect | undefined): boolean {
  const top = part && document.elementFromPoint(part.x + part.width / 2, part.y + part.height / 2);
  return element.contains(top ?? null);
}

function isInside(inner: DOMRect, outer: DOMRect): boolean {
  const part = overlap(inner, outer);
  return Boolean(part && part.width > inner.width - 1 && part.height > inner.height - 1);
}

function breaksAShortWord(element: Element): boolean {
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    for (const word of (texts.currentNode as Text).data.matchAll(/\b\w{2,8}\b/g)) {
      const range = new Range();
      range.setStart(texts.currentNode, word.index);
      range.setEnd(texts.currentNode, word.index + word[0].length);
      if (new Set([...range.getClientRects()].map(({ y }) => y)).size > 1) return true;
    }
  }
  return false;
}

function isSeen(focused: Element, screen: DOMRect): boolean {
  const panel = focused.closest(".panel");
  if (panel && getComputedStyle(panel).outlineStyle === "solid") return true;
  const scroller = focused.parentElement?.closest(".content, .comparison");
  const frame = (scroller && overlap(box(scroller), screen)) ?? screen;
  const part = overlap(box(focused), frame);
  // These two show the focus as a ring around other things.
  return focused.matches("h2.unseen, .chapter") ? Boolean(part) : isOnTop(focused, part);
}

function hasRing(focused: Element): boolean {
  if (focused.matches(".map, .search input, .choices")) return true;
  const style = focused.matches(".tick-box input")
    ? getComputedStyle(focused.parentElement as Element, "::before")
    : getComputedStyle(focused);
  const blends = [style.backgroundColor, style.boxShadow].some((own) => own.includes(style.outlineColor));
  return style.outlineStyle === "solid" && (!blends || Number.parseFloat(style.outlineOffset) > 0);
}

function faults(width: number, height: number): string[] {
  const screen = new DOMRect(0, 0, width, height);
  const { sheet } = document.documentElement.dataset;
  const isSheet = getComputedStyle(all(".panel")[0]).position === "fixed";
  const isMapCovered = isSheet && sheet === "full";
  const fixed = `.tools ${CONTROL}${isMapCovered ? "" : `, :is(.controls, .trail) ${CONTROL}`}`;
  const labels = all(".label");
  const [cursor] = all(".flat [stroke='currentColor'][fill='none']");
  const focused = all(":focus-visible");
  const rules: Record<string, Element[]> = {
    "is wider than the screen": all("html, .content").filter(
      (one) => one.scrollWidth > Math.min(one.clientWidth, width),
    ),
    "leaves the screen": all(".panel, .choices").filter((one) => !isInside(box(one), screen)),
    "is covered": all(".choices").length
      ? []
      : all(fixed).filter((one) => !isInside(box(one), screen) || !isOnTop(one, box(one))),
    "has no room for a row": all(".content").filter(
      (one) => !(isSheet && sheet === "peek") && one.clientHeight < 44,
    ),
    "hides its name": all(".content .rows .name").filter(
      (one) => one.scrollWidth > one.clientWidth || box(one).width < 10,
    ),
    "breaks a word": all(".panel :is(.chip, .name, .steps, .primary, h3)").filter(breaksAShortWord),
    "is too small for a finger": matchMedia("(pointer: coarse)").matches
      ? all(`:is(.masthead, .trail, .controls, .panel) ${CONTROL}:not(.bin, .merge [type=checkbox])`).filter(
          (one) => Math.min(box(one).width, box(one).height) < 43.9,
        )
      : [],
    "touches another label": labels.filter((one, i) =>
      labels.slice(0, i).some((other) => overlap(box(one), box(other))),
    ),
    "covers the cursor": all("button.label").filter((one) => cursor && overlap(box(one), box(cursor))),
    "has the focus out of sight": focused.filter((one) => !isSeen(one, screen)),
    "has the focus without a ring": focused.filter((one) => !hasRing(one)),
  };
  return Object.entries(rules).flatMap(([fault, elements]) =>
    elements.map((one) => `${one.outerHTML.slice(0, 140)} ${fault}`),
  );
}

Object.assign(window, { faults });
