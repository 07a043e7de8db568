/** What a step's keyword stands for. Python has listed the documents that hold each term. */

import { type TermTable, termTable } from "../data/terms";
import { method } from "./method";
import { presentName } from "./permalinks";
import { fold, isQuoted, quoted, unquoted } from "./steps";
import { findPlace, flagsWhere, holds, type Place, placeCalled, regionAt, tally, type View } from "./view";

export interface Target {
  /** As the view spells it. */
  keyword: string;
  place?: Place;
  /** Whether a place has this plain term as its name. */
  shadowed?: boolean;
  /** Flags the place's documents, or else those of the view that hold the term. */
  documents: Uint8Array;
}

function sumNamed(view: View, keyword: string) {
  return view.sums.find(([name]) => fold(name) === fold(keyword));
}

/** The terms that a merge has put under the keyword, or else the keyword. */
export function termsUnder(view: View, keyword: string): string[] {
  return sumNamed(view, keyword)?.[1] ?? [keyword];
}

/** Flags all documents that hold the keyword. It is undefined if the page knows no such term. */
export function holdersUnder(view: View, keyword: string, { spelt }: TermTable): Uint8Array | undefined {
  const [first, ...others] = termsUnder(view, keyword).flatMap((term) => spelt(term)?.documents ?? []);
  return others.reduce((all, more) => all.map((holds, doc) => holds | more[doc]), first);
}

/** Those of them that are in the view. */
export async function holdersOf(view: View, keyword: string): Promise<Uint8Array | undefined> {
  const holding = holdersUnder(view, keyword, await termTable());
  return holding && flagsWhere(view, (doc) => holding[doc]);
}

async function holders(view: View, keyword: string): Promise<Uint8Array> {
  return (await holdersOf(view, keyword)) ?? new Uint8Array(view.documentCell.length);
}

async function named(view: View, keyword: string): Promise<Target | undefined> {
  const place = placeCalled(view, keyword);
  if (place && !method.isTerm(place)) {
    const documents = flagsWhere(view, (_, cell) => holds(view, place, cell));
    return { keyword: regionAt(view, place).keyword, place, documents };
  }
  const sum = sumNamed(view, keyword);
  return sum && { keyword: sum[0], documents: await holders(view, keyword) };
}

export async function targetOf(view: View, written: string): Promise<Target | undefined> {
  const [keyword, isPlain] = [unquoted(written), isQuoted(written) && method.quotesTerms];
  const exact = (await named(view, written)) ?? (isPlain ? undefined : await named(view, keyword));
  const term = exact ? undefined : (await termTable()).spelt(keyword);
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
  const mistakable = !isName && (method.quotesTerms || presentName(keyword) !== undefined);
  return mistakable ? inQuotes(view, keyword) : keyword;
}

export async function deletedDocuments(view: View, { keyword, documents }: Target): Promise<Uint8Array> {
  return method.deletesByWord ? holders(view, keyword) : documents;
}
