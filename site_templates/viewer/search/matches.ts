/** The documents whose title, text or facets match one clause of a query. */

import { facets, titles } from "../data/core";
import { type Index, WRITTEN, wordIndex } from "../data/words";
import { memo } from "../memo";
import { eachValue } from "../model/grouping";
import { type Lookup, lookUp, waysToDivide } from "./lookup";
import { isUnspaced, type MatchOptions } from "./patterns";
import type { Clause } from "./query";
import { memberLines, textsHave, titleLines, valueLines } from "./texts";

export interface Match {
  /** For each document, 0 if it does not match, and more for more uses. */
  strengths: Uint8Array;
  titled: Uint8Array;
  /** Flags the documents that have a phrase's words, in an order that is not known. */
  unsure: Uint8Array;
  /** The clause as a whole. */
  whole: Lookup;
  /** Its parts, if documents were found by those. */
  parts: Lookup[];
}

/** Tries each way to divide the text, and returns the first for which some documents have all the parts. */
function byParts(
  index: Index,
  text: string,
  options: MatchOptions,
): { parts: Lookup[]; documents: number[] } {
  for (const way of waysToDivide(index, text, options.exact)) {
    // A thinned index has dropped the small words first.
    const kept = way.filter((part) => !(index.mostWords && index.small.has(part)));
    const parts = kept.map((part) =>
      lookUp(index, part, { ...options, whole: options.whole || !text.endsWith(part) }),
    );
    const documents = [...titles.keys()].filter((doc) => parts.every(({ strengths }) => strengths[doc]));
    if (parts.length && documents.length) return { parts, documents };
  }
  return { parts: [], documents: [] };
}

/** Whether the index has found every use of the text, so that its parts need not be looked up. */
function isSettled(index: Index, text: string, whole: Lookup): boolean {
  if (text.includes(" ")) return index.known.has(text);
  return whole.strengths.some(Boolean) && (index.paired || !isUnspaced(text) || index.known.has(text));
}

async function markFacets({ pattern }: Lookup, strengths: Uint8Array): Promise<void> {
  for (const facet of facets) {
    const named = new Set((await valueLines(facet)).matching(pattern));
    if (!named.size) continue;
    eachValue(facet, (doc, id) => {
      if (named.has(id)) strengths[doc] ||= WRITTEN;
    });
  }
}

async function match({ text, quoted, unwanted }: Omit<Clause, "span">): Promise<Match> {
  const index = await wordIndex();
  // A word after a minus must match whole, or it would hide documents for no reason that a reader can see.
  const options = { whole: quoted || unwanted, exact: quoted, compounds: index.compounds };
  const whole = lookUp(index, text, options);
  const [strengths, titled, unsure] = [
    whole.strengths.slice(),
    ...[0, 0].map(() => new Uint8Array(titles.length)),
  ];
  for (const doc of (await titleLines())[quoted ? "whole" : "parted"].matching(whole.pattern)) {
    titled[doc] = 1;
    strengths[doc] ||= WRITTEN;
  }
  for (const doc of (await memberLines()).matching(whole.pattern)) strengths[doc] ||= WRITTEN;
  await markFacets(whole, strengths);
  if (isSettled(index, text, whole)) return { strengths, titled, unsure, whole, parts: [] };

  const { parts, documents } = byParts(index, text, options);
  const open = documents.filter((doc) => !strengths[doc]);
  const verdicts = quoted ? await textsHave(open, whole.pattern) : open.map(() => true);
  open.forEach((doc, i) => {
    if (verdicts[i] !== false) strengths[doc] = Math.min(...parts.map((part) => part.strengths[doc]));
    unsure[doc] = Number(verdicts[i] === undefined);
  });
  return { strengths, titled, unsure, whole, parts };
}

/** Matches are remembered, since a keystroke changes only the last clause. New documents clear them. */
const matcherFor = memo((_documents: number) => memo((clause: string) => match(JSON.parse(clause)), 32), 1);

export function matchOf({ text, quoted, unwanted }: Clause): Promise<Match> {
  return matcherFor(titles.length)(JSON.stringify({ text, quoted, unwanted }));
}
