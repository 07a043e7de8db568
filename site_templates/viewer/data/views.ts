/** Reads what generator/page/view_packets.py writes: the precomputed views, and the documents of each focus. */

import { memo, once } from "../memo";
import type { Region, View } from "../model/view";
import { append, core, type DocumentTable } from "./core";
import { offsets, type Packet, readBlock, unpack } from "./packet";

type RegionRow = [
  string,
  string,
  string[],
  number[],
  [string, string[]][],
  RegionRow[],
  number,
  boolean,
  string[],
  Region["basis"],
  number,
  number | null,
];
type Shape = [rows: number, cols: number, documents: number, regions: number];

interface Head {
  words: string[];
  /** The distinct values of each field of a region, by field and then by the number of its keyword. */
  fields: unknown[][][];
  views: Shape[];
  sums: View["sums"][];
}

function toRegion(row: RegionRow): Region {
  const [
    keyword,
    companion,
    terms,
    typical,
    byQuery,
    parts,
    colour,
    enlarged,
    aliases,
    basis,
    mixed,
    percent,
  ] = row;
  return {
    keyword,
    companion,
    terms,
    typical,
    byQuery,
    subregions: parts.map(toRegion),
    colour,
    enlarged,
    aliases,
    basis,
    mixed: mixed > 0,
    coverage: percent === null ? null : percent / 100,
    spare: terms,
  };
}

function decode({ head, arrays }: Packet<Head>, index: number): View {
  const own = (some: Int32Array[], length: (shape: Shape) => number) => {
    const start = head.views.slice(0, index).reduce((sum, shape) => sum + length(shape), 0);
    return some.map((array) => array.subarray(start, start + length(head.views[index])));
  };
  const [documentCells, documentAlsos] = own(arrays.slice(0, 2), ([, , documents]) => documents);
  const [cellNames, cellSubregions, ...keywords] = own(arrays.slice(2, 7), ([rows, cols]) => rows * cols);
  const [names, ...versions] = own(arrays.slice(7), ([, , , regions]) => regions);
  const regions = Array.from(names, (name, i) => {
    const fields = head.fields.map((field, j) => field[name][versions[j][i]]);
    return toRegion([head.words[name], ...fields] as RegionRow);
  });
  const regionOf = new Int32Array(head.words.length + 1).fill(-1);
  for (const [region, name] of names.entries()) regionOf[name + 1] = region;
  const [rows, cols] = head.views[index];
  const cellRegion = cellNames.map((name) => regionOf[name + 1]);
  const cellSubregion = cellSubregions.map((sub) => sub - 1);
  return {
    rows,
    cols,
    layout: "trained",
    regions,
    sums: head.sums[index],
    documentCell: documentCells.map((cell) => cell - 1),
    documentAlso: documentAlsos.map((name) => regionOf[name]),
    cellRegion,
    cellSubregion,
    cellKeywords(cell) {
      const region = regions[cellRegion[cell]];
      const places = [region, region.subregions[cellSubregion[cell]]];
      return keywords
        .map((rank) => places[rank[cell]]?.keyword ?? head.words[rank[cell] - 2])
        .filter(Boolean);
    },
  };
}

const viewBlock = memo((block: number) => readBlock<Head>(`views-${block}`));

/** The first view has a block to itself. */
export const variant = memo(async (index: number): Promise<View> => {
  const block = await viewBlock(Math.ceil(index / core.viewsPerBlock));
  return {
    ...decode(block, index && (index - 1) % core.viewsPerBlock),
    refilled: core.refilled.includes(index),
  };
});

interface LiveReply {
  packet: string;
  known: number;
  added: DocumentTable;
}

/** The server numbers new documents from `known` on. Here they are renumbered to follow the page's own. */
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
    typical: region.typical.map((doc) => (doc < known ? doc : doc - known + first)),
    subregions: region.subregions.map(renumbered),
  });
  const regions = view.regions.map(renumbered);
  return {
    ...view,
    regions,
    refilled: true,
    documentCell: moved(view.documentCell),
    documentAlso: moved(view.documentAlso),
  };
}

const members = once(() => readBlock<null>("focuses"));

/** The smallest variant that holds all these documents. If no focus does, it is the first view. */
export async function smallestHolding(documents: Uint8Array, count: number): Promise<number> {
  const [sizes, gaps] = (await members()).arrays;
  const starts = offsets(sizes);
  let best = { variant: 0, size: core.firstSize };
  sizes.forEach((size, focus) => {
    if (size < count || size >= best.size) return;
    let held = 0;
    for (let i = starts[focus], doc = 0; i < starts[focus + 1]; i++) {
      doc += gaps[i];
      if (documents[doc]) held++;
    }
    if (held === count) best = { variant: core.focuses[focus], size };
  });
  return best.variant;
}
