/** The form in which what is typed and what is written are compared. */

/** Letters that no accent makes, and those that Arabic and Persian writers exchange. */
const OTHER_LETTERS: Record<string, string> = Object.fromEntries(
  "ßss łl øo đd ðd ħh ıi ŧt æae œoe þth ςσ ىي یي ةه کك ٱا ’' ‘' ʼ' ‐- −-"
    .split(" ")
    .map((pair) => [pair[0], pair.slice(1)]),
);
const OTHER_LETTER = new RegExp(`[${Object.keys(OTHER_LETTERS).join("")}]`, "g");
/** Accents, the vowel marks of Hebrew and Arabic, and what is invisible. Voicing marks stay: they change the word. */
const MARKS = /[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u064b-\u065f\u0670]|[\u00ad\u0640\u200b\u2060]/g;
const THOUSANDS = /(?<=\d),(?=\d{3})/g;

/** Any case, width, accent or apostrophe. */
export function plain(text: string): string {
  const bare = /[^ -~]/.test(text) ? text.normalize("NFKD").replace(MARKS, "").normalize("NFC") : text;
  return bare
    .toLowerCase()
    .replace(OTHER_LETTER, (letter) => OTHER_LETTERS[letter])
    .replace(THOUSANDS, "");
}

/** Where a part of an identifier begins. It serves marks and ranks; the index says which pages have the part. */
export const HUMP = /(?<=[a-z]{2})(?=[A-Z]\w)|(?<=[A-Z])(?=[A-Z][a-z]{2})/g;

/** Plain, and then once more with its identifiers taken apart. */
export function plainWithParts(text: string): string {
  const parted = text.replace(HUMP, "_");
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
