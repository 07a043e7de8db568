/** The other forms of a typed word. Python has said which words are forms of one another. */

import type { Index } from "../data/words";
import { plainNegatives } from "./negation";
import { isUnspaced, mayBeInCompound } from "./patterns";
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
function otherKana({ has }: Index, word: string): string[] {
  return word.length >= SHORTEST_KANA || !has(word) ? inEitherKana(word) : [];
}

/** The index also has each Japanese word with the fewest okurigana: 受付 for 受け付け. */
function withoutOkurigana({ has }: Index, word: string): string[] {
  const inner = word.replace(/(?<=\p{sc=Han})[いきぎしちびみりえけげせべめれっ]{1,2}(?=\p{sc=Han})/gu, "");
  const spellings = [inner, inner.replace(/(?<=\p{sc=Han}{2})[いきぎしちびみりえけげせべめれ]$/u, "")];
  return inner === word ? [] : spellings.filter(has);
}

/** The word itself, and then the forms that differ from it in their ending or their script. */
export function regularForms(index: Index, word: string): string[] {
  const unspaced = isUnspaced(word);
  const guessed = unspaced
    ? [...otherKana(index, word), ...withoutOkurigana(index, word), ...plainNegatives(word)]
    : guesses(index, word);
  const isListed = index.has(word) || index.lemmas.has(word);
  const spellings = [word, ...(unspaced || !isListed ? guessed : [])];
  // A form that no document has alone may still end a compound. A wilder guess would end other words.
  const isNear = (guess: string) => guess.startsWith(word) || word.startsWith(guess) || /[aou]e/.test(word);
  const unlisted = unspaced
    ? guessed
    : guessed.filter((guess) => mayBeInCompound(word, index) && !index.has(guess) && isNear(guess));
  const forms = spellings.flatMap(index.familyOf);
  return [...new Set([word, ...forms, ...unlisted])].filter(Boolean);
}

/** The forms that only a dictionary knows: "bought" for "buying", and "buy" and "buying" for "bought". */
export function irregularForms(index: Index, regular: string[]): string[] {
  const [word] = regular;
  const lemmas = index.lemmas.get(word) ?? [];
  const unused = guesses(index, word).filter((guess) => !index.has(guess));
  const forms = [
    ...lemmas.flatMap((lemma) => regularForms(index, lemma)),
    ...[...lemmas, ...regular, ...unused].flatMap((lemma) => index.irregular.get(lemma) ?? []),
  ];
  return [...new Set(forms)].filter((form) => !regular.includes(form));
}
