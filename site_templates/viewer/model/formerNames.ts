/** Keywords that earlier builds gave to places, as generator/records/editions.py lists them. */

import { checksum } from "../checksum";
import { core } from "../data/library";
import { fold } from "./steps";

/** The keyword that the place has now; empty if it is gone, and undefined if no place was called so. */
export function presentName(keyword: string): string | undefined {
  return core.formerNames[checksum(fold(keyword)).toString(16).padStart(8, "0")];
}
