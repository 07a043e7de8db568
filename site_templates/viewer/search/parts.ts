/** Finds text that is no entry of the index by its parts, and tells where those prove that a document has it. */

import { titles } from "../data/core";
import type { Index } from "../data/words";
import { memo } from "../memo";
import { Grade, type Lookup, lookUp } from "./lookup";
import { isJapaneseNegative, NEGATED, plainNegatives } from "./negation";
import { isUnspaced, type MatchOptions, RUN } from "./patterns";

const LONGEST_WORD = 16;
const LONGEST_PAIR = 4;
/** Japanese particles and endings, which a search does not insist on. */
const PARTICLES = /^(?:[のはがをにへとでもやなたてだし]|から|まで|より|です|ま[すし]|[すいあ]る)+$/;
/** A lone kana is left over from a word that no document has, and so is a negative ending. */
const LEFT_OVER = /^(?:\p{sc=Hiragana}|ない|なく|なかっ|ませ)$/u;
const OKURIGANA = /^\p{sc=Han}\p{sc=Hiragana}/u;
const JOINT = /^[\p{sc=Han}\p{sc=Katakana}ー\d][\p{sc=Han}\p{sc=Katakana}ー]$/u;
const KATAKANA = /^[ァ-ヺー]+$/;
const SHORTEST_LOANWORD = 3;

/** Cuts text without spaces into the longest entries that the index has. */
function knownPieces({ has }: Index, run: string, exact: boolean): string[] {
  const isKnown = (piece: string) =>
    has(piece) || (!exact && isJapaneseNegative(piece) && has(NEGATED + piece));
  const pieces = [];
  for (let at = 0; at < run.length; at += pieces[pieces.length - 1].length) {
    let length = Math.min(LONGEST_WORD, run.length - at);
    while (length > 1 && !isKnown(run.slice(at, at + length))) length--;
    pieces.push(run.slice(at, at + length));
  }
  return pieces;
}

/** Of the ways to read a Japanese negative, this takes the one that the index knows best. */
function piecesOf(index: Index, text: string, exact: boolean): string[] {
  const ways = [text, ...(exact ? [] : plainNegatives(text))].map((way) =>
    (way.match(RUN) ?? []).flatMap((run) => (isUnspaced(run) ? knownPieces(index, run, exact) : [run])),
  );
  return ways.find((way) => !way.some((piece) => LEFT_OVER.test(piece) && !PARTICLES.test(piece))) ?? ways[0];
}

interface Joint {
  /** The letters at which the pieces of a compound meet. */
  letters: string;
  /** False if a piece is so short that it is rather a part of some other word: 台 and 風 are no 台風. */
  joinsWords: boolean;
  /** Whether a piece singles out one document, in which case the index does not list the joint. */
  isEvident: boolean;
}

function jointsOf(index: Index, text: string, pieces: string[]): Joint[] {
  const isLone = (piece: string) => {
    const entry = index.entryOf(piece) ?? Number.NaN;
    return entry < index.words.length && index.documentsWith(entry).length === 1;
  };
  return pieces.slice(1).flatMap((second, i) => {
    const [first, letters] = [pieces[i], pieces[i].slice(-1) + second[0]];
    if (!JOINT.test(letters) || !text.includes(letters) || index.isNegator(first)) return [];
    const isLoanword = KATAKANA.test(letters);
    const joinsWords = Math.min(first.length, second.length) >= (isLoanword ? SHORTEST_LOANWORD : 2);
    // Any two katakana meet in many words, so their neighbours must be there too.
    const [before, after] = [pieces.slice(0, i + 1).join(""), pieces.slice(i + 1).join("")];
    const wider = `${before.match(/[ァ-ヺー]{1,2}$/)}${after.match(/^[ァ-ヺー]{1,2}/)}`;
    return {
      letters: isLoanword ? wider : letters,
      joinsWords,
      isEvident: joinsWords && (isLone(first) || isLone(second)),
    };
  });
}

type Stretch = [start: number, end: number];

/** The stretches of a phrase whose order the index knows, by where they start. */
function knownStretches({ has }: Index, words: string[]): Stretch[] {
  return words.flatMap((_, start) =>
    Array.from({ length: LONGEST_PAIR - 1 }, (_, more): Stretch => [start, start + 2 + more]).filter(
      ([, end]) => end <= words.length && has(words.slice(start, end).join(" ")),
    ),
  );
}

/** Two stretches that overlap in a word are surely in one place if the document uses that word only once. */
function coversAll(stretches: Stretch[], length: number, isUsedOnce: (word: number) => boolean): boolean {
  let reach = 0;
  for (const [start, end] of stretches) {
    let isJoined = start === 0;
    for (let word = start; word < Math.min(reach, end); word++) isJoined ||= isUsedOnce(word);
    if (isJoined) reach = Math.max(reach, end);
  }
  return reach === length;
}

/** Parts are remembered, since a keystroke changes only the last. */
const finderFor = memo(
  (index: Index) =>
    memo((key: string) => lookUp(index, ...(JSON.parse(key) as [string, MatchOptions, string])), 32),
  1,
);

export interface Parts {
  parts: Lookup[];
  /** The documents that have all the parts. */
  documents: number[];
  /** Whether the index shows that one of them has what was typed. */
  isProven(doc: number): boolean;
}

export function byParts(index: Index, text: string, options: MatchOptions): Parts {
  const pieces = piecesOf(index, text, options.exact);
  if (pieces.length < 2) return { parts: [], documents: [], isProven: () => false };
  const find = (part: string, negation = "") => {
    const whole = options.whole || !text.endsWith(part);
    return finderFor(index)(JSON.stringify([part, { ...options, whole }, negation]));
  };
  const isPhrase = options.exact || (!isUnspaced(text) && /^[^,;/]*[_-][^,;/]*$/.test(text));
  const joints = jointsOf(index, text, pieces).map((joint) => ({ ...joint, found: find(joint.letters) }));
  const listsJoints = index.japanese && index.paired;

  const words = pieces.map((piece, i) => {
    // A thinned index has dropped the small words first.
    const isSmall = index.small.has(piece) && (!isPhrase || index.mostWords);
    const isNegator = (at: number) =>
      !isPhrase && at < pieces.length - 1 && index.isNegator(pieces[at] ?? "");
    if (isSmall || isNegator(i) || (!isPhrase && PARTICLES.test(piece))) return undefined;
    const isInJoint = listsJoints && joints.some(({ letters }) => letters.includes(piece));
    const least = piece.length === 1 && isUnspaced(piece) && !isInJoint ? Grade.word : Grade.letters;
    return { ...find(piece, isNegator(i - 1) ? NEGATED : ""), least };
  });
  const stretches = knownStretches(index, pieces);
  const parts = words.filter((word) => word !== undefined);
  const needed = [
    ...(isPhrase ? stretches : []).map((stretch) => find(pieces.slice(...stretch).join(" "))),
    ...joints.filter(({ joinsWords }) => listsJoints && !joinsWords).map(({ found }) => found),
  ];
  const has = (doc: number) =>
    parts.every(({ grades, least }) => grades[doc] >= least) && needed.every(({ grades }) => grades[doc]);

  const isEnding = (i: number) => pieces[i - 1]?.length === 1 && OKURIGANA.test(pieces[i - 1] + pieces[i]);
  const hasLeftOver = pieces.some((piece, i) => words[i] && (LEFT_OVER.test(piece) || isEnding(i)));
  const isProven = (doc: number) => {
    if (isPhrase && joints.length < pieces.length - 1) {
      const isSpelt = !options.exact || text.includes(" ");
      return isSpelt && coversAll(stretches, pieces.length, (word) => words[word]?.uses[doc] === 1);
    }
    const holds = ({ found, isEvident, joinsWords }: (typeof joints)[number]) =>
      found.grades[doc] || isEvident || (joinsWords && !listsJoints && !isPhrase);
    return !hasLeftOver && joints.every(holds);
  };
  return { parts, documents: parts.length ? [...titles.keys()].filter(has) : [], isProven };
}
