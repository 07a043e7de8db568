/** The documents whose title, text or facets match one clause of a query. */

import { facets, titles } from "../data/core";
import { type Index, wordIndex } from "../data/words";
import { memo } from "../memo";
import { eachValue } from "../model/grouping";
import type { Lines } from "./lines";
import { Grade, type Lookup, lookUp } from "./lookup";
import { NEGATED, NEGATED_NOUN } from "./negation";
import { byParts } from "./parts";
import { isUnspaced, type MatchOptions } from "./patterns";
import type { Clause } from "./query";
import { memberLines, textsHave, titleLines, valueLines } from "./texts";

export interface Match extends Pick<Lookup, "grades" | "uses"> {
  /** Flags the documents whose title has the clause as well as their text does. */
  titled: Uint8Array;
  /** Flags the documents that only may hold the clause: they have a phrase's words, in an unknown order. */
  unsure: Uint8Array;
  /** The clause as a whole. */
  whole: Lookup;
  /** Its parts, if documents were found by those. */
  parts: Lookup[];
}

/** Counts a match outside the index, unless the document already has as good a one. */
export function raise({ grades, uses }: Match, doc: number, grade: number, times = 0): void {
  if (grade > grades[doc]) [grades[doc], uses[doc]] = [grade, times];
}

/** For each line that matches, its grade. */
function graded(lines: Lines, { pattern, gradeOf }: Lookup): Map<number, number> {
  return new Map(lines.matching(pattern).map((line) => [line, gradeOf(lines.at(line))]));
}

/** Whether the index has found every use of the text, so that its parts need not be looked up. */
function isSettled(index: Index, text: string, whole: Lookup): boolean {
  if (text.includes(" ")) return index.has(text);
  return whole.grades.some(Boolean) && (index.paired || !isUnspaced(text) || index.has(text));
}

async function addParts(match: Match, index: Index, text: string, options: MatchOptions): Promise<void> {
  const { parts, documents, isProven } = byParts(index, text, options);
  const open = documents.filter((doc) => !match.grades[doc] && !isProven(doc));
  const verdicts = await textsHave(
    open,
    match.whole.pattern,
    parts.map(({ pattern }) => pattern),
  );
  const verdictOf = new Map(open.map((doc, i) => [doc, verdicts[i]]));
  for (const doc of documents) {
    const times = Math.min(...parts.map(({ uses }) => uses[doc]));
    const verdict = verdictOf.has(doc) ? verdictOf.get(doc) : true;
    if (verdict) raise(match, doc, Math.min(...parts.map(({ grades }) => grades[doc])), times);
    // Without quotes, the reader may well have meant just the words.
    else if (verdict === undefined || !options.exact) [match.unsure[doc], match.uses[doc]] = [1, times];
  }
  match.parts = parts;
}

async function matching({ text, quoted, unwanted, negation }: Omit<Clause, "span">): Promise<Match> {
  const index = await wordIndex();
  // A word after a minus must match whole, or it would hide documents for no reason that a reader can see.
  const options = { whole: quoted || unwanted, exact: quoted, compounds: index.compounds };
  const whole = lookUp(index, text, options, negation);
  const [titled, unsure] = [0, 0].map(() => new Uint8Array(titles.length));
  const match: Match = {
    grades: whole.grades.slice(),
    uses: whole.uses.slice(),
    titled,
    unsure,
    whole,
    parts: [],
  };

  for (const [doc, grade] of graded(titleLines()[quoted ? "whole" : "parted"], whole)) {
    // The pattern of a negation also finds the other kind, which the index tells apart.
    if (!negation) raise(match, doc, grade, 1);
    titled[doc] = Number(isUnspaced(text) || grade >= match.grades[doc]);
  }
  for (const [doc, grade] of graded(await memberLines(), whole)) raise(match, doc, grade, 1);
  for (const facet of facets) {
    const values = graded(valueLines(facet), whole);
    if (values.size)
      eachValue(facet, (doc, id) => raise(match, doc, Math.min(values.get(id) ?? 0, Grade.related)));
  }

  if (negation) {
    // "Doesn't sound" is rarely what "no sound" asks for, but "didn't get refund" is "no refund".
    const other = lookUp(index, text, options, negation === NEGATED ? NEGATED_NOUN : NEGATED);
    other.grades.forEach((grade, doc) => {
      unsure[doc] = Number(grade > Grade.letters && !match.grades[doc]);
    });
    match.parts = [other];
  } else if (!isSettled(index, text, whole)) await addParts(match, index, text, options);
  return match;
}

/** Matches are remembered, since a keystroke changes only the last clause. New documents clear them. */
const matcherFor = memo(
  (_documents: number) => memo((clause: string) => matching(JSON.parse(clause)), 32),
  1,
);

export function matchOf({ span: _, ...clause }: Clause): Promise<Match> {
  return matcherFor(titles.length)(JSON.stringify(clause));
}
