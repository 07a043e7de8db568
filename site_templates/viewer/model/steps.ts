/** Feedback steps and their text form, as in generator/steps.py. */

const KINDS = ["enlarge", "delete", "focus", "merge", "map"] as const;
type Kind = (typeof KINDS)[number];

/** The keywords of the step `map` are a search, then a facet and a value for each filter. */
export interface Step {
  kind: Kind;
  keywords: string[];
  name: string;
}

/** The form in which keywords are compared. Going through upper case makes "ß" equal to "SS". */
export function fold(keyword: string): string {
  return keyword.normalize("NFKC").toUpperCase().toLowerCase().replace(/ς/g, "σ").trim().replace(/\s+/g, " ");
}

/** In quotes a keyword is a plain term, unless a place has that very name, quotes and all. */
export const isQuoted = (keyword: string) => /^["'“”‘’「」][^“”「」]+["'“”‘’「」]$/.test(keyword);

/** The term in the first kind of quotes in which it is not also a name. */
export function quoted(term: string, isName: (keyword: string) => unknown): string {
  const spellings = ['""', "''", "“”", "‘’", "「」"].map(([open, close]) => open + term + close);
  return spellings.find((each) => !isName(each)) ?? spellings[0];
}

export const unquoted = (keyword: string) => (isQuoted(keyword) ? keyword.slice(1, -1) : keyword);

export const byFold = (a: string, b: string) => (fold(a) < fold(b) ? -1 : 1);

const escapeMarks = (keyword: string) => keyword.replace(/[%,=/]/g, encodeURIComponent);

export function stepText({ kind, keywords, name }: Step, encode = escapeMarks): string {
  return `${kind}:${name && `${encode(name)}=`}${keywords.map(encode).join(",")}`;
}

/** Throws where the text is no step. */
export function parseStep(text: string): Step {
  const [, head = "", rawName, listed = ""] = /^([^:]*):(?:(.*)=)?(.*)$/s.exec(text) ?? [];
  const kind = KINDS.find((each) => each === head.trim().toLowerCase());
  const parts = listed.split(",").map(decodeURIComponent);
  if (kind === "map") return { kind, keywords: parts, name: "" };
  const keywords = parts.map((part) => part.trim());
  const name = decodeURIComponent(rawName ?? "").trim();
  const several = Boolean(name) || new Set(keywords.map(fold)).size > 1;
  if (!kind || keywords.includes("") || several !== (kind === "merge")) throw new SyntaxError(text);
  return { kind, keywords, name };
}

/** Equal for steps that differ only in letter case or in the order of their keywords. */
export function stepKey({ kind, keywords, name }: Step): string {
  if (kind === "map") return stepText({ kind, keywords, name });
  return stepText({ kind, keywords: [...new Set(keywords.map(fold))].sort(), name: fold(name) });
}

/** Stands between the parts' names in that of a merge. */
export const JOINED = " + ";

/** The keyword of a merge's result. `keywords` are those of its parts, in the step's order. */
export function mergedName(name: string, keywords: string[]): string {
  return name || keywords.join(JOINED);
}
