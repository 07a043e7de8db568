/** Documents as a file: a spreadsheet, bookmarks, or references in RIS. */

import { dates, facets, idOf, isNew, parsedUrl, textsOf, titles, urls, valuesOf } from "../data/core";
import { authorsOf, keywordsOf, venuesOf } from "../facets/wording";
import { titleOf } from "../model/names";
import type { Region, View } from "../model/view";
import { csvOf, written } from "./files";

/** Relative links are resolved only on the web: from `file://` they would name the reader's own folders. */
export function linkOf(doc: number): string {
  const resolvable = urls[doc] && location.protocol.startsWith("http");
  return (resolvable && parsedUrl(urls[doc], location.href)?.href) || urls[doc];
}

const COLUMNS = [
  "title",
  "url",
  "date",
  "region",
  "subregion",
  "cell",
  "keywords",
  "id",
  "text",
  "new",
].concat(["coverage", "mixed", "subregion_coverage", "subregion_mixed"]);

function fitFields(place?: Region): string[] {
  return place ? [`${place.coverage?.toFixed(2) ?? ""}`, written(place.mixed)] : ["", ""];
}

/** A document that was ticked before a step took it off the map has no region or cell. */
export async function csvFile(view: View, documents: number[]): Promise<Blob> {
  const columns = facets.filter(({ kind }) => kind === "query" || kind === "column");
  const header = [
    ...COLUMNS,
    ...columns.map(({ name }) => (COLUMNS.includes(name) ? `facet ${name}` : name)),
  ];
  const texts = await textsOf(documents);
  const rows = documents.map((doc, i) => {
    const cell = view.documentCell[doc];
    const region: Region | undefined = view.regions[view.cellRegion[cell]];
    const subregion = region?.subregions[view.cellSubregion[cell]];
    return [
      ...[titles[doc], linkOf(doc), dates[doc]],
      ...(region
        ? [region.keyword, subregion?.keyword ?? "", `${cell}`, view.cellKeywords(cell).join("; ")]
        : ["", "", "", ""]),
      ...[idOf(doc), texts[i], written(isNew(doc)), ...fitFields(region), ...fitFields(subregion)],
      ...columns.map((facet) => valuesOf(facet, doc).join("; ")),
    ];
  });
  return csvOf([header, ...rows]);
}

function escaped(text: string): string {
  const entities: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };
  return text.replace(/[&<>"]/g, (mark) => entities[mark]);
}

function folder(name: string, entries: string[]): string {
  return `<DT><H3>${escaped(name)}</H3>\n<DL><p>\n${entries.join("")}</DL><p>\n`;
}

/** Bookmarks in the form that every browser imports, with a folder for each region. */
export function bookmarksFile(view: View, documents: number[]): Blob {
  const links: string[][] = view.regions.map(() => []);
  const offMap: string[] = [];
  for (const doc of documents.filter((doc) => urls[doc])) {
    const link = `<DT><A HREF="${escaped(linkOf(doc))}">${escaped(titles[doc])}</A>\n`;
    (links[view.cellRegion[view.documentCell[doc]]] ?? offMap).push(link);
  }
  const folders = view.regions.flatMap((region, i) =>
    links[i].length ? [folder(titleOf(region), links[i])] : [],
  );
  const head =
    '<!DOCTYPE NETSCAPE-Bookmark-file-1>\n<META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset=UTF-8">';
  const body = `<TITLE>Bookmarks</TITLE>\n<H1>Bookmarks</H1>\n<DL><p>\n${folder(document.title, [...folders, ...offMap])}</DL><p>\n`;
  return new Blob([`${head}\n${body}`], { type: "text/html" });
}

const PARTICLES = /^(van|von|de[lrn]?|della|d[aiu]|d[oa]s|l[ae]|te[rn]|bin|al)$/i;
const INITIALS = /^(\p{Lu}\.?-?){1,3}$/u;

/** Importers take a name without a comma for an institution, so `Doe JA` and `Jane Doe` are given one. */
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

function doiOf(doc: number): string {
  const doi = /^https?:\/\/(?:dx\.)?doi\.org\/(10\..+)/i.exec(urls[doc])?.[1] ?? "";
  return new URLSearchParams(`doi=${doi.replace(/[+&]/g, encodeURIComponent)}`).get("doi") ?? "";
}

function reference(doc: number, text: string): string {
  const [doi, venues] = [doiOf(doc), venuesOf(doc)];
  const fields = {
    TY: [venues.length || doi ? "JOUR" : urls[doc] ? "ELEC" : "GEN"],
    ID: [idOf(doc)],
    TI: [titles[doc]],
    AU: authorsOf(doc).map(familyFirst),
    PY: [dates[doc].slice(0, 4)],
    DA: [dates[doc].includes("-") ? dates[doc].replaceAll("-", "/") : ""],
    T2: venues.slice(0, 1),
    DO: [doi],
    UR: [linkOf(doc)],
    KW: keywordsOf(doc),
    AB: [text],
  };
  const lines = Object.entries(fields).flatMap(([tag, values]) =>
    values.filter(Boolean).map((value) => `${tag}  - ${value.replace(/[\s\u0085]+/g, " ").trim()}\r\n`),
  );
  return `${lines.join("")}ER  - \r\n\r\n`;
}

export async function risFile(documents: number[]): Promise<Blob> {
  const texts = await textsOf(documents);
  const references = documents.map((doc, i) => reference(doc, texts[i]));
  return new Blob(references, { type: "application/x-research-info-systems" });
}
