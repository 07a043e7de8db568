/** Many short texts as one string, since one pass over that is many times as fast as a pass over each. */

import { offsets } from "../data/packet";
import { plain } from "./plain";

const CHARACTERS_A_BATCH = 40_000;

export interface Lines {
  /** Plain. */
  texts: string[];
  /** The numbers of the texts in which a global pattern is found. */
  matching(pattern: RegExp): number[];
}

/** Lets the browser breathe between batches, so that much text never blocks typing. */
export async function mapGently<Value>(texts: string[], convert: (text: string) => Value): Promise<Value[]> {
  const results: Value[] = [];
  let characters = 0;
  for (const text of texts) {
    results.push(convert(text));
    characters += text.length;
    if (characters > CHARACTERS_A_BATCH) {
      characters = 0;
      await new Promise((resume) => setTimeout(resume));
    }
  }
  return results;
}

export async function linesOf(originals: string[], convert = plain): Promise<Lines> {
  const texts = await mapGently(originals, convert);
  const starts = offsets(new Int32Array(texts.length).map((_, line) => texts[line].length + 1));
  const all = texts.join("\0");
  const matching = (pattern: RegExp) => {
    const found = [];
    pattern.lastIndex = 0;
    for (let line = 0; line < texts.length && pattern.test(all); pattern.lastIndex = starts[++line]) {
      while (starts[line + 1] < pattern.lastIndex) line++;
      found.push(line);
    }
    return found;
  };
  return { texts, matching };
}
