/** Reads what generator/site/views.py writes. */

import { memo } from "../memo";
import type { Region, View } from "../model/view";
import { append, type Catalogue, core } from "./library";
import { type Packet, readBlock, unpack } from "./packet";

type RegionRow = [string, string, string[], number[], [string, string[]][], RegionRow[], number, number];

interface Head {
  words: string[];
  regions: RegionRow[];
  views: [rows: number, cols: number, regions: number[]][];
}

function toRegion(row: RegionRow): Region {
  const [keyword, companion, terms, typical, byQuery, subregions, colour, enlarged] = row;
  const flags = { colour, enlarged: enlarged > 0 };
  return { keyword, companion, terms, typical, byQuery, subregions: subregions.map(toRegion), ...flags };
}

function decode({ head, arrays }: Packet<Head>, index: number): View {
  const [pageCounts, pageCells, pageAlsos, cellRegions, cellSubregions, keywords] = arrays;
  const [rows, cols, regions] = head.views[index];
  const size = rows * cols;
  const pagesAt = pageCounts.subarray(0, index).reduce((sum, count) => sum + count, 0);
  const cellsAt = head.views.slice(0, index).reduce((sum, [rows, cols]) => sum + rows * cols, 0);
  const lessOne = (array: Int32Array, at: number, length: number) =>
    array.subarray(at, at + length).map((value) => value - 1);
  return {
    rows,
    cols,
    layout: "trained",
    regions: regions.map((id) => toRegion(head.regions[id])),
    pageCell: lessOne(pageCells, pagesAt, pageCounts[index]),
    pageAlso: lessOne(pageAlsos, pagesAt, pageCounts[index]),
    cellRegion: cellRegions.subarray(cellsAt, cellsAt + size),
    cellSubregion: lessOne(cellSubregions, cellsAt, size),
    cellKeywords: (cell) =>
      [0, 1, 2].map((rank) => head.words[keywords[3 * cellsAt + rank * size + cell]]).filter(Boolean),
  };
}

const viewBlock = memo((block: number) => readBlock<Head>(`views-${block}`));

export const variant = memo(async (index: number) =>
  decode(await viewBlock(Math.floor(index / core.viewsPerBlock)), index % core.viewsPerBlock),
);

interface LiveReply {
  packet: string;
  known: number;
  added: Catalogue;
}

/** The server numbers new documents from `known` on; here they go after all that the page has. */
export async function liveView(reply: unknown): Promise<View> {
  const { packet, known, added } = reply as LiveReply;
  const view = decode(await unpack<Head>(packet), 0);
  if (!added.titles.length) return view;
  const first = append(added);
  const moved = (values: Int32Array) => {
    const result = new Int32Array(first + added.titles.length).fill(-1);
    result.set(values.subarray(0, known));
    result.set(values.subarray(known), first);
    return result;
  };
  const renumbered = (region: Region): Region => ({
    ...region,
    typical: region.typical.map((page) => (page < known ? page : page - known + first)),
    subregions: region.subregions.map(renumbered),
  });
  const regions = view.regions.map(renumbered);
  return { ...view, regions, pageCell: moved(view.pageCell), pageAlso: moved(view.pageAlso) };
}
