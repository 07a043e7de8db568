/** What a step's keyword stands for. Python has listed the documents that hold each term. */

import { core } from "../data/core";
import { termSpelt } from "../data/terms";
import { presentName } from "./permalinks";
import { fold, isQuoted, quoted, unquoted } from "./steps";
import { findPlace, flagsWhere, holds, type Place, places, regionAt, tally, type View } from "./view";

export interface Target {
  /** As the view spells it. */
  keyword: string;
  place?: Place;
  /** Whether a place has this plain term as its name. */
  shadowed?: boolean;
  /** Flags the place's documents, or else those of the view that hold the term. */
  documents: Uint8Array;
}

/** In `sano` a sub-region is a second keyword. That recurs in other regions, so it is a plain term. */
export function isTerm(place: Place): boolean {
  return core.regionsAreTerms && place.sub >= 0;
}

function sumNamed(view: View, keyword: string) {
  return view.sums.find(([name]) => fold(name) === fold(keyword));
}

/** The terms that a merge has put under the keyword, or else the keyword. */
export function termsUnder(view: View, keyword: string): string[] {
  return sumNamed(view, keyword)?.[1] ?? [keyword];
}

async function holders(view: View, keyword: string): Promise<Uint8Array> {
  const terms = await Promise.all(termsUnder(view, keyword).map((term) => termSpelt(fold(term))));
  return flagsWhere(view, (doc) => terms.some((term) => term?.documents[doc]));
}

async function named(view: View, keyword: string): Promise<Target | undefined> {
  const hasAlias = (each: Place) => regionAt(view, each).aliases.map(fold).includes(fold(keyword));
  const place = findPlace(view, keyword) ?? places(view).find(hasAlias);
  if (place && !isTerm(place)) {
    const documents = flagsWhere(view, (_, cell) => holds(view, place, cell));
    return { keyword: regionAt(view, place).keyword, place, documents };
  }
  const sum = sumNamed(view, keyword);
  return sum && { keyword: sum[0], documents: await holders(view, keyword) };
}

export async function targetOf(view: View, written: string): Promise<Target | undefined> {
  const [keyword, isPlain] = [unquoted(written), isQuoted(written) && !core.regionsAreTerms];
  const exact = (await named(view, written)) ?? (isPlain ? undefined : await named(view, keyword));
  const term = exact ? undefined : await termSpelt(fold(keyword));
  if (!term) return exact;
  // "elections" finds the region "election".
  const namesake = await named(view, term.name);
  if (namesake && !isPlain) return namesake;
  const documents = flagsWhere(view, (doc) => term.documents[doc]);
  if (!tally(view, documents).total) return undefined;
  return { keyword: term.name, documents, shadowed: Boolean(namesake) };
}

function inQuotes(view: View, term: string): string {
  return quoted(term, (keyword) => findPlace(view, keyword) ?? presentName(keyword) !== undefined);
}

/** The keyword as the precomputed steps spell it. */
export function spellingOf(view: View, { keyword, shadowed }: Target): string {
  return shadowed ? inQuotes(view, keyword) : keyword;
}

/** The keyword for an address. A term is quoted, since a later build could give a region that name. */
export function lastingSpelling(view: View, { keyword, place }: Target): string {
  const isName = place ?? sumNamed(view, keyword);
  const mistakable = !isName && (!core.regionsAreTerms || presentName(keyword) !== undefined);
  return mistakable ? inQuotes(view, keyword) : keyword;
}

export async function deletedDocuments(view: View, { keyword, documents }: Target): Promise<Uint8Array> {
  return core.regionsAreTerms ? holders(view, keyword) : documents;
}

/** In `sano` a region may have cells but no documents. Then those that hold its keyword stand in. */
export async function focusedDocuments(view: View, { keyword, documents }: Target): Promise<Uint8Array> {
  return documents.includes(1) ? documents : holders(view, keyword);
}
