/** Which labels a map has. */

import { memo } from "../memo";
import { method } from "../model/method";
import { isNamed, nameOf, noteOf, titleOf } from "../model/names";
import type { Shown } from "../model/shown";
import { cellsOf, type Place, regionAt, regionsOf, sizesOf, subregionsOf, type View } from "../model/view";
import { number } from "../phrases";
import { markColour } from "./colours";
import { centre, type Point, visualCentre } from "./hex";

const LONGEST = 26;
/** Labels keep off the hits if those lie in at most so many cells. */
const FEW_HITS = 150;
/** In a window of fewer square pixels, frames would hide an open region or a search's hits. */
const SMALL_WINDOW = 480 ** 2;
/** A sub-region with this share of an enlarged region is always named. */
const MAIN_PART = 0.15;
/** On a map of many regions only the largest get a frame, or the frames would hide the map. */
const PROMINENT = 24;
/** Sub-regions are named at once if there are so few regions, or if each name has so many square pixels. */
const FEW_REGIONS = 3;
const ROOM_FOR_A_NAME = 160 ** 2;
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
  /** Set where the text is no name, as "Mixed" is none. */
  unnamed?: boolean;
  /** Set where a region's name goes without its frame. */
  bare?: boolean;
  /** Whether the map is incomplete without it. */
  needed: boolean;
}

const visualCentres = memo((view: View) =>
  view.regions.map((each, region) =>
    memo((sub: number) => visualCentre(view, cellsOf(view, { region, sub })), each.subregions.length + 1),
  ),
);

function shortened(text: string): string {
  const letters = [...text];
  if (letters.length <= LONGEST) return text;
  const start = letters.slice(0, LONGEST).join("");
  return `${start.replace(/,? \S*$|.$/u, "")}…`;
}

/**
 * Most important first. `cellSize` is in pixels, and `zoom` is 1 where the whole map just fits.
 * A region gives way to its sub-regions when it is open, or when the reader has come close.
 */
export function labelsOf(
  shown: Shown,
  window: Point,
  cellSize: number,
  zoom: number,
  picked?: string[],
): Label[] {
  const { view, hits, counts } = shown;
  const open = picked ? undefined : shown.place?.region;
  const all = sizesOf(view);
  const regions = regionsOf(view);
  const bare = window[0] * window[1] < SMALL_WINDOW && (open !== undefined || Boolean(hits));
  const compact = bare || cellSize * view.cols < 520 || (regions.length > 24 && zoom < 1.6);

  const label = (place: Place): Label => {
    const region = regionAt(view, place);
    const isRegion = place.sub < 0;
    const share = Math.sqrt(all.of(place) / all.of(regions[0]));
    const muted = (open !== undefined && place.region !== open) || !counts.of(place);
    const minor = isRegion && !hits && regions.indexOf(place) >= PROMINENT * Math.max(zoom, 1) ** 2;
    const framed = place.region === open || (isRegion && !minor);
    const prominent = framed && !muted;
    const whole = { region: place.region, sub: -1 };
    const isMain =
      !isRegion && view.regions[place.region].enlarged && all.of(place) >= MAIN_PART * all.of(whole);
    const hasNote = prominent && !hits && !compact;
    return {
      key: `${isRegion ? "" : place.region}/${region.keyword}`,
      kind: framed ? "region" : "subregion",
      text: shortened(hasNote ? nameOf(region) : titleOf(region, 1)),
      note: hasNote
        ? shortened(noteOf(region, 2))
        : prominent && hits && !bare
          ? number(counts.of(place))
          : "",
      colour: markColour(shown, place),
      at: visualCentres(view)[place.region](place.sub),
      size:
        !prominent || bare
          ? isRegion || compact
            ? 12
            : 13.5
          : Math.round(compact ? 11.5 + 3 * share : 12.5 + 6 * share),
      place,
      muted,
      unnamed: !isNamed(region),
      bare,
      needed: prominent || (isMain && !muted && !bare),
    };
  };
  const parts = ({ region }: Place) => subregionsOf(view, region);
  const opened = regions.filter(({ region }) => region === open);
  const others = regions.filter(
    (place) => place.region !== open && ((regions.length <= PROMINENT && !bare) || counts.of(place)),
  );
  const room = (cellSize ** 2 * view.cellRegion.length) / (regions.length + regions.flatMap(parts).length);
  const roomy = regions.length <= FEW_REGIONS || room >= ROOM_FOR_A_NAME;
  const revealed = others.filter(
    ({ region }) => open === undefined && (roomy || zoom > 1.35 || view.regions[region].enlarged),
  );
  revealed.sort((a, b) => Number(view.regions[b.region].enlarged) - Number(view.regions[a.region].enlarged));
  const pickedParts = regions
    .flatMap(parts)
    .filter((part) => !method.isTerm(part) && picked?.includes(regionAt(view, part).keyword));
  const named = [
    ...pickedParts,
    ...opened.flatMap((place) => (parts(place).length ? parts(place) : [place])),
    ...others.toSorted((a, b) => Math.sign(counts.of(b)) - Math.sign(counts.of(a))),
    ...(picked || bare ? [] : revealed.flatMap(parts)),
  ].map(label);
  return cellSize < CELL_KEYWORDS_FROM ? named : [...named, ...cellLabels(shown, open)];
}

/** The cells that labels should not cover: those with hits, if there are only a few. */
export function soughtCells({ view, hits, counts }: Shown): number[] {
  const cells = hits ? cellsOf(view).filter((cell) => counts.cells[cell]) : [];
  return cells.length <= FEW_HITS ? cells : [];
}

function cellLabels({ view, counts }: Shown, region?: number): Label[] {
  const cells = cellsOf(view, region === undefined ? undefined : { region, sub: -1 });
  const look = { kind: "cell", note: "", colour: "", size: 11, muted: false, needed: false } as const;
  return cells
    .filter((cell) => counts.cells[cell])
    .sort((a, b) => counts.cells[b] - counts.cells[a])
    .map((cell) => ({
      ...look,
      key: `${cell}`,
      text: shortened(view.cellKeywords(cell)[0] ?? ""),
      at: centre(view, cell),
    }));
}
