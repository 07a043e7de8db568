/** Closing what is open, and going back. */

import { type Address, FIRST, hashOf, parseAddress, subjectOf } from "./address";
import { pathOf } from "./resolve";
import { address, go, picked, show } from "./state";
import { current, earlierVisits, returnTo, type Visit } from "./visits";

function revisit(earlier: Visit): void {
  returnTo(earlier);
  show(parseAddress(earlier.hash), FIRST);
}

/** The earlier visits since the last step was taken. */
function visitsToThisView(): Visit[] {
  const earlier = earlierVisits();
  const end = earlier.findIndex(
    ({ hash }) => pathOf(parseAddress(hash).steps) !== pathOf(address.value.steps),
  );
  return end < 0 ? earlier : earlier.slice(0, end);
}

const leadsTo = ({ hash }: Visit, to: Address) => hashOf(parseAddress(hash)) === hashOf(to);

/** Closing never lengthens the history. It returns to the visit before the opening, if there was one. */
export function close(change: Partial<Address>): void {
  const next = { ...address.value, ...change };
  if (leadsTo(current, next)) return;
  const earlier = visitsToThisView().find((each) => leadsTo(each, next));
  if (earlier) revisit(earlier);
  else go(change, true);
}

/** Returns to where the reader came from. After a shared link there is no such place, so it goes up. */
export function goBack(): void {
  const [now, visits] = [address.value, visitsToThisView()];
  const origin = visits.find(({ hash }) => subjectOf(parseAddress(hash)) !== subjectOf(now));
  if (origin) revisit(origin);
  else goUp();
  // Filters, colours and the order that were chosen meanwhile stay.
  if (origin && origin !== visits[0]) {
    const { q, region, sub, cell, page } = address.value;
    go({ ...now, q, region, sub, cell, page }, true);
  }
}

/** Closes the innermost thing that is open. */
export function goUp(): void {
  const open = (["page", "cell", "sub", "region", "q", "compare"] as const).find((key) => address.value[key]);
  if (picked.value) picked.value = undefined;
  else if (open) close({ [open]: "" });
  else close({ filters: [] });
}
