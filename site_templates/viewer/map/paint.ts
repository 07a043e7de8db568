/** What each cell looks like. The 3D scene and the flat picture both draw from this. */

import type { Color } from "three";
import { memo, once } from "../memo";
import { newCounts, type Shown } from "../model/shown";
import { findPlace, holds, type Place, sizesOf, type View } from "../model/view";
import { amountColour, groupColour, mix, placeColour, type Theme } from "./colours";
import { centre, neighboursOf, type Point, SIDES } from "./hex";

const TALLEST_DOCUMENT = 0.36;
const TALLEST_COLUMN = 0.115; // of the map's width

const BACKGROUND_RELIEF = 0.3; // so that nothing hides the open region, or a hit

/** The radii of the mark on a cell with new documents, in cells. */
export const NEW_DOT = { rim: 0.15, core: 0.11 };

interface Layer {
  share: number;
  /** The layer's share of the column's width in a flat map, where the layers are rings. */
  reach: number;
  colour: Color;
}

export interface Tile {
  cell: number;
  at: Point;
  floor: Color;
  /** The column's height, which is proportional to the number of documents. */
  height: number;
  /** The column's width in a flat map, where its area shows the number of documents. */
  spread: number;
  /** The column's colours, from the bottom up. */
  layers: Layer[];
  /** Whether the latest edition brought one of its hits. */
  hasNew: boolean;
  /** The sides that border on another region, and their colour. */
  borders: number[];
  edge: Color;
  /** The borders that have a cell beyond them. A gap is drawn there. */
  channels: number[];
}

/** Counts each cell's documents by group, in a row of `missed + 1`. The last holds those that are no hits. */
function groupCounts({ view, hits }: Shown, groups: Int32Array | undefined, missed: number): Int32Array {
  const { documentCell } = view;
  const counts = new Int32Array(view.cellRegion.length * (missed + 1));
  for (let doc = 0; doc < documentCell.length; doc++) {
    if (documentCell[doc] >= 0)
      counts[documentCell[doc] * (missed + 1) + (hits && !hits[doc] ? missed : (groups?.[doc] ?? 0))]++;
  }
  return counts;
}

/** Each cell's borders, between regions or else between sub-regions too. They outlast searches and filters. */
const bordersOf = memo((view: View) => {
  const around = neighboursOf(view);
  const between = (subregions: boolean) =>
    once(() =>
      around.map((beyond, cell) => {
        const place = { region: view.cellRegion[cell], sub: subregions ? view.cellSubregion[cell] : -1 };
        const borders = SIDES.filter((side) => beyond[side] < 0 || !holds(view, place, beyond[side]));
        return { borders, channels: borders.filter((side) => beyond[side] >= 0) };
      }),
    );
  return { regions: between(false), subregions: between(true) };
}, 4);

/** The look that all cells of a sub-region share, or of an undivided region. */
function lookOf(shown: Shown, theme: Theme, part: Place, picked?: Place[]) {
  const { view, grouping, hits } = shown;
  const isIn = ({ region, sub }: Place) => region === part.region && (sub < 0 || sub === part.sub);
  const [open, chosen] = [picked ? undefined : shown.place, picked?.find(isIn)];
  const detailed = part.region === open?.region || Boolean(chosen && chosen.sub >= 0);
  const outside = picked ? !chosen : Boolean(open && !isIn(open));
  const neutral = mix(theme.ground, theme.ink, theme.dark ? 0.17 : 0.08);
  const tone = (colour: Color) => (outside ? mix(colour, neutral, detailed ? 0.6 : 0.8) : colour);
  const own = tone(placeColour(view, part, detailed ? 1 : view.regions[part.region].enlarged ? 0.6 : 0.13));
  const land = grouping ? mix(neutral, theme.ink, 0.25) : own;
  const floor = mix(land, theme.ground, hits ? 0.86 : theme.dark ? 0.7 : 0.62);
  return {
    outside,
    tone,
    own,
    floor,
    floorOfHits: hits && !outside ? mix(land, theme.ink, 0.5) : floor,
    faded: mix(land, neutral, 0.84),
    edge: mix(land, theme.ground, hits ? 0.5 : 0),
    relief: outside && !detailed && !picked ? BACKGROUND_RELIEF : 1,
    outlines: bordersOf(view)[detailed ? "subregions" : "regions"](),
  };
}

export function paint(shown: Shown, theme: Theme, picked?: string[]): Tile[] {
  const { view, means } = shown;
  const grouping = means ? undefined : shown.grouping;
  const news = newCounts(shown)?.cells;
  const pickedPlaces = picked?.flatMap((keyword) => findPlace(view, keyword) ?? []);
  const looks = view.regions.map((each, region) =>
    [each, ...each.subregions].map((_, i) => lookOf(shown, theme, { region, sub: i - 1 }, pickedPlaces)),
  );
  const totals = sizesOf(view).cells;
  const fullest = totals.reduce((most, total) => Math.max(most, total));
  const perDocument = Math.min(TALLEST_DOCUMENT, (TALLEST_COLUMN * Math.max(view.cols, 8)) / fullest);
  const missed = grouping ? grouping.names.length + 1 : 1;
  const counts = groupCounts(shown, grouping?.documentGroup, missed);

  return Array.from(view.cellRegion, (region, cell) => {
    const look = looks[region][view.cellSubregion[cell] + 1];
    const row = cell * (missed + 1);
    const misses = counts[row + missed];
    const weights = totals[cell] - misses + misses * BACKGROUND_RELIEF;
    // The largest group goes on top, where it shows from above. Documents that are no hits go to the bottom.
    // Ties take turns from cell to cell, so that no group looks more common than it is.
    const groups = [];
    for (let group = 0; group < missed; group++) if (counts[row + group]) groups.push(group);
    if (groups.length > 1)
      groups.sort(
        (a, b) => counts[row + a] - counts[row + b] || ((a + cell) % missed) - ((b + cell) % missed),
      );
    const layers = misses
      ? [{ share: (misses * BACKGROUND_RELIEF) / weights, reach: 1, colour: look.faded }]
      : [];
    for (let i = 0, above = totals[cell] - misses; i < groups.length; above -= counts[row + groups[i++]]) {
      const colour = means
        ? amountColour(means, means.ofCell(cell))
        : grouping && groupColour(grouping, groups[i]);
      layers.push({
        share: counts[row + groups[i]] / weights,
        reach: Math.sqrt(above / totals[cell]),
        colour: colour ? look.tone(colour) : look.own,
      });
    }
    return {
      cell,
      at: centre(view, cell),
      floor: groups.length ? look.floorOfHits : look.floor,
      spread: 0.25 + 0.75 * Math.sqrt(totals[cell] / fullest),
      height: weights * perDocument * look.relief,
      layers,
      hasNew: Boolean(news?.[cell]) && !look.outside,
      borders: look.outlines[cell].borders,
      channels: look.outlines[cell].channels,
      edge: look.edge,
    };
  });
}
