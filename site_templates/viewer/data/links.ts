/** Reads what generator/page/links.py writes. */

import { once } from "../memo";
import { hasBlock, offsets, readBlock } from "./packet";

export interface Links {
  to: number[];
  from: number[];
}

const table = once(async () => {
  const [counts, targets] = (await readBlock("links")).arrays;
  return { starts: offsets(counts), targets };
});

export async function linksOf(page: number): Promise<Links> {
  if (!hasBlock("links")) return { to: [], from: [] };
  const { starts, targets } = await table();
  const targetsOf = (origin: number) =>
    targets.subarray(starts[origin] ?? targets.length, starts[origin + 1]);
  const from: number[] = [];
  for (let origin = 0; origin < starts.length - 1; origin++) {
    if (targetsOf(origin).includes(page)) from.push(origin);
  }
  return { to: Array.from(targetsOf(page)), from };
}
