/** Where labels fit without touching. */

import { memo } from "../memo";
import type { Shown } from "../model/shown";
import { centre, type Point } from "./hex";
import { type Label, soughtCells } from "./labels";

export const FONT = getComputedStyle(document.body).fontFamily;
export const NOTE_SIZE = 11.5;
const GAP = 3;
/** Where a label may move to find room, in its own widths and heights. Minor labels try fewer. */
const NUDGES = [
  [0, 0],
  ...[0.35, 0.7, 1.05, 1.3].flatMap((down) =>
    [0, 0.25, -0.25].flatMap((right) => [
      [right, down],
      [right, -down],
    ]),
  ),
];

/** Where a region's name may go if it would otherwise be left out, in pixels and nearest first. */
const FAR_OFFSETS = [1, 2, 3, 4, 5, 6, 7, 8].flatMap((ring) =>
  [...Array(16).keys()].map((turn) => [Math.cos, Math.sin].map((f) => 12 * ring * f((turn * Math.PI) / 8))),
);
const CROWDED_SIZE = 11;
/** A label moves this many pixels to uncover one more cell with hits. */
const WORTH_A_HIT = 40;

/** `x` and `y` are the middle of the box. */
interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** `anchor` is the label's own place, if it lies so far off that a line must lead there. */
export type Placed = Label & Box & { anchor?: Point };

const ruler = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
/** The width of bold text at a font size of 1. */
const widthOf = memo((text: string) => {
  ruler.font = `700 100px ${FONT}`;
  return ruler.measureText(text).width / 100;
}, 4000);

function touches(a: Box, b: Box): boolean {
  return (
    Math.abs(a.x - b.x) < (a.width + b.width) / 2 + GAP &&
    Math.abs(a.y - b.y) < (a.height + b.height) / 2 + GAP
  );
}

function sizeOf({ kind, text, note, size, bare }: Label, crowded: boolean) {
  const padding = kind !== "region" || bare ? 6 : crowded ? 10 : 18;
  return {
    width: Math.ceil(Math.max(widthOf(text) * size, widthOf(note) * NOTE_SIZE) + padding),
    height:
      kind === "cell"
        ? 14
        : bare
          ? size + 4
          : Math.max(size + 10 + (note ? NOTE_SIZE + 2 : 0), crowded ? 0 : 24),
  };
}

/** The boxes that a label may take, best first, all inside the window. */
function spotsFor(label: Label, [x, y]: Point, window: Point, crowded: boolean): Box[] {
  const { width, height } = sizeOf(label, crowded);
  const inside = (middle: number, length: number, room: number) =>
    Math.min(Math.max(middle, length / 2 + GAP), room - length / 2 - GAP);
  const nudges = NUDGES.slice(0, { region: NUDGES.length, subregion: 9, cell: 1 }[label.kind]);
  const moves = nudges.map(([right, down]) => [right * width, down * height]);
  const goesFar = label.needed && (crowded || label.bare || label.kind === "subregion");
  return [...moves, ...(goesFar ? FAR_OFFSETS : [])].map(([right, down]) => ({
    x: inside(x + right, width, window[0]),
    y: inside(y + down, height, window[1]),
    width,
    height,
  }));
}

/** What labels should leave in sight. */
interface Avoided {
  hits: Box[];
  cursor?: Box;
}

/** The first of the spots that cover the fewest hits. A spot far off has to spare several to be worth it. */
function bestSpot(spots: Box[], [x, y]: Point, hits: Box[]): Box | undefined {
  if (!hits.length) return spots[0];
  const costs = spots.map(
    (box) => hits.filter((hit) => touches(box, hit)).length + Math.hypot(box.x - x, box.y - y) / WORTH_A_HIT,
  );
  return spots[costs.indexOf(Math.min(...costs))];
}

/** Each label takes the best free spot near its place, or is left out. None covers the cursor. */
function placeInTurn(labels: [Label, Point][], window: Point, avoided: Avoided, crowded: boolean): Placed[] {
  const placed: Placed[] = [];
  for (const [label, [x, y]] of labels) {
    const taken: Box[] = avoided.cursor && label.kind !== "cell" ? [avoided.cursor, ...placed] : placed;
    const free = spotsFor(label, [x, y], window, crowded).filter(
      (box) => !taken.some((other) => touches(box, other)),
    );
    const box = bestSpot(free, [x, y], avoided.hits);
    if (!box) continue;
    const far = label.needed && !touches(box, { x, y, width: box.height, height: box.height });
    placed.push({ ...label, ...box, anchor: far ? [x, y] : undefined });
  }
  return placed;
}

/** The hits and the cursor, as boxes. `cellSize` is in pixels, and `cursor` is a cell or -1. */
export function avoidedIn(
  shown: Shown,
  cursor: number,
  project: (at: Point) => Point,
  cellSize: number,
): Avoided {
  const boxOf = (cell: number, side: number) => {
    const [x, y] = project(centre(shown.view, cell));
    return { x, y, width: side, height: side };
  };
  return {
    hits: soughtCells(shown).map((cell) => boxOf(cell, 0.5 * cellSize)),
    cursor: cursor < 0 ? undefined : boxOf(cursor, cellSize),
  };
}

/** If a name that is needed finds no room, all are set smaller, and may go farther. */
export function placeLabels(
  labels: Label[],
  project: (at: Point) => Point,
  window: Point,
  avoided: Avoided,
): Placed[] {
  const inView = labels
    .map((label): [Label, Point] => [label, project(label.at)])
    .filter(([, [x, y]]) => x >= 0 && y >= 0 && x <= window[0] && y <= window[1]);
  const placed = placeInTurn(inView, window, avoided, false);
  if (placed.filter(({ needed }) => needed).length === inView.filter(([{ needed }]) => needed).length) {
    return placed;
  }
  const smaller = inView.map(([label, at]): [Label, Point] => [
    { ...label, size: CROWDED_SIZE, note: "" },
    at,
  ]);
  return placeInTurn(smaller, window, avoided, true);
}
