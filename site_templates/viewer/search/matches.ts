/** The pages whose title, text or facets match one clause of a query. */

import { facets, titles } from "../data/library";
import { type Index, WRITTEN, wordIndex } from "../data/words";
import { memo } from "../memo";
import { eachValue } from "../model/grouping";
import { type Lookup, lookUp, waysToDivide } from "./lookup";
import { isUnspaced, type Manner } from "./patterns";
import type { Clause } from "./query";
import { textsHave, titleLines, valueLines } from "./texts";

export interface Match {
  /** By page: 0 for none, and more for more uses. */
  strengths: Uint8Array;
  titled: Uint8Array;
  /** Flags the pages that have a phrase's words, in an order that is not known. */
  unsure: Uint8Array;
  /** The clause as a whole. */
  whole: Lookup;
  /** Its parts, if pages were found by those. */
  parts: Lookup[];
}

/** The pages that have all the parts, of the first way to divide the text that finds any. */
function byParts(index: Index, text: string, manner: Manner): { parts: Lookup[]; pages: number[] } {
  for (const way of waysToDivide(index, text, manner.exact)) {
    // A thinned index has dropped the small words first.
    const kept = way.filter((part) => !(index.mostWords && index.small.has(part)));
    const parts = kept.map((part) =>
      lookUp(index, part, { ...manner, whole: manner.whole || !text.endsWith(part) }),
    );
    const pages = [...titles.keys()].filter((page) => parts.every(({ strengths }) => strengths[page]));
    if (parts.length && pages.length) return { parts, pages };
  }
  return { parts: [], pages: [] };
}

/** Whether the entries that have the text are all the places where it stands. */
function isSettled(index: Index, text: string, whole: Lookup): boolean {
  if (text.includes(" ")) return index.known.has(text);
  return whole.strengths.some(Boolean) && (index.paired || !isUnspaced(text) || index.known.has(text));
}

async function markFacets({ pattern }: Lookup, strengths: Uint8Array): Promise<void> {
  for (const facet of facets) {
    const named = new Set((await valueLines(facet)).matching(pattern));
    if (!named.size) continue;
    eachValue(facet, (page, id) => {
      if (named.has(id)) strengths[page] ||= WRITTEN;
    });
  }
}

async function match({ text, quoted, unwanted }: Omit<Clause, "span">): Promise<Match> {
  const index = await wordIndex();
  // Leaving out every word that merely begins alike would hide pages for no reason a reader can see.
  const manner = { whole: quoted || unwanted, exact: quoted, compounds: index.compounds };
  const whole = lookUp(index, text, manner);
  const [strengths, titled, unsure] = [
    whole.strengths.slice(),
    ...[0, 0].map(() => new Uint8Array(titles.length)),
  ];
  for (const page of (await titleLines())[quoted ? "whole" : "parted"].matching(whole.pattern)) {
    titled[page] = 1;
    strengths[page] ||= WRITTEN;
  }
  await markFacets(whole, strengths);
  if (isSettled(index, text, whole)) return { strengths, titled, unsure, whole, parts: [] };

  const { parts, pages } = byParts(index, text, manner);
  const open = pages.filter((page) => !strengths[page]);
  const verdicts = quoted ? await textsHave(open, whole.pattern) : open.map(() => true);
  open.forEach((page, i) => {
    if (verdicts[i] !== false) strengths[page] = Math.min(...parts.map((part) => part.strengths[page]));
    unsure[page] = Number(verdicts[i] === undefined);
  });
  return { strengths, titled, unsure, whole, parts };
}

/** A keystroke changes only the last clause. Answers hold for as long as no document is added. */
const matcherFor = memo((_documents: number) => memo((clause: string) => match(JSON.parse(clause)), 32), 1);

export function matchOf({ text, quoted, unwanted }: Clause): Promise<Match> {
  return matcherFor(titles.length)(JSON.stringify({ text, quoted, unwanted }));
}
