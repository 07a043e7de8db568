/** Where labels fit without touching. */

import { memo } from "../memo";
import type { Point } from "./hex";
import type { Label } from "./labels";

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

function sizeOf({ kind, text, note, size }: Label, crowded: boolean) {
  const padding = kind !== "region" ? 6 : crowded ? 10 : 18;
  return {
    width: Math.ceil(Math.max(widthOf(text) * size, widthOf(note) * NOTE_SIZE) + padding),
    height: kind === "cell" ? 14 : Math.max(size + 10 + (note ? NOTE_SIZE + 2 : 0), crowded ? 0 : 24),
  };
}

/** The boxes that a label may take, best first, all inside the window. */
function spotsFor(label: Label, [x, y]: Point, window: Point, crowded: boolean): Box[] {
  const { width, height } = sizeOf(label, crowded);
  const inside = (middle: number, length: number, room: number) =>
    Math.min(Math.max(middle, length / 2 + GAP), room - length / 2 - GAP);
  const nudges = NUDGES.slice(0, { region: NUDGES.length, subregion: 9, cell: 1 }[label.kind]);
  const moves = nudges.map(([right, down]) => [right * width, down * height]);
  return [...moves, ...(crowded && label.needed ? FAR_OFFSETS : [])].map(([right, down]) => ({
    x: inside(x + right, width, window[0]),
    y: inside(y + down, height, window[1]),
    width,
    height,
  }));
}

/** Each label takes the first free spot near its place, or is left out. It covers `avoided` only if it must. */
function placeInTurn(labels: [Label, Point][], window: Point, avoided: Box[], crowded: boolean): Placed[] {
  const placed: Placed[] = [];
  for (const [label, [x, y]] of labels) {
    const spots = spotsFor(label, [x, y], window, crowded);
    const free = (box: Box) => !placed.some((other) => touches(box, other));
    const box =
      spots.find((box) => free(box) && !avoided.some((hit) => touches(box, hit))) ?? spots.find(free);
    if (!box) continue;
    const far = label.needed && !touches(box, { x, y, width: box.height, height: box.height });
    placed.push({ ...label, ...box, anchor: far ? [x, y] : undefined });
  }
  return placed;
}

/** If a name that is needed finds no room, all are set smaller, and may go farther. */
export function placeLabels(
  labels: Label[],
  project: (at: Point) => Point,
  window: Point,
  avoided: Box[] = [],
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
