/** Search as you type, the documents that a search and the filters leave, and the step that maps them. */

import { titles } from "../data/core";
import { termTable } from "../data/terms";
import { WRITTEN, wordIndex } from "../data/words";
import { type Filter, passing } from "../facets/filters";
import { filterText } from "../facets/wording";
import { memo } from "../memo";
import { type Match, matchOf } from "../search/matches";
import { type Clause, clausesOf, withoutSymbols } from "../search/query";
import { linesOf, prepareExcerpts, titleLines } from "../search/texts";
import type { Address } from "./address";
import { isNamed } from "./names";
import { JOINED, type Step } from "./steps";
import { documentsWhere, holds, type Place, places, regionAt, type View } from "./view";

/** What a clause adds to a document's score, beside its uses. */
const [SURE_ORDER, IN_TITLE] = [6, 24];
/** Scores for words are capped, so that a document whose title is the query comes before all others. */
const [MOST_FOR_WORDS, IS_TITLE] = [240, 241];

export interface Finding extends Match {
  clause: Clause;
  /** The places whose given name matches the clause. Their documents match even without the word. */
  named: Place[];
  /** True for a stop word beside other words, such as "of" in "bank of england". It need not match. */
  optional: boolean;
}

/** The names that are no word of their documents' own: a given one, or a subject heading. */
function givenName(view: View, place: Place): string {
  const region = regionAt(view, place);
  const isUntrue = (name: string) =>
    region.subregions.some((part) => part.keyword === name && !isNamed(part));
  return (isNamed(region) ? region.keyword.split(JOINED) : [])
    .filter((name) => !region.spare.includes(name) && !isUntrue(name))
    .join(JOINED);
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
      for (const doc of documentsWhere(view, (_, cell) => holds(view, place, cell)))
        strengths[doc] ||= WRITTEN;
    }
    return { ...match, strengths, clause, named, optional: hasTelling && isSmall(clause) };
  };
  return Promise.all(clauses.map(found));
}

const finderFor = memo((view: View) => memo((query: string) => find(query, view), 1), 1);

export function findings(query: string, view: View): Promise<Finding[]> {
  return finderFor(view)(query);
}

/** Unpacks what a search needs, before the reader starts to type. */
export async function prepareSearch(): Promise<void> {
  await Promise.all([termTable(), titleLines(), prepareExcerpts()]);
}

/** Each document's score, or 0 if it fails. Every clause must match, and none after a minus may. */
export async function search(query: string, view: View): Promise<Uint8Array | undefined> {
  const found = await findings(query, view);
  if (!found.length) return undefined;
  const hits = new Uint8Array(titles.length).fill(1);
  for (const { strengths, titled, unsure, clause, optional } of found) {
    for (let doc = 0; doc < hits.length; doc++) {
      const passes = hits[doc] && (optional || strengths[doc] > 0 !== clause.unwanted);
      const gain = optional
        ? titled[doc]
        : strengths[doc] + titled[doc] * IN_TITLE - unsure[doc] * SURE_ORDER;
      hits[doc] = passes ? Math.min(hits[doc] + SURE_ORDER + gain, MOST_FOR_WORDS) : 0;
    }
  }
  const wanted = withoutSymbols(found.map(({ clause }) => (clause.unwanted ? "" : clause.text)).join(""));
  (await titleLines()).bare.forEach((title, doc) => {
    if (hits[doc] && wanted && title === wanted) hits[doc] = IS_TITLE + found[0].strengths[doc];
  });
  return hits;
}

/** The best match first. */
export function ranked(documents: number[], hits: Uint8Array): number[] {
  return documents.toSorted((a, b) => hits[b] - hits[a]);
}

type Criteria = Pick<Address, "q" | "filters">;

/** Flags the documents that are left. It is undefined if there is neither a search nor a filter. */
export async function hitsOf({ q, filters }: Criteria, view: View): Promise<Uint8Array | undefined> {
  return passing(filters, await search(q, view));
}

export function mapStep({ q, filters }: Criteria): Step {
  return { kind: "map", keywords: [q, ...filters.flat()], name: "" };
}

export function criteriaText({ q, filters }: Criteria): string {
  return [q.trim(), ...filters.map(filterText)].filter(Boolean).join(" · ");
}

export function criteriaOf({ keywords: [q, ...rest] }: Step): Criteria {
  return {
    q,
    filters: rest.flatMap((key, i): Filter[] => (i % 2 === 0 && rest[i + 1] ? [[key, rest[i + 1]]] : [])),
  };
}
