/** The pages in view as a reading list, in the form that every reference manager imports. */

import { dates, idOf, textsOf, titles, urls } from "../data/library";
import { authorsOf, keywordsOf, venuesOf } from "../facets/bylines";
import type { Shown } from "../model/shown";
import { download } from "./download";
import { linkOf } from "./pages";

const PARTICLES = /^(van|von|de[lrn]?|della|d[aiu]|d[oa]s|l[ae]|te[rn]|bin|al)$/i;
const INITIALS = /^(\p{Lu}\.?-?){1,3}$/u;

/** Importers take a name without a comma for an institution's. Databases write `Doe JA`, and people `Jane Doe`. */
function familyFirst(name: string): string {
  const words = name.split(" ");
  if (name.includes(",") || words.length < 2 || !/\p{Lu}/u.test(name)) return name;
  const [, suffix] = /^(Jr\.?|Sr\.?)$/.exec(words[words.length - 1]) ?? [];
  if (suffix) return `${familyFirst(words.slice(0, -1).join(" "))}, ${suffix}`;
  const initials = words.findLastIndex((word) => !INITIALS.test(word)) + 1;
  if (initials && initials < words.length)
    return `${words.slice(0, initials).join(" ")}, ${words.slice(initials).join(" ")}`;
  const family = words.findIndex((word, i) => i > 0 && (PARTICLES.test(word) || i === words.length - 1));
  return `${words.slice(family).join(" ")}, ${words.slice(0, family).join(" ")}`;
}

function doiOf(page: number): string {
  const doi = /^https?:\/\/(?:dx\.)?doi\.org\/(10\..+)/i.exec(urls[page])?.[1] ?? "";
  return new URLSearchParams(`doi=${doi.replace(/[+&]/g, encodeURIComponent)}`).get("doi") ?? "";
}

function reference(page: number, text: string): string {
  const [doi, venues] = [doiOf(page), venuesOf(page)];
  const fields = {
    TY: [venues.length || doi ? "JOUR" : urls[page] ? "ELEC" : "GEN"],
    ID: [idOf(page)],
    TI: [titles[page]],
    AU: authorsOf(page).map(familyFirst),
    PY: [dates[page].slice(0, 4)],
    DA: [dates[page].includes("-") ? dates[page].replaceAll("-", "/") : ""],
    T2: venues.slice(0, 1),
    DO: [doi],
    UR: [linkOf(page)],
    KW: keywordsOf(page),
    AB: [text],
  };
  const lines = Object.entries(fields).flatMap(([tag, values]) =>
    values.filter(Boolean).map((value) => `${tag}  - ${value.replace(/[\s\u0085]+/g, " ").trim()}\r\n`),
  );
  return `${lines.join("")}ER  - \r\n\r\n`;
}

export async function saveRis({ pages }: Shown): Promise<void> {
  const texts = await textsOf(pages);
  const references = pages.map((page, i) => reference(page, texts[i]));
  download("ris", new Blob(references, { type: "application/x-research-info-systems" }));
}
