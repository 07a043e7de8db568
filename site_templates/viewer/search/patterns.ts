/** Where typed text counts as found. One pattern serves the index, titles, facets, texts and the marks in them. */

const UNSPACED =
  "\\u0e00-\\u0eff\\u1000-\\u109f\\u1780-\\u17ff\\u3005-\\u3007\\u3041-\\u30fa\\u30fc\\u3400-\\u9fff\\ud840-\\ud87f\\udc00-\\udfff";
/** Of scripts with spaces, in plain text. Ranges compile many times as fast as Unicode's properties. */
const SPACED =
  "a-z0-9\\u00df-\\u00f6\\u00f8-\\u05f2\\u0620-\\u0669\\u066e-\\u06d3\\u06d5-\\u0963\\u0966-\\u0dff\\u10a0-\\u177f\\u1800-\\u1fff\\uac00-\\ud7af";
const LETTER = `[${SPACED}]`;
const GAP = `[^${SPACED}${UNSPACED}\\0]`;
/** Arabic and Hebrew write "and", "the" and some prepositions as part of the next word. */
const PROCLITICS = "[وف]?(?:[بك]?ال|لل|[بكل])?|ו?[בהכלמש]?";
const [SHORTEST_COMPOUND_PART, SHORTEST_COMPOUND_HEAD, SHORTEST_JOINED] = [4, 3, 4];

const unspaced = new RegExp(`[${UNSPACED}]`);
export const isUnspaced = (text: string) => unspaced.test(text);
/** Letters of one kind, with what binds them in a name or a number: "c++", "£5m", "don't". */
export const RUN = new RegExp(`[${UNSPACED}]+|[$£€¥₹₩]?${LETTER}+(?:['.&_]${LETTER}+)*[+#%]*`, "g");

export interface Manner {
  /** The word must end where the typed text does. */
  whole: boolean;
  /** Nothing but the same letters and symbols will do. */
  exact: boolean;
  compounds: boolean;
}

export function mayBeInCompound(word: string, { compounds }: Pick<Manner, "compounds">): boolean {
  return compounds && word.length >= SHORTEST_COMPOUND_PART;
}

const escaped = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** It follows the first letter, which the search can then skip to. */
function beginning(text: string, { exact, compounds }: Manner): string {
  if (/^\d/.test(text)) return `(?<!(?:${LETTER}|\\d[.,]).)`;
  if (isUnspaced(text[0]) || !/^\p{L}/u.test(text)) return "";
  if (!exact && /^[\u05d0-\u06ff]{3}/.test(text)) return `(?<=(?<!${LETTER})(?:${PROCLITICS}).)`;
  const inside = !exact && mayBeInCompound(text, { compounds });
  return inside ? `(?:(?<!${LETTER}.)|(?<=${LETTER}{${SHORTEST_COMPOUND_HEAD}}.))` : `(?<!${LETTER}.)`;
}

function ending(text: string, { whole }: Manner): string {
  const number = /\d$/.test(text) ? "(?![.,]?\\d)" : "";
  const endsInLetter = !isUnspaced(text.slice(-1)) && /[\p{L}\p{N}\p{M}]$/u.test(text);
  return whole && endsInLetter ? `${number}(?!${LETTER}|[+#](?!${LETTER}))` : number;
}

/** "k-means", "k_means" and "kmeans" are one name. */
function letters(text: string, { exact }: Manner): string[] {
  const joinable = !exact && text.length >= SHORTEST_JOINED && /^[a-z][a-z\d_-]*$/.test(text);
  return text.split("").map((letter, i) => {
    if (letter === " ") return `${GAP}${isUnspaced(text[i - 1] + text[i + 1]) ? "*" : "+"}`;
    if (!joinable || !i) return escaped(letter);
    return /[-_]/.test(letter) ? "[-_ ]?" : `${/[-_]/.test(text[i - 1]) ? "" : "[-_]?"}${letter}`;
  });
}

/** The source of a pattern for plain text, in which one space parts the words of a phrase. */
export function sourceFor(text: string, manner: Manner): string {
  const [first, ...rest] = letters(text, manner);
  return first + beginning(text, manner) + rest.join("") + ending(text, manner);
}

export function anyOf(sources: string[]): RegExp {
  return new RegExp(sources.join("|") || "(?!)", "g");
}

export const REST_OF_WORD = new RegExp(`${LETTER}*`, "y");
