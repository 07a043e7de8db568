/** Finds the negations in a query, by the rule with which Python has marked the negated words of the texts. */

import type { Index } from "../data/words";
import { RUN } from "./patterns";
import type { Clause } from "./query";

/** In the index, a negated word stands behind one of these signs: "not working", and "no sound". */
export const [NEGATED, NEGATED_NOUN] = ["¬", "∅"];
export const negationOf = (word: string) => (word[0] === NEGATED || word[0] === NEGATED_NOUN ? word[0] : "");

/** How many words may stand between a negator and its word, as in "not been able to". */
export const LONGEST_GAP = 3;

/** Makes one clause of each negator and the word that it negates. Any other negator must be there as it is. */
export function withNegations(typed: Clause[], { negation, isNegator, small }: Index): Clause[] {
  const clauses = [...typed];
  const isOneOf = (words: string[], at: number) =>
    !clauses[at]?.quoted && !clauses[at]?.unwanted && words.includes(clauses[at]?.text);
  const reach = (from: number, step: number) => {
    let at = from + step;
    while (isOneOf(negation.between, at) && Math.abs(at - from) <= LONGEST_GAP) at += step;
    const clause = clauses[at];
    // "No 10" negates nothing.
    const isWord = clause && !/^\d/.test(clause.text) && !isNegator(clause.text);
    return isWord && !clause.unwanted && !clause.negation ? at : -1;
  };
  for (let at = 0; at < clauses.length; at++) {
    const negator = clauses[at];
    if (negator.quoted || negator.unwanted || !isNegator(negator.text)) continue;
    const [after, before] = [reach(at, 1), isOneOf(negation.trailing, at) ? reach(at, -1) : -1];
    const next = after < 0 && isOneOf(negation.between, at + 1) ? at + 1 : after;
    const target = before >= 0 && (after < 0 || small.has(clauses[after].text)) ? before : next;
    if (target < 0) {
      // The last word may be only the beginning of another.
      if (at < clauses.length - 1) clauses[at] = { ...negator, quoted: true };
      continue;
    }
    const word = clauses[target];
    const isNoun = isOneOf(negation.ofNouns, at) || (target > at && isOneOf(negation.ofNouns, target - 1));
    // Of a phrase or a name such as "wi-fi", the first word is the negated one.
    const text = word.text.match(RUN)?.[0] ?? word.text;
    const negated = { ...word, text, negation: isNoun ? NEGATED_NOUN : NEGATED };
    const first = Math.min(at, target);
    clauses.splice(first, Math.abs(target - at) + 1, negated, ...(text === word.text ? [] : [word]));
    at = first;
  }
  return clauses;
}

const [I_ROW, A_ROW] = ["いきぎしちにびみり", "わかがさたなばまら"];

/** The index has each Japanese negative in its plain form. These are the ways to read 繋がりません as one. */
export function plainNegatives(text: string): string[] {
  const [, stem, polite] = text.match(/^(.+)(?:(ません(?:でした)?)|なかった|なくて|ないです)$/) ?? [];
  if (!stem) return [];
  const shifted = stem.replace(/.$/, (kana) => A_ROW[I_ROW.indexOf(kana)] ?? kana);
  return (polite ? [stem, shifted, stem.replace(/あり$/, "")] : [stem]).map((each) => `${each}ない`);
}

export const isJapaneseNegative = (text: string) => text.endsWith("ない");
