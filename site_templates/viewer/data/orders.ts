/** Reads what generator/page/typical_orders.py writes: places' pages, the most typical first. */

import { once } from "../memo";
import { titles } from "./library";
import { offsets, readBlock } from "./packet";

const orders = once(async () => {
  const [lengths, pages] = (await readBlock<null>("orders")).arrays;
  const starts = offsets(lengths);
  return Array.from(lengths, (_, i) => pages.subarray(starts[i], starts[i + 1]));
});

/** For each page, how far down its region of the first view it stands, from 0 to 1. */
const depths = once(async () => {
  const depth = new Map<number, number>();
  for (const order of await orders()) {
    for (const [rank, page] of order.entries()) if (!depth.has(page)) depth.set(page, rank / order.length);
  }
  return depth;
});

/** As in the smallest place that has them all. Pages of several regions, as after a merge, take turns. */
export async function byTypicality(pages: number[]): Promise<number[]> {
  const wanted = new Uint8Array(titles.length);
  for (const page of pages) wanted[page] = 1;
  const within = (order: Int32Array) => order.filter((page) => wanted[page]);
  const smallest = (await orders())
    .filter((order) => order.length >= pages.length && order.includes(pages[0]))
    .sort((a, b) => a.length - b.length)
    .find((order) => within(order).length === pages.length);
  if (smallest) return [...within(smallest)];
  const depth = await depths();
  return pages.toSorted((a, b) => (depth.get(a) ?? 1) - (depth.get(b) ?? 1));
}
