/** What a reader has typed. */

import { plain } from "./plain";

export interface Clause {
  /** Plain, and without the punctuation around each word. */
  text: string;
  quoted: boolean;
  unwanted: boolean;
  /** Where its words lie in the query. */
  span: [start: number, end: number];
}

/** A quote that is still open runs to the end. */
const CLAUSE = /([-−－]?)(?:(["＂“”„«»「『])([^"＂“”«»」』]*)["＂“”«»」』]?|([^\s"＂“”„«»「『]+))/gu;
/** The symbols of .NET, #tag, £5m, C++ and 5% stay. */
const WORD =
  /(?:(?<!\.)\.(?=net\b)|[#\p{Sc}])?[\p{L}\p{N}\p{So}](?:\S*[\p{L}\p{N}\p{M}\p{So}])?[+#%\p{Sc}]*/gu;

export function clausesOf(query: string): Clause[] {
  return Array.from(
    query.matchAll(CLAUSE),
    ({ 0: all, 1: minus, 2: quote = "", 3: phrase, 4: word, index }): Clause => {
      const [typed, start] = [phrase ?? word ?? all, index + minus.length + quote.length];
      const text = (plain(typed).match(WORD) ?? []).join(" ");
      return { text, quoted: Boolean(quote), unwanted: Boolean(minus), span: [start, start + typed.length] };
    },
  ).filter(({ text }) => text);
}
