/** Search as you type, the documents that a search and the filters leave, and the step that maps them. */

import { titles } from "../data/core";
import { wordIndex } from "../data/words";
import { type Filter, passing } from "../facets/filters";
import { filterText } from "../facets/wording";
import { memo } from "../memo";
import { plainLines } from "../search/lines";
import { Grade } from "../search/lookup";
import { type Match, matchOf, raise } from "../search/matches";
import { withNegations } from "../search/negation";
import { type Clause, clausesOf } from "../search/query";
import { scoresFor } from "../search/ranking";
import type { Address } from "./address";
import { isNamed } from "./names";
import { JOINED, type Step } from "./steps";
import { documentsWhere, holds, type Place, places, regionAt, type View } from "./view";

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
  const findsAll = (name: string) => {
    const bearer = region.subregions.find((part) => part.keyword === name) ?? region;
    // Each half of a found name such as "business & tax" fits only some of the documents.
    const isDouble = bearer.basis !== "given" && name.includes(" & ");
    return isNamed(bearer) && !isDouble && !region.spare.includes(name);
  };
  return (isNamed(region) ? region.keyword.split(JOINED) : []).filter(findsAll).join(JOINED);
}

async function find(query: string, view: View): Promise<Finding[]> {
  const typed = clausesOf(query);
  if (!typed.length) return [];
  const [index, all] = [await wordIndex(), places(view)];
  const clauses = withNegations(typed, index);
  const names = plainLines(all.map((place) => givenName(view, place)));
  const isSmall = ({ text, quoted, unwanted, negation }: Clause) =>
    !quoted && !unwanted && !negation && index.small.has(text);
  const hasTelling = clauses.some((clause) => !clause.unwanted && !isSmall(clause));
  const found = async (clause: Clause) => {
    const shared = await matchOf(clause);
    const match = { ...shared, grades: shared.grades.slice(), uses: shared.uses.slice() };
    const named = names.matching(match.whole.pattern);
    for (const line of named) {
      const grade = Math.min(match.whole.gradeOf(names.at(line)), Grade.related);
      for (const doc of documentsWhere(view, (_, cell) => holds(view, all[line], cell)))
        raise(match, doc, grade);
    }
    return {
      ...match,
      clause,
      named: named.map((line) => all[line]),
      optional: hasTelling && isSmall(clause),
    };
  };
  return Promise.all(clauses.map(found));
}

const finderFor = memo((view: View) => memo((query: string) => find(query, view), 1), 1);

export function findings(query: string, view: View): Promise<Finding[]> {
  return finderFor(view)(query);
}

/** Flags the documents that match every clause, and none after a minus. `maybe` lets a clause be unsure. */
function matchingAll(found: Finding[], maybe: boolean): Uint8Array {
  const hits = new Uint8Array(titles.length).fill(1);
  for (const { grades, unsure, clause } of found.filter(({ optional }) => !optional)) {
    for (let doc = 0; doc < hits.length; doc++) {
      if (clause.unwanted ? grades[doc] : !grades[doc] && !(maybe && unsure[doc])) hits[doc] = 0;
    }
  }
  return hits;
}

/** Flags the hits. It is undefined if the query has no word. */
export async function search(query: string, view: View): Promise<Uint8Array | undefined> {
  const found = await findings(query, view);
  return found.length ? matchingAll(found, false) : undefined;
}

/** The documents, the best match first. */
export async function ranked(documents: number[], query: string, view: View): Promise<number[]> {
  const scores = await scoresFor(query, await findings(query, view));
  return documents.toSorted((a, b) => scores[b] - scores[a]);
}

/** The view's documents that only may hold a phrase of the search. They are no hits, and are offered apart. */
export async function possibleHits({ q, filters }: Criteria, view: View): Promise<number[]> {
  const found = await findings(q, view);
  if (!found.some(({ unsure, clause }) => !clause.unwanted && unsure.includes(1))) return [];
  const [sure, possible] = [matchingAll(found, false), passing(filters, matchingAll(found, true))];
  return ranked(
    documentsWhere(view, (doc) => possible?.[doc] && !sure[doc]),
    q,
    view,
  );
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
