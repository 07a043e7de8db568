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

/** `x` and `y` are of the middle. */
interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export type Placed = Label & Box;

const ruler = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
/** Of bold text, at a size of 1. */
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

/** In turn, each label takes the first free spot near its place, or is left out. It covers `avoided` only if it must. */
export function placeLabels(
  labels: Label[],
  project: (at: Point) => Point,
  window: Point,
  avoided: Box[] = [],
): Placed[] {
  const placed: Placed[] = [];
  for (const label of labels) {
    const [x, y] = project(label.at);
    if (x < 0 || y < 0 || x > window[0] || y > window[1]) continue;
    const padding = label.kind === "region" ? 18 : 6;
    const width = Math.ceil(
      Math.max(widthOf(label.text) * label.size, widthOf(label.note) * NOTE_SIZE) + padding,
    );
    const height =
      label.kind === "cell" ? 14 : Math.max(label.size + 10 + (label.note ? NOTE_SIZE + 2 : 0), 24);
    const inside = (middle: number) =>
      Math.min(Math.max(middle, width / 2 + GAP), window[0] - width / 2 - GAP);
    const free = NUDGES.slice(0, { region: NUDGES.length, subregion: 9, cell: 1 }[label.kind])
      .map(([right, down]) => ({ x: inside(x + right * width), y: y + down * height, width, height }))
      .filter((box) => !placed.some((other) => touches(box, other)));
    const box = free.find((box) => !avoided.some((other) => touches(box, other))) ?? free[0];
    if (box) placed.push({ ...label, ...box });
  }
  return placed;
}
