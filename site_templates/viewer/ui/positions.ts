/** Where the reader was in the panel at each visit, so that going back finds the place again. */

import { computed } from "@preact/signals";
import { useLayoutEffect, useState } from "preact/hooks";
import { subjectOf } from "../model/address";
import { picked, shown, visit } from "../model/state";
import type { Visit } from "../model/visits";
import { type Detent, detent } from "./sheet";

const READERS_INPUT = ["pointerdown", "wheel", "keydown"];

interface Position {
  /** How many rows each list has been unfolded to. */
  limits: Map<string, number>;
  /** This is set when the reader leaves. */
  left?: { scroll: number; detent?: Detent; control?: [text: string, nth: number] };
}

export const subject = computed(() => (picked.value ? "merge" : subjectOf(shown.value.address)));

const merging = computed(() => Boolean(picked.value));
const positions = new WeakMap<Visit, Position>();
const position = computed((): Position => {
  if (merging.value) return { limits: new Map() };
  if (!positions.has(visit.value)) positions.set(visit.value, { limits: new Map() });
  return positions.get(visit.value) as Position;
});

const content = () => document.querySelector(".panel .content") as HTMLElement;
const typing = () => document.activeElement?.matches(".search input");

/** The chapter of the reader's last press or key, if that was in one. */
let pressedIn: Element | null = null;

function controlsReading(text: string): HTMLElement[] {
  return [...content().querySelectorAll("button")].filter((button) => button.textContent === text);
}

function leave(): Position["left"] {
  const focused = document.activeElement as HTMLElement;
  // The text of the body would be all of the page's data.
  const nth = focused.matches("button") ? controlsReading(focused.textContent).indexOf(focused) : -1;
  const control: [string, number] | undefined = nth < 0 ? undefined : [focused.textContent, nth];
  // A sheet that only the keyboard had raised should not come back raised.
  return { scroll: content().scrollTop, detent: typing() ? undefined : detent.peek(), control };
}

function focusIsLost(): boolean {
  return document.hasFocus() && Boolean(document.activeElement?.matches("body, .content, .content h2"));
}

/** The chapter in the middle of the panel, or else the first. */
export function chapterInSight(): HTMLElement | undefined {
  const chapters = [...content().querySelectorAll<HTMLElement>(".chapter")];
  const line = content().scrollTop + content().clientHeight / 2;
  return chapters.findLast(({ offsetTop }) => offsetTop <= line) ?? chapters[0];
}

/** A filter changes the chapters above the one that it is set in. That one must stay under the pointer. */
function holdChapter(): (() => void) | undefined {
  const chapter = pressedIn;
  if (!chapter?.isConnected || typing()) return undefined;
  const top = chapter.getBoundingClientRect().top;
  return () => {
    if (chapter.isConnected) content().scrollTop += chapter.getBoundingClientRect().top - top;
  };
}

/** If the heading has scrolled out of sight, all that it heads takes the focus. */
export function focusHeading(): void {
  (content().scrollTop > 0 ? content() : content().querySelector("h2"))?.focus({ preventScroll: true });
}

/** `restoring` is repeated as the content fills in, until the reader takes over. */
let restoring: (() => void) | undefined;

function restore({ scroll, control }: NonNullable<Position["left"]>): void {
  content().scrollTop = scroll;
  if (control && focusIsLost()) controlsReading(control[0])[control[1]]?.focus({ preventScroll: true });
  if (content().scrollTop > 0 && focusIsLost()) focusHeading();
}

/** A step's result needs the whole screen; anything else that is opened shares it with the map. */
function detentOnArrival(byLink: boolean): Detent {
  const { place, cell, doc, address } = shown.peek();
  const reading = doc >= 0 && detent.peek() === "full";
  if (reading || typing()) return detent.peek();
  const listing = address.q || (byLink && address.filters.length > 0 && !address.compare);
  return picked.peek() || place || cell >= 0 || doc >= 0 || listing ? "half" : "peek";
}

export function keepPositions(viewer: HTMLElement): void {
  let last: { position: Position; subject: string } | undefined;
  // This runs before Preact has replaced the content.
  position.subscribe((next) => {
    if (last) last.position.left = leave();
    const { left } = next;
    restoring = left ? () => restore(left) : holdChapter();
    if (left || subject.peek() !== last?.subject) detent.value = left?.detent ?? detentOnArrival(!last);
    last = { position: next, subject: subject.peek() };
  });
  let focused: Element | undefined;
  viewer.addEventListener("focusin", ({ target }) => {
    focused = target as Element;
  });
  // The list shrinks when the sheet is lowered, or a bar appears above or below it.
  const resizes = new ResizeObserver(() =>
    content().querySelector(":focus-visible:not(h2, .chapter)")?.scrollIntoView({ block: "nearest" }),
  );
  let observed: Element | undefined;
  new MutationObserver((changes) => {
    if (observed !== content()) {
      resizes.disconnect();
      observed = content();
      resizes.observe(observed);
    }
    // The control that had the focus is gone, so the focus moves to the heading.
    if (focused && !focused.isConnected && focusIsLost()) focusHeading();
    if (changes.some(({ target }) => content().parentElement?.contains(target))) restoring?.();
  }).observe(viewer, { childList: true, characterData: true, subtree: true });
  const takeOver = ({ target }: Event) => {
    pressedIn = target instanceof Element ? target.closest(".chapter") : null;
    restoring = undefined;
  };
  for (const type of READERS_INPUT) addEventListener(type, takeOver, { capture: true, passive: true });
}

/** How many rows of a list are shown. `name` tells it from the panel's other lists. */
export function useLimit(name: string, first: number): [number, (limit: number) => void] {
  const { limits } = position.value;
  const [limit, setLimit] = useState(limits.get(name) ?? first);
  useLayoutEffect(() => void limits.set(name, limit));
  return [limit, setLimit];
}
