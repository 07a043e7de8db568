/** Where the pages are that the latest edition brought. */

import { isNew, newFacet } from "../data/library";
import { memo } from "../memo";
import type { Shown } from "../model/shown";
import { flagsWhere, type Tally, tally } from "../model/view";

/** Among the hits. Undefined where nothing is new. */
export const newCounts = memo(({ view, hits }: Shown): Tally | undefined => {
  const counted = (page: number) => isNew(page) && (!hits || hits[page]);
  return newFacet && tally(view, flagsWhere(view, counted));
}, 1);
