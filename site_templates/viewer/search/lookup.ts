/** The pages that the index has for some typed text. */

import { titles } from "../data/library";
import { IMPLIED, type Index, pagesWith, WRITTEN } from "../data/words";
import { formsOf } from "./forms";
import { anyOf, isUnspaced, type Manner, RUN, sourceFor } from "./patterns";

const LONGEST_WORD = 16;
const PARTICLE = /^\p{sc=Hiragana}{1,2}$/u;

export interface Lookup {
  pattern: RegExp;
  /** By page: 0 if it has no such word, and more for more uses. */
  strengths: Uint8Array;
  /** By page, the entry that it uses most. */
  entries: Int32Array;
}

export function lookUp(index: Index, text: string, manner: Manner): Lookup {
  // One letter begins too many words to mean any but itself.
  const whole = manner.whole || (text.length === 1 && index.known.has(text));
  const forms = manner.exact ? [] : formsOf(index, text);
  const others = forms.map((form) => sourceFor(form, { ...manner, whole: true }));
  const pattern = anyOf([sourceFor(text, { ...manner, whole }), ...others]);
  const [strengths, entries] = [new Uint8Array(titles.length), new Int32Array(titles.length)];
  const least = manner.exact ? WRITTEN : IMPLIED;
  for (const entry of index.entries.matching(pattern)) {
    for (let i = index.starts[entry]; i < index.starts[entry + 1]; i++) {
      const page = index.pages[i];
      if (index.strengths[i] < least || index.strengths[i] <= strengths[page]) continue;
      strengths[page] = index.strengths[i];
      entries[page] = entry;
    }
  }
  return { pattern, strengths, entries };
}

/** Cuts text without spaces into the longest entries that the index has. */
function knownPieces({ known }: Index, run: string): string[] {
  const pieces = [];
  for (let at = 0; at < run.length; at += pieces[pieces.length - 1].length) {
    let length = Math.min(LONGEST_WORD, run.length - at);
    while (length > 1 && !known.has(run.slice(at, at + length))) length--;
    pieces.push(run.slice(at, at + length));
  }
  return pieces;
}

/** The index has each joint of a Japanese compound, unless a part is on one page only. Its letters must be found too. */
function joints(index: Index, pieces: string[]): string[] {
  const entries = pieces.flatMap((piece) => index.known.get(piece) ?? []);
  if (entries.some((entry) => pagesWith(index, entry).length === 1)) return [];
  const about = pieces.slice(1).map((piece, i) => pieces[i].slice(-1) + piece[0]);
  return about.filter((joint) =>
    /^[\p{sc=Han}\p{sc=Katakana}ー\d][\p{sc=Han}\p{sc=Katakana}ー]$/u.test(joint),
  );
}

/** The stretches of two or three words that the index knows the order of. */
function knownPairs({ known }: Index, words: string[]): string[] {
  const stretches = words.flatMap((_, i) => [2, 3].map((length) => words.slice(i, i + length).join(" ")));
  return [...new Set(stretches)].filter((stretch) => stretch.includes(" ") && known.has(stretch));
}

/** Ways to find text that is no entry, the strictest first. A page must have all the parts of one. */
export function waysToDivide(index: Index, text: string, exact: boolean): string[][] {
  const runs = text.match(RUN) ?? [];
  const pieces = runs.flatMap((run) => (isUnspaced(run) ? knownPieces(index, run) : [run]));
  if (pieces.length < 2) return [];
  const parts = exact ? pieces : pieces.filter((piece) => !PARTICLE.test(piece) && !index.small.has(piece));
  const order = [
    ...knownPairs(index, pieces),
    ...joints(index, pieces).filter((joint) => index.paired && text.includes(joint)),
  ];
  // A lone katakana is left over from a slip or half a word, and nearly every page has it.
  const loose = !exact && !parts.some((part) => /^[\p{sc=Katakana}ー]$/u.test(part));
  return parts.length ? [[...parts, ...order], ...(loose && order.length ? [parts] : [])] : [];
}
