/** Which labels a map has, and where they fit without touching. */

import { memo } from "../memo";
import type { Shown } from "../model/shown";
import { cellsOf, census, type Place, regionAt, regionsOf, subregionsOf, type View } from "../model/view";
import { number } from "../phrases";
import { markColour } from "./colours";
import { centre, heart, type Point } from "./hex";

export const FONT = getComputedStyle(document.body).fontFamily;
export const NOTE_SIZE = 11.5;
const LONGEST = 26;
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
/** On a map of many regions only the largest get a frame, lest the frames hide it. */
const PROMINENT = 24;
/** How many pixels wide a cell must look before its own keyword shows. */
const CELL_KEYWORDS_FROM = 80;

export interface Label {
  key: string;
  kind: "region" | "subregion" | "cell";
  text: string;
  /** A second, smaller line. */
  note: string;
  colour: string;
  at: Point;
  size: number;
  place?: Place;
  muted: boolean;
}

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

const hearts = memo((view: View) =>
  view.regions.map((each, region) =>
    memo((sub: number) => heart(view, cellsOf(view, { region, sub })), each.subregions.length + 1),
  ),
);

function shortened(text: string): string {
  const letters = [...text];
  return letters.length > LONGEST ? `${letters.slice(0, LONGEST - 1).join("")}…` : text;
}

/**
 * Most important first. `cellSize` is in pixels, and `zoom` is 1 where the whole map just fits.
 * A region gives way to its sub-regions when it is open, or when the reader has come close.
 */
export function labelsOf(shown: Shown, cellSize: number, zoom: number, picking = false): Label[] {
  const { view, hits, counts } = shown;
  const open = picking ? undefined : shown.place?.region;
  const all = census(view);
  const regions = regionsOf(view).filter((place) => all.of(place));
  const compact = cellSize * view.cols < 520 || (regions.length > 24 && zoom < 1.6);

  const label = (place: Place): Label => {
    const { keyword, companion } = regionAt(view, place);
    const isRegion = place.sub < 0;
    const share = Math.sqrt(all.of(place) / all.of(regions[0]));
    const muted = (open !== undefined && place.region !== open) || !counts.of(place);
    const minor = isRegion && !hits && regions.indexOf(place) >= PROMINENT * Math.max(zoom, 1) ** 2;
    const framed = place.region === open || (isRegion && !minor);
    const prominent = framed && !muted;
    return {
      key: `${isRegion ? "" : place.region}/${keyword}`,
      kind: framed ? "region" : "subregion",
      text: shortened(keyword),
      note: !prominent ? "" : hits ? number(counts.of(place)) : compact ? "" : shortened(companion),
      colour: markColour(shown, place),
      at: hearts(view)[place.region](place.sub),
      size: !prominent
        ? isRegion || compact
          ? 12
          : 13.5
        : Math.round(compact ? 11.5 + 3 * share : 12.5 + 6 * share),
      place,
      muted,
    };
  };
  const parts = ({ region }: Place) => subregionsOf(view, region).filter((place) => all.of(place));
  const opened = regions.filter(({ region }) => region === open);
  const others = regions.filter(
    (place) => place.region !== open && (regions.length <= PROMINENT || counts.of(place)),
  );
  const revealed = others.filter(
    ({ region }) => open === undefined && (zoom > 1.35 || view.regions[region].enlarged),
  );
  const named = [
    ...opened.flatMap((place) => (parts(place).length ? parts(place) : [place])),
    ...others.toSorted((a, b) => Math.sign(counts.of(b)) - Math.sign(counts.of(a))),
    ...(picking ? [] : revealed.flatMap(parts)),
  ].map(label);
  return cellSize < CELL_KEYWORDS_FROM ? named : [...named, ...cellLabels(shown, open)];
}

function cellLabels({ view, counts }: Shown, region?: number): Label[] {
  const cells = cellsOf(view, region === undefined ? undefined : { region, sub: -1 });
  const look = { kind: "cell", note: "", colour: "", size: 11, muted: false } as const;
  return cells
    .filter((cell) => counts.cells[cell])
    .map((cell) => ({
      ...look,
      key: `${cell}`,
      text: shortened(view.cellKeywords(cell)[0] ?? ""),
      at: centre(view, cell),
    }));
}

function touches(a: Box, b: Box): boolean {
  return (
    Math.abs(a.x - b.x) < (a.width + b.width) / 2 + GAP &&
    Math.abs(a.y - b.y) < (a.height + b.height) / 2 + GAP
  );
}

/** In turn, each label takes the first free spot near its place, or is left out. */
export function placeLabels(labels: Label[], project: (at: Point) => Point, window: Point): Placed[] {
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
    const box = NUDGES.slice(0, { region: NUDGES.length, subregion: 9, cell: 1 }[label.kind])
      .map(([right, down]) => ({ x: inside(x + right * width), y: y + down * height, width, height }))
      .find((box) => !placed.some((other) => touches(box, other)));
    if (box) placed.push({ ...label, ...box });
  }
  return placed;
}
