/** The words of the interface. generator/page/render.py embeds them from the catalogue of the page's language. */

// hatch_build.py writes this from languages/en.toml, so a wrong key or placeholder is a type error.
import type { Placeholders } from "../dist/placeholders";

/** Plural forms name their own language, since a phrase that has no translation is English. */
type Phrase = string | { language: string; forms: Record<string, string> };

declare const somsitePhrases: Record<keyof Placeholders, Phrase>;

type Values<Key extends keyof Placeholders> = [Placeholders[Key]] extends [never]
  ? []
  : [values: Record<Placeholders[Key], string | number>];

/** Numbers are in Latin digits in every language, to match the dates and what Python writes. */
function numberFormat(options?: Intl.NumberFormatOptions): (value: number) => string {
  return new Intl.NumberFormat(document.documentElement.lang || "en", { ...options, numberingSystem: "latn" })
    .format;
}

export const number = numberFormat();
export const twoDigits = numberFormat({ minimumSignificantDigits: 2, maximumSignificantDigits: 2 });

const wholePercent = numberFormat({ style: "percent" });
const smallPercent = numberFormat({ style: "percent", maximumSignificantDigits: 1 });

/** A small share is not written as none. */
export const percent = (share: number) => (share < 0.01 ? smallPercent(share) : wholePercent(share));

const pluralRules = new Map<string, Intl.PluralRules>();

function formFor(phrase: Phrase, count: number): string {
  if (typeof phrase === "string") return phrase;
  const rules = pluralRules.get(phrase.language) ?? new Intl.PluralRules(phrase.language);
  pluralRules.set(phrase.language, rules);
  return phrase.forms[rules.select(count)] ?? phrase.forms.other;
}

/** The phrase with its placeholders filled in. The value of `count` chooses the plural form. */
export function t<Key extends keyof Placeholders>(key: Key, ...rest: Values<Key>): string {
  const values: Record<string, string | number> = rest[0] ?? {};
  return formFor(somsitePhrases[key], Number(values.count)).replace(/\{\{|\}\}|\{(\w+)\}/g, (mark, name) => {
    const value = name ? values[name] : mark[0];
    return typeof value === "number" ? number(value) : value;
  });
}
