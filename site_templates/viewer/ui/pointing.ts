/** What the pointer and the keyboard do on the map. */

import { computed, signal } from "@preact/signals";
import { centre, visualCentre } from "../map/hex";
import { NO_SELECTION } from "../model/address";
import { close } from "../model/goingBack";
import { openCell, picked, shown, togglePicked } from "../model/state";
import { cellsOf, type View } from "../model/view";
import { focusHeading } from "./positions";

const CLICK_SLACK = 10; // pixels
const ARROWS: Record<string, [right: number, down: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export const pointed = signal<{ cell: number; x: number; y: number } | undefined>(undefined);

/** During a merge the arrow keys open nothing, so their cell is not in the address. */
const mergeCursor = signal(-1);
picked.subscribe((keywords) => {
  if (!keywords) mergeCursor.value = -1;
});

/** The cell that is marked, and that the camera keeps in view. */
export const cursor = computed(() => {
  const { view, cell, doc } = shown.value;
  if (picked.value) return mergeCursor.value;
  return doc < 0 ? cell : view.documentCell[doc];
});

let pressed: PointerEvent | undefined;

/** The event's own target will not do, since a browser gives a finger's events to any button nearby. */
export function elementUnder({ clientX, clientY }: MouseEvent, selector: string): HTMLElement | undefined {
  return document.elementFromPoint(clientX, clientY)?.closest<HTMLElement>(selector) ?? undefined;
}

const labelUnder = (event: MouseEvent) => elementUnder(event, "button.label");

/** Handlers for the element that holds the map and its labels. */
export function pointerHandlers(cellAt: (event: MouseEvent) => number) {
  return {
    onPointerDown(event: PointerEvent) {
      pressed = event;
    },
    onPointerMove(event: PointerEvent) {
      const cell = event.buttons || event.pointerType === "touch" || labelUnder(event) ? -1 : cellAt(event);
      pointed.value = cell < 0 ? undefined : { cell, x: event.clientX, y: event.clientY };
    },
    onPointerUp({ clientX, clientY }: PointerEvent) {
      if (pressed && Math.hypot(clientX - pressed.clientX, clientY - pressed.clientY) > CLICK_SLACK) {
        pressed = undefined;
      }
    },
    onPointerLeave() {
      pointed.value = undefined;
    },
    onClickCapture(event: MouseEvent) {
      const start = pressed;
      pressed = undefined;
      if (!start || !event.detail) return;
      event.stopPropagation();
      const label = labelUnder(start);
      if (label) label.click();
      else choose(cellAt(start));
    },
  };
}

function choose(cell: number): void {
  const { view } = shown.value;
  if (picked.value) {
    if (cell >= 0) togglePicked(view.regions[view.cellRegion[cell]].keyword);
  } else if (cell >= 0) openCell(cell);
  else close(NO_SELECTION);
}

function middleCell(): number {
  const { view, place } = shown.value;
  const cells = cellsOf(view, place);
  const [x, y] = visualCentre(view, cells);
  const away = (each: number) => Math.hypot(centre(view, each)[0] - x, centre(view, each)[1] - y);
  return cells.reduce((best, each) => (away(each) < away(best) ? each : best));
}

/** The next cell in this direction, or the same cell at the edge of the map. */
function nextCell({ rows, cols }: View, cell: number, [right, down]: [number, number]): number {
  const [col, row] = [(cell % cols) + right, Math.floor(cell / cols) + down];
  return col >= 0 && col < cols && row >= 0 && row < rows ? row * cols + col : cell;
}

/** Arrows move the cursor, and Enter acts on its cell. Returns whether the key was used. */
export function actOnKey(key: string): boolean {
  const at = cursor.value;
  if (key in ARROWS) {
    const next = at < 0 ? middleCell() : nextCell(shown.value.view, at, ARROWS[key]);
    if (picked.value) mergeCursor.value = next;
    else openCell(next);
  } else if ((key === "Enter" || key === " ") && at >= 0) {
    if (picked.value) choose(at);
    else focusHeading();
  } else return false;
  return true;
}
