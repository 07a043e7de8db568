/** On a narrow screen the panel is a sheet over the map. The CSS decides when, and sets its three heights. */

import { effect, signal } from "@preact/signals";

const DETENTS = ["peek", "half", "full"] as const;
const DRAG_SLACK = 4; // pixels
/** A drag that is shorter than this is taken back. */
const DECISIVE_DRAG = 32;
/** A drag that ends beyond these shares of the window's height skips the middle detent. */
const [LOW, HIGH] = [0.35, 0.7];

const DOUBLE_TAP = { time: 500, distance: 30 }; // milliseconds and pixels

export type Detent = (typeof DETENTS)[number];

export const detent = signal<Detent>("peek");

const root = document.documentElement;

export function isSheet(): boolean {
  return getComputedStyle(document.querySelector(".panel") as Element).position === "fixed";
}

export function cycleDetent(): void {
  detent.value = DETENTS[(DETENTS.indexOf(detent.value) + 1) % DETENTS.length];
}

function detentAfter(rise: number, height: number): Detent {
  if (Math.abs(rise) < DECISIVE_DRAG) return detent.value;
  const share = height / innerHeight;
  if (rise > 0) return detent.value === "peek" && share < HIGH ? "half" : "full";
  return detent.value === "full" && share > LOW ? "half" : "peek";
}

/** A finger on the content raises the sheet until it is full, and lowers it if the content is at its top. */
function movesSheet({ target, pointerType }: PointerEvent, rise: number): boolean {
  const content = (target as Element).closest(".content, .ticked-list");
  if ((target as Element).closest(pointerType === "mouse" ? ".content, input, .menu" : ".choices"))
    return false;
  return !content || (rise > 0 ? detent.value !== "full" : content.scrollTop <= 0);
}

function followDrags(panel: HTMLElement): void {
  let start: PointerEvent | undefined;
  let startHeight = 0; // It is 0 until a drag has begun.
  panel.addEventListener("pointerdown", (event) => {
    if (event.isPrimary) start = isSheet() ? event : undefined;
  });
  addEventListener("pointermove", (event) => {
    if (event.pointerId !== start?.pointerId) return;
    const [rise, aside] = [start.clientY - event.clientY, Math.abs(start.clientX - event.clientX)];
    if (!startHeight && Math.hypot(rise, aside) > DRAG_SLACK) {
      if (aside < Math.abs(rise) && movesSheet(start, rise)) startHeight = panel.offsetHeight;
      else start = undefined;
    }
    if (!startHeight) return;
    panel.setPointerCapture(event.pointerId);
    root.classList.add("dragging");
    root.style.setProperty("--sheet", `${startHeight + rise}px`);
  });
  const release = (event: PointerEvent) => {
    if (event.pointerId !== start?.pointerId) return;
    if (startHeight) detent.value = detentAfter(panel.offsetHeight - startHeight, panel.offsetHeight);
    [start, startHeight] = [undefined, 0];
    root.classList.remove("dragging");
    root.style.removeProperty("--sheet");
  };
  addEventListener("pointerup", release);
  addEventListener("pointercancel", release);
  // Otherwise the browser would take the drag for scrolling.
  panel.addEventListener("touchmove", (event) => startHeight && event.preventDefault(), { passive: false });
}

/** An on-screen keyboard covers the page without making it smaller. */
function clearKeyboard(viewport: VisualViewport): void {
  const measure = () => {
    const [above, below] = [viewport.offsetTop, innerHeight - viewport.height - viewport.offsetTop];
    const pinched = viewport.scale > 1.01;
    root.style.setProperty("--hidden-above", `${pinched ? 0 : above}px`);
    root.style.setProperty("--hidden-below", `${pinched ? 0 : Math.max(below, 0)}px`);
  };
  viewport.addEventListener("resize", measure);
  viewport.addEventListener("scroll", measure);
}

/** Whatever has the focus must be in sight, and what is typed into needs room for the keyboard. */
function uncoverFocus(panel: HTMLElement, target: Element): void {
  if (target.matches(".panel input:not([type=checkbox], [type=radio])")) detent.value = "full";
  else if (target.matches(":focus-visible:not(.tools *)")) {
    if (detent.value === (panel.contains(target) ? "peek" : "full")) detent.value = "half";
  }
}

/** The first tap of a double tap may move the sheet. The second must not press what has come under the finger. */
function ignoreSecondTap(panel: HTMLElement): void {
  let first: { tap: MouseEvent; inPanel: boolean } | undefined;
  const filter = (event: MouseEvent) => {
    if (!event.detail) return;
    const inPanel = panel.contains(event.target as Node);
    const isSecond =
      first &&
      first.inPanel !== inPanel &&
      event.timeStamp - first.tap.timeStamp < DOUBLE_TAP.time &&
      Math.hypot(event.x - first.tap.x, event.y - first.tap.y) < DOUBLE_TAP.distance;
    if (isSecond && isSheet()) {
      event.preventDefault();
      event.stopPropagation();
    } else if (event.type === "click") first = { tap: event, inPanel };
  };
  // A field takes the focus on `mousedown`, which a tap sends too.
  for (const type of ["mousedown", "click"] as const) addEventListener(type, filter, { capture: true });
}

export function startSheet(panel: HTMLElement): void {
  effect(() => {
    root.dataset.sheet = detent.value;
  });
  followDrags(panel);
  ignoreSecondTap(panel);
  if (visualViewport) clearKeyboard(visualViewport);
  // This waits for the end of a tap. Otherwise the field would move away, and something else be pressed.
  addEventListener("keyup", ({ key, target }) => {
    if (key === "Tab" || key === "/") uncoverFocus(panel, target as Element);
  });
  for (const type of ["click", "input"]) {
    panel.addEventListener(type, ({ target }) => {
      if (target instanceof HTMLInputElement) uncoverFocus(panel, target);
    });
  }
}
