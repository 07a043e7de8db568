/** What the pointer and the keyboard do on the map. */

import { signal } from "@preact/signals";
import { centre, heart } from "../map/hex";
import { NO_SELECTION } from "../model/address";
import { go, openCell, picked, shown, togglePicked } from "../model/state";
import { cellsOf } from "../model/view";

const CLICK_SLACK = 6;

export const pointed = signal<{ cell: number; x: number; y: number } | undefined>(undefined);

let pressed: PointerEvent | undefined;

const labelUnder = ({ target }: Event) => (target as Element).closest<HTMLElement>("button.label");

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
    onPointerLeave() {
      pointed.value = undefined;
    },
    onClick(event: MouseEvent) {
      const start = pressed;
      pressed = undefined;
      if (!start || labelUnder(event)) return;
      if (Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) > CLICK_SLACK) return;
      // The orbit controls capture the pointer, so that a drag may begin on a label; its click comes here.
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
  if (view.cellRegion[cell + stride] >= 0) openCell(cell + stride, true);
  return true;
}
