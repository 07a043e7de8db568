/** The other spellings of a typed word. Python has said which words are forms of one another. */

import type { Index } from "../data/words";
import { isUnspaced, mayBeInCompound } from "./patterns";
import { inEitherKana } from "./plain";

const SHORTEST_BASE = 3;
const SHORTEST_KANA = 3;

/** For a word that no page has: with another ending, without the Arabic article, or with umlauts for ae, oe and ue. */
function guesses({ swaps, compounds }: Index, word: string): string[] {
  const swapped = swaps
    .filter(([from]) => word.endsWith(from) && word.length - from.length >= SHORTEST_BASE)
    .map(([from, to]) => word.slice(0, word.length - from.length) + to);
  return [...swapped, word.replace(/^ال(?=...)/, ""), compounds ? word.replace(/([aou])e/g, "$1") : word];
}

/** In a few letters, the other kana is mostly part of something else. */
function otherKana({ known }: Index, word: string): string[] {
  return word.length >= SHORTEST_KANA || !known.has(word) ? inEitherKana(word) : [];
}

function familyOf({ known, family, entries }: Index, word: string): string[] {
  const [first, members] = [family[known.get(word) ?? -1], [] as string[]];
  for (let at = first; at >= 0; at = family.indexOf(first, at + 1)) members.push(entries.texts[at]);
  return members;
}

export function formsOf(index: Index, word: string): string[] {
  const unspaced = isUnspaced(word);
  const guessed = unspaced ? otherKana(index, word) : guesses(index, word);
  const spellings = [word, ...(unspaced || !index.known.has(word) ? guessed : [])];
  // A form that no page has alone may still end a compound.
  const unlisted = unspaced
    ? guessed
    : guessed.filter((guess) => mayBeInCompound(word, index) && !index.known.has(guess));
  const forms = new Set([...spellings.flatMap((spelling) => familyOf(index, spelling)), ...unlisted]);
  return [...forms].filter((form) => form && form !== word);
}
