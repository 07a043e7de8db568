/** Where typed text counts as found. One pattern serves the index, titles, facets, texts and the marks in them. */

import { CAMEL_CASE_JOINT, plain } from "./query";

const UNSPACED =
  "\\u0e00-\\u0eff\\u1000-\\u109f\\u1780-\\u17ff\\u3005-\\u3007\\u3041-\\u30fa\\u30fc\\u3400-\\u9fff\\ud840-\\ud87f\\udc00-\\udfff";
/** The letters of scripts that use spaces. Ranges compile many times as fast as Unicode's properties. */
const SPACED =
  "a-z0-9\\u00df-\\u00f6\\u00f8-\\u05f2\\u0620-\\u0669\\u066e-\\u06d3\\u06d5-\\u0963\\u0966-\\u0dff\\u10a0-\\u177f\\u1800-\\u1fff\\uac00-\\ud7af";
const LETTER = `[${SPACED}]`;
const GAP = `[^${SPACED}${UNSPACED}\\0]`;
/** Arabic and Hebrew write "and", "the" and some prepositions as part of the next word. */
const PROCLITICS = "[وف]?(?:[بك]?ال|لل|[بكل])?|ו?[בהכלמש]?";
const [SHORTEST_COMPOUND_PART, SHORTEST_COMPOUND_HEAD, SHORTEST_JOINED] = [4, 3, 4];

export const UNSPACED_LETTER = new RegExp(`[${UNSPACED}]`, "g");
export const isUnspaced = (text: string) => text.search(UNSPACED_LETTER) >= 0;
/** A run of letters of one kind, with the signs that belong to a name or number: "c++", "£5m", "don't". */
export const RUN = new RegExp(`[${UNSPACED}]+|[$£€¥₹₩]?${LETTER}+(?:['.&_]${LETTER}+)*[+#%]*`, "g");

export interface MatchOptions {
  /** The word must end where the typed text does. */
  whole: boolean;
  /** Nothing but the same letters and symbols will do. */
  exact: boolean;
  compounds: boolean;
}

export function mayBeInCompound(word: string, { compounds }: Pick<MatchOptions, "compounds">): boolean {
  return compounds && word.length >= SHORTEST_COMPOUND_PART;
}

export const escaped = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** Checks that a word begins here. The check follows the first letter, so the engine can skip to that. */
function beginning(text: string, { exact, compounds }: MatchOptions): string {
  if (/^\d/.test(text)) return `(?<!(?:${LETTER}|\\d[.,]).)`;
  if (isUnspaced(text[0]) || !/^\p{L}/u.test(text)) return "";
  if (!exact && /^[\u05d0-\u06ff]{3}/.test(text)) return `(?<=(?<!${LETTER})(?:${PROCLITICS}).)`;
  const inside = !exact && mayBeInCompound(text, { compounds });
  return inside ? `(?:(?<!${LETTER}.)|(?<=${LETTER}{${SHORTEST_COMPOUND_HEAD}}.))` : `(?<!${LETTER}.)`;
}

function ending(text: string, { whole }: MatchOptions): string {
  const number = /\d$/.test(text) ? "(?![.,]?\\d)" : "";
  const endsInLetter = !isUnspaced(text.slice(-1)) && /[\p{L}\p{N}\p{M}]$/u.test(text);
  return whole && endsInLetter ? `${number}(?!${LETTER}|[+#](?!${LETTER}))` : number;
}

/** "k-means", "k_means" and "kmeans" are one name. */
function letters(text: string, { exact }: MatchOptions): string[] {
  const joinable = !exact && text.length >= SHORTEST_JOINED && /^[a-z][a-z\d_-]*$/.test(text);
  return text.split("").map((letter, i) => {
    if (letter === " ") return `${GAP}${isUnspaced(text[i - 1] + text[i + 1]) ? "*" : "+"}`;
    if (!joinable || !i) return escaped(letter);
    return /[-_]/.test(letter) ? "[-_ ]?" : `${/[-_]/.test(text[i - 1]) ? "" : "[-_]?"}${letter}`;
  });
}

/** The source of a pattern for plain text. In `text`, one space separates the words of a phrase. */
export function sourceFor(text: string, options: MatchOptions): string {
  const [first, ...rest] = letters(text, options);
  return first + beginning(text, options) + rest.join("") + ending(text, options);
}

/** The words with which the map's languages negate. A negator is the source of a regular expression. */
export type Negation = Record<"negators" | "between" | "trailing" | "ofNouns", string[]>;

/** The source of a pattern for a word together with its negator, and at most `most` words between them. */
export function negatedSource(word: string, negation: Negation, most: number, unspaced: boolean): string {
  const gap = `[ '-]${unspaced ? "*" : "+"}`;
  const oneOf = (words: string[]) => `(?:${words.join("|") || "(?!)"})`;
  const between = `${gap}(?:${oneOf(negation.between)}${gap}){0,${most}}`;
  const trailing = `(?:${word})${LETTER}*${between}${oneOf(negation.trailing)}(?!${LETTER})`;
  const leading = `(?<!${LETTER})${oneOf(negation.negators)}${between}(?:${word})`;
  return negation.trailing.length ? `${leading}|${trailing}` : leading;
}

export function anyOf(sources: string[]): RegExp {
  return new RegExp(sources.join("|") || "(?!)", "g");
}

/** Finds the lines that consist of these letters, with or without symbols between and around them. */
export function spacedOut(letters: string): RegExp {
  const symbols = `[^a-z0-9\\0${letters.replace(/[a-z\d]/g, "")}]*`;
  return anyOf([`(?<![^\\0])${symbols}${[...letters].map(escaped).join(symbols)}${symbols}(?![^\\0])`]);
}

const REST_OF_WORD = new RegExp(`${LETTER}*`, "y");

export type Span = [start: number, end: number];

/** A letter with its marks, a number with its commas, or else one character. */
const UNIT = /\d(?:,(?=\d{3}))?|[\s\S][\p{M}\uff9e\uff9f]*/gu;

/** Finds the patterns in text as it is written. `breaks` are further places where a word begins. */
function matches(text: string, patterns: RegExp[], breaks: Set<number>): Span[] {
  let flat = "";
  const origins: number[] = [];
  for (const { 0: unit, index } of text.matchAll(UNIT)) {
    flat += (breaks.has(index) ? "_" : "") + (/^\d/.test(unit) ? unit[0] : plain(unit));
    while (origins.length < flat.length) origins.push(index);
  }
  origins.push(text.length);
  return patterns.flatMap((pattern) =>
    Array.from(flat.matchAll(new RegExp(pattern)), ({ 0: match, index }): Span => {
      REST_OF_WORD.lastIndex = index + match.length - 1;
      REST_OF_WORD.test(flat);
      return [origins[index], origins[Math.max(REST_OF_WORD.lastIndex, index + match.length)]];
    }),
  );
}

/** The spans to mark, in order and without overlaps. A mark runs to the end of its word. */
export function spansIn(text: string, patterns: RegExp[]): Span[] {
  const joints = new Set(Array.from(text.matchAll(CAMEL_CASE_JOINT), ({ index }) => index));
  const found = [
    ...matches(text, patterns, new Set()),
    ...(joints.size ? matches(text, patterns, joints) : []),
  ];
  const spans: Span[] = [];
  for (const [start, end] of found.sort(([a], [b]) => a - b)) {
    const last = spans.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else spans.push([start, end]);
  }
  return spans;
}
