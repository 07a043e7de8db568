/** Many short texts as one string. That is much faster to make and to scan than so many strings. */

import { once } from "../memo";
import { NOT_PLAIN, plain } from "./query";

function hashOf(text: string, start: number, end: number): number {
  let hash = 0;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x9e3779b1);
  return hash >>> 8;
}

export class Lines {
  readonly length: number;

  /** A line begins at `starts[line]`, and a NUL follows it. No pattern reaches across that. */
  constructor(
    readonly all: string,
    readonly starts: Int32Array,
  ) {
    this.length = starts.length - 1;
  }

  static of(texts: string[]): Lines {
    const starts = new Int32Array(texts.length + 1);
    for (let line = 0; line < texts.length; line++) starts[line + 1] = starts[line] + texts[line].length + 1;
    return new Lines(texts.join("\0"), starts);
  }

  at(line: number): string {
    return this.all.slice(this.starts[line], this.starts[line + 1] - 1);
  }

  /** The numbers of the lines in which a global pattern is found. */
  matching(pattern: RegExp): number[] {
    const [{ all, starts, length }, found] = [this, [] as number[]];
    pattern.lastIndex = 0;
    for (let line = 0; line < length && pattern.test(all); pattern.lastIndex = starts[++line]) {
      while (starts[line + 1] < pattern.lastIndex) line++;
      found.push(line);
    }
    pattern.lastIndex = 0;
    return found;
  }

  /** The numbers of the lines that are this text, the last first. */
  equalTo(text: string): number[] {
    const [{ latest, earlier }, found] = [this.buckets(), [] as number[]];
    for (let line = latest[hashOf(text, 0, text.length) % latest.length]; line >= 0; line = earlier[line]) {
      if (this.at(line) === text) found.push(line);
    }
    return found;
  }

  /** A hash table with chains. A `Map` would need a string for each line. */
  private buckets = once(() => {
    const { all, starts, length } = this;
    const [latest, earlier] = [new Int32Array(length + 1).fill(-1), new Int32Array(length)];
    for (let line = 0; line < length; line++) {
      const bucket = hashOf(all, starts[line], starts[line + 1] - 1) % latest.length;
      earlier[line] = latest[bucket];
      latest[bucket] = line;
    }
    return { latest, earlier };
  });
}

/** The texts in their plain form, which most words of an index already have. */
export function plainLines(texts: string[]): Lines {
  const [lines, changed] = [Lines.of(texts), texts.slice()];
  const numbers = lines.matching(NOT_PLAIN);
  for (const line of numbers) changed[line] = plain(texts[line]);
  return numbers.length ? Lines.of(changed) : lines;
}
