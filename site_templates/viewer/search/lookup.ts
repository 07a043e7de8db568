/** Looks typed text up in the index, in all its forms, and grades how well each document has it. */

import { titles } from "../data/core";
import { IMPLIED, type Index, USES, WRITTEN } from "../data/words";
import { irregularForms, regularForms } from "./forms";
import { isJapaneseNegative, LONGEST_GAP, NEGATED, negationOf } from "./negation";
import { anyOf, isUnspaced, type MatchOptions, negatedSource, sourceFor } from "./patterns";

/** How a document has the typed text. Any hit of a higher grade is ranked before all those of a lower one. */
export const Grade = {
  /** The letters only begin a word, or run from one word into the next. */
  letters: 1,
  /** It is in a facet's value or a region's name, or ends a compound. */
  related: 2,
  irregularForm: 3,
  word: 4,
};

/** What a use of another form counts for, beside one of the word as typed. */
const OTHER_FORM = 0.5;

export interface Lookup {
  /** Finds all that counts as a hit. */
  pattern: RegExp;
  /** The grade of a plain text in which `pattern` is found. */
  gradeOf(text: string): number;
  /** For each document, its best grade, or 0. */
  grades: Uint8Array;
  /** For each document, roughly how many uses of that grade it has. */
  uses: Float32Array;
  /** For each document, an entry of that grade. */
  entries: Int32Array;
}

export function lookUp(index: Index, text: string, options: MatchOptions, negation = ""): Lookup {
  // A single letter begins too many words, so it must match a whole word.
  const whole = options.whole || (text.length === 1 && index.has(text));
  const regular = options.exact ? [text] : regularForms(index, text);
  const irregular = options.exact ? [] : irregularForms(index, regular);
  const asWords = (forms: string[], compounds = false) =>
    forms.map((form) => sourceFor(form, { ...options, compounds, whole: true }));
  const sources = [...asWords(regular, options.compounds), ...asWords(irregular)];
  const bare = anyOf([sourceFor(text, { ...options, whole }), ...sources.slice(1)]);
  const graded = [
    [Grade.word, anyOf(asWords(regular))],
    [Grade.irregularForm, anyOf(asWords(irregular))],
    [Grade.related, anyOf(sources)],
  ] as const;
  // Text without spaces does not show where its words end. Only the index knows that.
  const unspaced = isUnspaced(text);
  const gradeOf = (line: string, inside = Grade.letters) => {
    if (unspaced) return regular.includes(line) ? Grade.word : inside;
    return graded.find(([, form]) => line.search(form) >= 0)?.[0] ?? Grade.letters;
  };

  const size = titles.length;
  const [grades, uses, entries] = [new Uint8Array(size), new Float32Array(size), new Int32Array(size)];
  const least = options.exact ? WRITTEN : IMPLIED;
  const add = (entry: number, word: string, inside: number) => {
    const grade = gradeOf(word, inside);
    const weight = word === text ? 1 : OTHER_FORM;
    const documents = index.documentsWith(entry);
    const emphasis = index.emphasisOf(entry);
    for (let i = 0; i < documents.length; i++) {
      const doc = documents[i];
      const strength = emphasis ? IMPLIED + emphasis[i] : WRITTEN;
      if (strength < least || grade < grades[doc]) continue;
      if (grade > grades[doc]) uses[doc] = 0;
      const more = weight * USES[strength];
      if (more > uses[doc]) entries[doc] = entry;
      grades[doc] = grade;
      uses[doc] += more;
    }
  };
  const isNegative = !options.exact && regular.some(isJapaneseNegative);
  for (const entry of index.words.matching(bare)) {
    const word = index.words.at(entry);
    const sign = negationOf(word);
    if (sign === negation || (isNegative && sign === NEGATED))
      add(entry, word.slice(sign.length), Grade.related);
  }
  if (!negation && (unspaced || /[ _-]/.test(text))) {
    for (const pair of index.pairs().matching(bare))
      add(index.words.length + pair, index.pairs().at(pair), Grade.letters);
  }
  const pattern = negation
    ? anyOf([negatedSource(bare.source, index.negation, LONGEST_GAP, unspaced)])
    : bare;
  return { pattern, gradeOf, grades, uses, entries };
}
