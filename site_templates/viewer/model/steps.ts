/** Feedback steps and their text form, as in generator/steps.py. */

const KINDS = ["enlarge", "delete", "focus", "merge"] as const;
export type Kind = (typeof KINDS)[number];

export interface Step {
  kind: Kind;
  keywords: string[];
  name: string;
}

/** The form in which keywords are compared. By way of capitals, "ß" meets "SS". */
export function fold(keyword: string): string {
  return keyword.normalize("NFKC").toUpperCase().toLowerCase().trim().replace(/\s+/g, " ");
}

const escapeMarks = (keyword: string) => keyword.replace(/[%,=/]/g, encodeURIComponent);

export function stepText({ kind, keywords, name }: Step, encode = escapeMarks): string {
  return `${kind}:${name && `${encode(name)}=`}${keywords.map(encode).join(",")}`;
}

/** Throws where the text is no step. */
export function parseStep(text: string): Step {
  const [, head = "", rawName, listed = ""] = /^([^:]*):(?:(.*)=)?(.*)$/s.exec(text) ?? [];
  const kind = KINDS.find((each) => each === head.trim().toLowerCase());
  const keywords = listed.split(",").map((part) => decodeURIComponent(part).trim());
  const name = decodeURIComponent(rawName ?? "").trim();
  const several = Boolean(name) || new Set(keywords.map(fold)).size > 1;
  if (!kind || keywords.includes("") || several !== (kind === "merge")) throw new SyntaxError(text);
  return { kind, keywords, name };
}

/** Equal for steps that differ only in letter case or in the order of their keywords. */
export function stepKey({ kind, keywords, name }: Step): string {
  return stepText({ kind, keywords: [...new Set(keywords.map(fold))].sort(), name: fold(name) });
}

/** The keyword of a merge's result. */
export function mergedName({ keywords, name }: Step): string {
  return name || keywords.toSorted((a, b) => (fold(a) < fold(b) ? -1 : 1)).join(" + ");
}
