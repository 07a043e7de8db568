/** Reads what generator/page/name_fits.py writes: the documents that each name fits. */

import { once } from "../memo";
import { titles } from "./core";
import { offsets, readBlock } from "./packet";

export interface Fit {
  /** Flags the documents that the name fits. */
  documents: Uint8Array;
  /** The share of a place's documents that it must fit, to be true of them. */
  least: number;
}

export const fitTable = once(async () => {
  const { head, arrays } = await readBlock<[name: string, least: number, count: number][]>("fits");
  const [gaps, twins, series] = arrays;
  const rows = new Map(head.map(([name], row) => [name, row]));
  const starts = offsets(Int32Array.from(head, ([, , count]) => count));
  return {
    /** For each document, the first of its near copies, and the first of its thread or author. */
    twins: twins.map((back, doc) => doc - back),
    series: series.map((back, doc) => doc - back),
    /** Undefined where the page holds no text, or had no room for this name. */
    of(name: string): Fit | undefined {
      const row = rows.get(name);
      if (row === undefined) return undefined;
      const documents = new Uint8Array(titles.length);
      for (let i = starts[row], doc = 0; i < starts[row + 1]; i++) {
        doc += gaps[i];
        documents[doc] = 1;
      }
      return { documents, least: head[row][1] };
    },
  };
});
