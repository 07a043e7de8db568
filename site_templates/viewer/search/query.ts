/** Reads a query into clauses, and gives the plain form in which it is compared with the documents. */

/** Letters that dropping accents does not simplify, and those that Arabic and Persian writers interchange. */
const OTHER_LETTERS: Record<string, string> = Object.fromEntries(
  "ßss łl øo đd ðd ħh ıi ŧt æae œoe þth ςσ ىي یي ةه کك ٱا ’' ‘' ʼ' ‐- −-"
    .split(" ")
    .map((pair) => [pair[0], pair.slice(1)]),
);
const OTHER_LETTER = new RegExp(`[${Object.keys(OTHER_LETTERS).join("")}]`, "g");
/** Accents, Hebrew and Arabic vowel marks, and invisible characters. Voicing marks change a word, and stay. */
const MARKS = /[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u064b-\u065f\u0670]|[\u00ad\u0640\u200b\u2060]/g;
const THOUSANDS = /(?<=\d),(?=\d{3})/g;

/** Normalizing is slow, and it changes none of these: ASCII, Cyrillic without accents, kana, kanji and hangul. */
const SETTLED = "\\0-@[-~а-ик-я、。「」々ぁ-ゖァ-ー一-鿿가-힣";
const UNSETTLED = new RegExp(`[^A-Z${SETTLED}]`);

/** Is found in every text that `plain` changes. */
export const NOT_PLAIN = new RegExp(`[^${SETTLED}]|\\d,\\d`, "g");

/** Removes differences of case, width, accent and apostrophe. */
export function plain(text: string): string {
  const bare = UNSETTLED.test(text)
    ? text
        .normalize("NFKD")
        .replace(MARKS, "")
        .normalize("NFC")
        .toLowerCase()
        .replace(OTHER_LETTER, (letter) => OTHER_LETTERS[letter])
    : text.toLowerCase();
  return bare.replace(THOUSANDS, "");
}

/** Where a new part of a camelCase identifier begins. Only marks and ranks need it. */
export const CAMEL_CASE_JOINT = /(?<=[a-z]{2})(?=[A-Z]\w)|(?<=[A-Z])(?=[A-Z][a-z]{2})/g;

/** The plain text, followed by a copy in which its identifiers are taken apart. */
export function plainWithParts(text: string): string {
  const parted = text.replace(CAMEL_CASE_JOINT, "_");
  return plain(parted === text ? text : `${text}\0${parted}`);
}

export function withoutSymbols(text: string): string {
  return text.replace(/[^\p{L}\p{N}+#]/gu, "");
}

const KANA_DISTANCE = "ア".charCodeAt(0) - "あ".charCodeAt(0);

/** In hiragana and in katakana. */
export function inEitherKana(text: string): string[] {
  const shifted = (by: number) => (kana: string) => String.fromCharCode(kana.charCodeAt(0) + by);
  return [
    text.replace(/[ァ-ヶ]/g, shifted(-KANA_DISTANCE)),
    text.replace(/[ぁ-ゖ]/g, shifted(KANA_DISTANCE)),
  ];
}

export interface Clause {
  /** The plain words, without the punctuation around each. */
  text: string;
  quoted: boolean;
  unwanted: boolean;
  /** If a negator acts on the word, the sign behind which the index lists such uses. */
  negation?: string;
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
