/** What a reader is told of a place's name. A keyword that is not true only addresses its place. */

import { core } from "../data/core";
import { percent, t } from "../phrases";
import { JOINED } from "./steps";
import type { Region } from "./view";

/** False for a mixed place, and for one whose name the page could not check. */
export const isNamed = ({ mixed, partial }: Region) => !mixed && !partial;

const isStrays = ({ keyword, mixed }: Region) => mixed && core.strayNames.includes(keyword);

export function nameOf(place: Region): string {
  const { keyword, mixed, partial, basis, subregions } = place;
  if (mixed) return isStrays(place) ? keyword : t("mixed");
  const shown = (name: string) =>
    basis === "parts" && subregions.some((part) => part.keyword === name && part.mixed && !isStrays(part))
      ? t("mixed")
      : name;
  const name = keyword.split(JOINED).map(shown).join(JOINED);
  return partial ? t("part_of", { name }) : name;
}

/** What stands beside the name: the companion, or a few terms of a mixed place. */
export function noteOf(place: Region, most = core.listed.mixedTerms): string {
  const { keyword, basis, coverage, terms } = place;
  if (!place.mixed) return place.companion;
  // In `sano` steps act on the keyword as a term, so the reader should see it among the terms.
  const leading = basis === "word" && coverage !== 0 ? [keyword] : [];
  return [...new Set([...leading, ...terms])].slice(0, most).join(", ");
}

/** The name on its own. It tells mixed places apart by their terms. */
export function titleOf(place: Region, most?: number): string {
  const terms = place.mixed && noteOf(place, most);
  return terms ? t("mixed_with", { terms }) : nameOf(place);
}

/** How well the name fits, as a sentence. It is empty where the page may not tell. */
export function fitOf(place: Region): string {
  const { keyword: name, coverage, basis } = place;
  if (isStrays(place)) return t("fit_strays");
  if (place.mixed) return t("fit_none", { name });
  if (place.partial) return t("fit_unknown", { name });
  if (basis === "given") return t("fit_given");
  if (coverage === null) return "";
  const share = percent(coverage);
  if (basis === "parts") return t("fit_parts", { share });
  return t(basis === "word" ? "fit_word" : "fit_meaning", { name, share });
}
