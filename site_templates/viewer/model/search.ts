/** Search as you type: every word must match, by its beginning, and no `-word` may. */

import { facets, titles } from "../data/library";
import { type Index, NOT_A_LETTER, plain, searchIndex } from "../data/words";
import { memo } from "../memo";
import { eachValue } from "./grouping";

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
const PARTICLES = /^[\p{sc=Hiragana}]{1,2}$/u;
const LONGEST_WORD = 16;
const MOST_RELEVANT = 31;

/** By document number: 0 for no match, and more for a better one. */
type Pages = Uint8Array;

/** Text without spaces has no beginnings to go by, so there any part of a word matches. */
function inTitles(index: Index, token: string, whole: boolean): Pages {
  const phrase = token.replace(NOT_A_LETTER, " ").trim();
  if (!phrase) return new Uint8Array(titles.length);
  return index.titled(UNSPACED.test(token) ? phrase : ` ${phrase}${whole ? " " : ""}`);
}

function holding(index: Index, token: string, whole: boolean): Pages {
  const pages = inTitles(index, token, whole).slice();
  const anywhere = UNSPACED.test(token);
  index.words.forEach((word, i) => {
    if (whole ? word === token : anywhere ? word.includes(token) : word.startsWith(token)) {
      index.mark(i, pages);
    }
  });
  return pages;
}

/** Cuts text without spaces into the longest words that the index knows. */
function segments(index: Index, run: string): string[] {
  const parts: string[] = [];
  let unknown = "";
  for (let at = 0; at < run.length; ) {
    let length = Math.min(LONGEST_WORD, run.length - at);
    while (length > 1 && !index.known.has(run.slice(at, at + length))) length--;
    const piece = run.slice(at, at + length);
    if (length > 1 || PARTICLES.test(unknown.slice(-1)) !== PARTICLES.test(piece)) {
      parts.push(unknown);
      unknown = "";
    }
    if (length > 1) parts.push(piece);
    else unknown += piece;
    at += length;
  }
  return [...parts, unknown].filter((part) => part && (index.known.has(part) || !PARTICLES.test(part)));
}

/** The token as one word, or else all its parts: `e-mail`, `東京の天気`. */
function matching(index: Index, token: string, whole: boolean): Pages {
  const pages = holding(index, token, whole);
  const runs = token.split(NOT_A_LETTER).filter(Boolean);
  const parts = runs.flatMap((run) => (UNSPACED.test(run) ? segments(index, run) : [run]));
  if (!parts.length || parts[0] === token || index.known.has(token)) return pages;
  const each = parts.map((part) => holding(index, part, whole));
  return pages.map((flag, page) => flag || Number(each.every((flags) => flags[page])));
}

async function matchingToken(token: string): Promise<Pages> {
  const unwanted = token.startsWith("-");
  // Leaving out every word that merely begins alike would hide pages for no reason a reader can see.
  const whole = unwanted && !UNSPACED.test(token);
  const word = unwanted ? token.slice(1) : token;
  return markFoundBy(word, matching(await searchIndex(), word, whole));
}

/** A keystroke changes only the last token. Answers hold for as long as no document is added. */
const matcherFor = memo((_documents: number) => memo(matchingToken), 1);

export function tokensOf(query: string): string[] {
  const tokens = plain(query).replaceAll("−", "-").split(/\s+/);
  return tokens.filter((token) => token.replace(NOT_A_LETTER, "") || /\p{So}/u.test(token));
}

/** A page also counts as holding the words of the queries that found it. */
function markFoundBy(token: string, pages: Pages): Pages {
  const facet = facets.find(({ kind }) => kind === "query");
  const named = facet?.values.map((query) => tokensOf(query).includes(token));
  if (facet && named?.includes(true)) {
    eachValue(facet, (page, id) => {
      if (named[id]) pages[page] = 1;
    });
  }
  return pages;
}

export async function search(query: string): Promise<Pages | undefined> {
  const typed = tokensOf(query);
  if (!typed.length) return undefined;
  // The index lacks stop words, so beside other words they must not be required: "bank of england".
  const { stopWords } = await searchIndex();
  const telling = typed.filter((token) => !stopWords.has(token));
  const tokens = telling.some((token) => !token.startsWith("-")) ? telling : typed;
  const hits = new Uint8Array(titles.length).fill(1);
  for (const token of tokens) {
    const pages = await matcherFor(titles.length)(token);
    const unwanted = token.startsWith("-");
    for (let page = 0; page < hits.length; page++) {
      const passes = hits[page] && pages[page] > 0 !== unwanted;
      hits[page] = passes ? Math.min(hits[page] + pages[page], MOST_RELEVANT) : 0;
    }
  }
  return hits;
}

/** First the pages whose titles hold the most of the query's words, then those that use them most. */
export function ranked(index: Index, pages: number[], hits: Pages, query: string): number[] {
  const tokens = tokensOf(query).filter((token) => !token.startsWith("-"));
  const titled = tokens.map((token) => inTitles(index, token, false));
  const ranks: number[][] = Array.from({ length: (tokens.length + 1) * MOST_RELEVANT }, () => []);
  for (let i = 0; i < pages.length; i++) {
    let missing = tokens.length;
    for (let j = 0; j < titled.length; j++) missing -= titled[j][pages[i]];
    ranks[(missing + 1) * MOST_RELEVANT - hits[pages[i]]].push(pages[i]);
  }
  return ([] as number[]).concat(...ranks);
}
