/** What the pointer and the keyboard do on the map. */

import { signal } from "@preact/signals";
import { centre, heart } from "../map/hex";
import { NO_SELECTION } from "../model/address";
import { go, openCell, picked, shown, togglePicked } from "../model/state";
import { cellsOf } from "../model/view";

const CLICK_SLACK = 6;

export const pointed = signal<{ cell: number; x: number; y: number } | undefined>(undefined);

let pressedAt = [0, 0];

/** Handlers for an element that shows the map. */
export function pointerHandlers(cellAt: (event: MouseEvent) => number) {
  return {
    onPointerDown(event: PointerEvent) {
      pressedAt = [event.clientX, event.clientY];
    },
    onPointerMove(event: PointerEvent) {
      const cell = event.buttons || event.pointerType === "touch" ? -1 : cellAt(event);
      pointed.value = cell < 0 ? undefined : { cell, x: event.clientX, y: event.clientY };
    },
    onPointerLeave() {
      pointed.value = undefined;
    },
    onClick(event: MouseEvent) {
      const dragged = Math.hypot(event.clientX - pressedAt[0], event.clientY - pressedAt[1]) > CLICK_SLACK;
      if (!dragged) choose(cellAt(event));
    },
  };
}

function choose(cell: number): void {
  const { view } = shown.value;
  if (picked.value) {
    if (cell >= 0) togglePicked(view.regions[view.cellRegion[cell]].keyword);
  } else if (cell >= 0) openCell(cell);
  else go(NO_SELECTION);
}

/** Opens the next cell in an arrow key's direction, or at first one in the middle. */
export function walk(key: string): boolean {
  const { view, cell, place } = shown.value;
  const stride = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -view.cols, ArrowDown: view.cols }[key];
  if (!stride) return false;
  if (cell < 0) {
    const cells = cellsOf(view, place);
    const [x, y] = heart(view, cells);
    const away = (each: number) => Math.hypot(centre(view, each)[0] - x, centre(view, each)[1] - y);
    openCell(cells.reduce((best, each) => (away(each) < away(best) ? each : best)));
    return true;
  }
  let next = cell + stride;
  while (view.cellRegion[next] < 0) next += stride;
  if (view.cellRegion[next] >= 0) openCell(next, true);
  return true;
}
