/** Looks typed text up in the index, in all its forms. Python has said which words are forms of one another. */

import { titles } from "../data/core";
import { documentsWith, IMPLIED, type Index, WRITTEN } from "../data/words";
import { anyOf, isUnspaced, type MatchOptions, mayBeInCompound, RUN, sourceFor } from "./patterns";
import { inEitherKana } from "./query";

const SHORTEST_BASE = 3;
const SHORTEST_KANA = 3;

/** Other spellings of an unknown word: other endings, no Arabic article, or umlauts for ae, oe and ue. */
function guesses({ swaps, compounds }: Index, word: string): string[] {
  const swapped = swaps
    .filter(([from]) => word.endsWith(from) && word.length - from.length >= SHORTEST_BASE)
    .map(([from, to]) => word.slice(0, word.length - from.length) + to);
  return [...swapped, word.replace(/^ال(?=...)/, ""), compounds ? word.replace(/([aou])e/g, "$1") : word];
}

/** A short known word is not tried in the other kana, where it would mostly be part of something else. */
function otherKana({ known }: Index, word: string): string[] {
  return word.length >= SHORTEST_KANA || !known.has(word) ? inEitherKana(word) : [];
}

function familyOf({ known, family, entries }: Index, word: string): string[] {
  const [first, members] = [family[known.get(word) ?? -1], [] as string[]];
  for (let at = first; at >= 0; at = family.indexOf(first, at + 1)) members.push(entries.texts[at]);
  return members;
}

function formsOf(index: Index, word: string): string[] {
  const unspaced = isUnspaced(word);
  const guessed = unspaced ? otherKana(index, word) : guesses(index, word);
  const spellings = [word, ...(unspaced || !index.known.has(word) ? guessed : [])];
  // A form that no document has alone may still end a compound.
  const unlisted = unspaced
    ? guessed
    : guessed.filter((guess) => mayBeInCompound(word, index) && !index.known.has(guess));
  const forms = new Set([...spellings.flatMap((spelling) => familyOf(index, spelling)), ...unlisted]);
  return [...forms].filter((form) => form && form !== word);
}

const LONGEST_WORD = 16;
const PARTICLE = /^\p{sc=Hiragana}{1,2}$/u;

export interface Lookup {
  pattern: RegExp;
  /** For each document, 0 if it has no such word, and more for more uses. */
  strengths: Uint8Array;
  /** For each document, the matching entry that it uses most. */
  entries: Int32Array;
}

export function lookUp(index: Index, text: string, options: MatchOptions): Lookup {
  // A single letter begins too many words, so it must match a whole word.
  const whole = options.whole || (text.length === 1 && index.known.has(text));
  const forms = options.exact ? [] : formsOf(index, text);
  const others = forms.map((form) => sourceFor(form, { ...options, whole: true }));
  const pattern = anyOf([sourceFor(text, { ...options, whole }), ...others]);
  const [strengths, entries] = [new Uint8Array(titles.length), new Int32Array(titles.length)];
  const least = options.exact ? WRITTEN : IMPLIED;
  for (const entry of index.entries.matching(pattern)) {
    for (let i = index.starts[entry]; i < index.starts[entry + 1]; i++) {
      const doc = index.documents[i];
      if (index.strengths[i] < least || index.strengths[i] <= strengths[doc]) continue;
      strengths[doc] = index.strengths[i];
      entries[doc] = entry;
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

/** The two letters at each joint of a Japanese compound. The index has them unless a part is very rare. */
function joints(index: Index, pieces: string[]): string[] {
  const entries = pieces.flatMap((piece) => index.known.get(piece) ?? []);
  if (entries.some((entry) => documentsWith(index, entry).length === 1)) return [];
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

/** Ways to divide text that is not in the index, the strictest first. A hit has all the parts of one way. */
export function waysToDivide(index: Index, text: string, exact: boolean): string[][] {
  const runs = text.match(RUN) ?? [];
  const pieces = runs.flatMap((run) => (isUnspaced(run) ? knownPieces(index, run) : [run]));
  if (pieces.length < 2) return [];
  const parts = exact ? pieces : pieces.filter((piece) => !PARTICLE.test(piece) && !index.small.has(piece));
  const order = [
    ...knownPairs(index, pieces),
    ...joints(index, pieces).filter((joint) => index.paired && text.includes(joint)),
  ];
  // A lone katakana is left over from a typo or half a word, and nearly every document has it.
  const loose = !exact && !parts.some((part) => /^[\p{sc=Katakana}ー]$/u.test(part));
  return parts.length ? [[...parts, ...order], ...(loose && order.length ? [parts] : [])] : [];
}
