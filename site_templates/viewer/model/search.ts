/** Search as you type: every clause must match, and none after a minus may. */

import { titles } from "../data/library";
import { termTable } from "../data/terms";
import { WRITTEN, wordIndex } from "../data/words";
import { memo } from "../memo";
import { linesOf } from "../search/lines";
import { type Match, matchOf } from "../search/matches";
import { withoutSymbols } from "../search/plain";
import { type Clause, clausesOf } from "../search/query";
import { prepareExcerpts, titleLines } from "../search/texts";
import { holds, type Place, pagesWhere, places, regionAt, type View } from "./view";

/** What a clause adds to a page's score, beside its uses. */
const [SURE_ORDER, IN_TITLE] = [6, 24];
/** A title that is the query comes before all others. */
const [MOST_FOR_WORDS, IS_TITLE] = [240, 241];

export interface Finding extends Match {
  clause: Clause;
  /** Where the clause matches a name that the pages need not have. */
  named: Place[];
  /** A small word beside others: "bank of england". */
  optional: boolean;
}

/** A name that is one of the region's terms stands for that word. Any other was given, and stands for the region. */
function givenName(view: View, place: Place): string {
  const { keyword, terms } = regionAt(view, place);
  return keyword
    .split(" + ")
    .filter((name) => !terms.includes(name) && !name.startsWith("#"))
    .join(" + ");
}

async function find(query: string, view: View): Promise<Finding[]> {
  const clauses = clausesOf(query);
  if (!clauses.length) return [];
  const [{ small }, all] = [await wordIndex(), places(view)];
  const names = await linesOf(all.map((place) => givenName(view, place)));
  const isSmall = ({ text, quoted, unwanted }: Clause) => !quoted && !unwanted && small.has(text);
  const hasTelling = clauses.some((clause) => !clause.unwanted && !isSmall(clause));
  const found = async (clause: Clause) => {
    const match = await matchOf(clause);
    const named = names.matching(match.whole.pattern).map((line) => all[line]);
    const strengths = match.strengths.slice();
    for (const place of named) {
      for (const page of pagesWhere(view, (_, cell) => holds(view, place, cell))) strengths[page] ||= WRITTEN;
    }
    return { ...match, strengths, clause, named, optional: hasTelling && isSmall(clause) };
  };
  return Promise.all(clauses.map(found));
}

const finderFor = memo((view: View) => memo((query: string) => find(query, view), 1), 1);

export function findings(query: string, view: View): Promise<Finding[]> {
  return finderFor(view)(query);
}

/** Unpacks what a search needs, before the first key. */
export async function prepareSearch(): Promise<void> {
  await Promise.all([termTable(), titleLines(), prepareExcerpts()]);
}

/** By document number: 0 for no match, and more for a better one. */
export async function search(query: string, view: View): Promise<Uint8Array | undefined> {
  const found = await findings(query, view);
  if (!found.length) return undefined;
  const hits = new Uint8Array(titles.length).fill(1);
  for (const { strengths, titled, unsure, clause, optional } of found) {
    for (let page = 0; page < hits.length; page++) {
      const passes = hits[page] && (optional || strengths[page] > 0 !== clause.unwanted);
      const gain = optional
        ? titled[page]
        : strengths[page] + titled[page] * IN_TITLE - unsure[page] * SURE_ORDER;
      hits[page] = passes ? Math.min(hits[page] + SURE_ORDER + gain, MOST_FOR_WORDS) : 0;
    }
  }
  const wanted = withoutSymbols(found.map(({ clause }) => (clause.unwanted ? "" : clause.text)).join(""));
  (await titleLines()).bare.forEach((title, page) => {
    if (hits[page] && wanted && title === wanted) hits[page] = IS_TITLE + found[0].strengths[page];
  });
  return hits;
}

/** The best match first. */
export function ranked(pages: number[], hits: Uint8Array): number[] {
  return pages.toSorted((a, b) => hits[b] - hits[a]);
}
