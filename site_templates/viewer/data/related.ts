/** Reads what generator/page/related.py writes: the links between documents, and how typical each is. */

import { once } from "../memo";
import { titles } from "./core";
import { hasBlock, offsets, readBlock } from "./packet";

export interface Links {
  to: number[];
  from: number[];
}

const table = once(async () => {
  const [counts, targets] = (await readBlock("links")).arrays;
  return { starts: offsets(counts), targets };
});

export async function linksOf(doc: number): Promise<Links> {
  if (!hasBlock("links")) return { to: [], from: [] };
  const { starts, targets } = await table();
  const targetsOf = (origin: number) =>
    targets.subarray(starts[origin] ?? targets.length, starts[origin + 1]);
  const from: number[] = [];
  for (let origin = 0; origin < starts.length - 1; origin++) {
    if (targetsOf(origin).includes(doc)) from.push(origin);
  }
  return { to: Array.from(targetsOf(doc)), from };
}

const orders = once(async () => {
  const [lengths, documents] = (await readBlock<null>("orders")).arrays;
  const starts = offsets(lengths);
  return Array.from(lengths, (_, i) => documents.subarray(starts[i], starts[i + 1]));
});

/** For each document, how far down its region of the first view it stands, from 0 to 1. */
const depths = once(async () => {
  const depth = new Map<number, number>();
  for (const order of await orders()) {
    for (const [rank, doc] of order.entries()) if (!depth.has(doc)) depth.set(doc, rank / order.length);
  }
  return depth;
});

/** Takes the order of the smallest place that holds them all. Without one, their regions take turns. */
export async function byTypicality(documents: number[]): Promise<number[]> {
  const wanted = new Uint8Array(titles.length);
  for (const doc of documents) wanted[doc] = 1;
  const within = (order: Int32Array) => order.filter((doc) => wanted[doc]);
  const smallest = (await orders())
    .filter((order) => order.length >= documents.length && order.includes(documents[0]))
    .sort((a, b) => a.length - b.length)
    .find((order) => within(order).length === documents.length);
  if (smallest) return [...within(smallest)];
  const depth = await depths();
  return documents.toSorted((a, b) => (depth.get(a) ?? 1) - (depth.get(b) ?? 1));
}
