/** Finds precomputed focus views by their pages, which generator/page/view_packets.py lists. */

import { once } from "../memo";
import { core } from "./library";
import { offsets, readBlock } from "./packet";

const members = once(() => readBlock<null>("focuses"));

/** The variant with the fewest pages that has all of these. The first view has any. */
export async function smallestHolding(pages: Uint8Array, count: number): Promise<number> {
  const [sizes, gaps] = (await members()).arrays;
  const starts = offsets(sizes);
  let best = { variant: 0, size: core.firstSize };
  sizes.forEach((size, focus) => {
    if (size < count || size >= best.size) return;
    let held = 0;
    for (let i = starts[focus], page = 0; i < starts[focus + 1]; i++) {
      page += gaps[i];
      if (pages[page]) held++;
    }
    if (held === count) best = { variant: core.focuses[focus], size };
  });
  return best.variant;
}
