/** What each cell looks like. The 3D scene and the flat picture both draw from this. */

import type { Color } from "three";
import type { Shown } from "../model/shown";
import { newCounts } from "../model/shown";
import { findPlace, holds, sizesOf, type View } from "../model/view";
import { amountColour, groupColour, mix, placeColour, type Theme } from "./colours";
import { centre, neighbour, type Point, SIDES } from "./hex";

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

/** Counts each cell's documents by group. The last group holds those that are no hits. */
function groupCounts({ view, hits, means, ...shown }: Shown): Int32Array[] {
  const grouping = means ? undefined : shown.grouping;
  const missed = grouping ? grouping.names.length + 1 : 1;
  const counts = Array.from(view.cellRegion, () => new Int32Array(missed + 1));
  for (let doc = 0; doc < view.documentCell.length; doc++) {
    const cell = view.documentCell[doc];
    if (cell >= 0) counts[cell][hits && !hits[doc] ? missed : (grouping?.documentGroup[doc] ?? 0)]++;
  }
  return counts;
}

function bordersOf(view: View, cell: number, detailed: boolean): number[] {
  const place = { region: view.cellRegion[cell], sub: detailed ? view.cellSubregion[cell] : -1 };
  return SIDES.filter((side) => !holds(view, place, neighbour(view, cell, side)));
}

export function paint(shown: Shown, theme: Theme, picked?: string[]): Tile[] {
  const { view, grouping, means } = shown;
  const news = newCounts(shown)?.cells;
  const place = picked ? undefined : shown.place;
  const pickedPlaces = picked?.flatMap((keyword) => findPlace(view, keyword) ?? []);
  const totals = sizesOf(view).cells;
  const fullest = Math.max(...totals);
  const perDocument = Math.min(TALLEST_DOCUMENT, (TALLEST_COLUMN * Math.max(view.cols, 8)) / fullest);
  const neutral = mix(theme.ground, theme.ink, theme.dark ? 0.17 : 0.08);
  const faded = (colour: Color) => mix(colour, neutral, 0.84);
  const searching = Boolean(shown.hits);

  return groupCounts(shown).map((counts, cell) => {
    const [region, sub] = [view.cellRegion[cell], view.cellSubregion[cell]];
    const { enlarged } = view.regions[region];
    const chosen = pickedPlaces?.find((each) => holds(view, each, cell));
    const detailed = region === place?.region || Boolean(chosen && chosen.sub >= 0);
    const outside = picked ? !chosen : place && !holds(view, place, cell);
    const tone = (colour: Color) => (outside ? mix(colour, neutral, detailed ? 0.6 : 0.8) : colour);
    const own = placeColour(view, { region, sub }, detailed ? 1 : enlarged ? 0.6 : 0.13);
    const land = grouping ? mix(neutral, theme.ink, 0.25) : tone(own);
    const missed = counts.length - 1;
    // The largest group goes on top, where it shows from above. Documents that are no hits go to the bottom.
    // Ties take turns from cell to cell, so that no group looks more common than it is.
    const groups = [...counts.keys()]
      .slice(0, missed)
      .sort((a, b) => counts[a] - counts[b] || ((a + cell) % missed) - ((b + cell) % missed));
    const weight = (group: number) => counts[group] * (group === missed ? BACKGROUND_RELIEF : 1);
    const weights = totals[cell] - counts[missed] + weight(missed);
    const colourOf = (group: number) =>
      means ? amountColour(means, means.ofCell(cell)) : grouping ? groupColour(grouping, group) : own;
    const layers = [missed, ...groups]
      .filter((group) => counts[group])
      .map((group, i, all) => ({
        share: weight(group) / weights,
        reach: Math.sqrt(all.slice(i).reduce((sum, each) => sum + counts[each], 0) / totals[cell]),
        colour: group === missed ? faded(land) : tone(colourOf(group)),
      }));
    const borders = bordersOf(view, cell, detailed);
    return {
      cell,
      at: centre(view, cell),
      floor:
        searching && counts[missed] < totals[cell] && !outside
          ? mix(land, theme.ink, 0.5)
          : mix(land, theme.ground, searching ? 0.86 : theme.dark ? 0.7 : 0.62),
      spread: 0.25 + 0.75 * Math.sqrt(totals[cell] / fullest),
      height: weights * perDocument * (outside && !detailed && !picked ? BACKGROUND_RELIEF : 1),
      layers,
      hasNew: Boolean(news?.[cell]) && !outside,
      borders,
      channels: borders.filter((side) => view.cellRegion[neighbour(view, cell, side)] >= 0),
      edge: mix(land, theme.ground, searching ? 0.5 : 0),
    };
  });
}
