/** The pages in view, as a spreadsheet or as bookmarks. */

import { dates, facets, idOf, isNew, parsedUrl, textsOf, titles, urls, valuesOf } from "../data/library";
import type { Shown } from "../model/shown";
import { download } from "./download";

/** A spreadsheet would run a value that begins like a formula. */
function field(value: string): string {
  const inert = /^(\s*[=+\-@＝＋－＠]|[\t\r\n])/.test(value) ? `'${value}` : value;
  return `"${inert.replaceAll('"', '""')}"`;
}

/** Relative links are resolved only on the web: from `file://` they would name the reader's own folders. */
export function linkOf(page: number): string {
  const resolvable = urls[page] && location.protocol.startsWith("http");
  return (resolvable && parsedUrl(urls[page], location.href)?.href) || urls[page];
}

const COLUMNS = ["title", "url", "date", "region", "subregion", "cell", "keywords", "id", "text", "new"];

export async function saveCsv({ view, pages }: Shown): Promise<void> {
  const columns = facets.filter(({ kind }) => kind === "query" || kind === "column");
  const header = [
    ...COLUMNS,
    ...columns.map(({ name }) => (COLUMNS.includes(name) ? `facet ${name}` : name)),
  ];
  const texts = await textsOf(pages);
  const rows = pages.map((page, i) => {
    const cell = view.pageCell[page];
    const region = view.regions[view.cellRegion[cell]];
    const subregion = region.subregions[view.cellSubregion[cell]]?.keyword ?? "";
    return [
      ...[titles[page], linkOf(page), dates[page]],
      ...[region.keyword, subregion, `${cell}`, view.cellKeywords(cell).join("; ")],
      ...[idOf(page), texts[i], isNew(page) ? "True" : "False"],
      ...columns.map((facet) => valuesOf(facet, page).join("; ")),
    ];
  });
  const lines = [header, ...rows].map((row) => `${row.map(field).join(",")}\r\n`);
  // Excel reads UTF-8 only after a byte order mark.
  download("csv", new Blob(["\ufeff", lines.join("")], { type: "text/csv" }));
}

function escaped(text: string): string {
  const entities: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };
  return text.replace(/[&<>"]/g, (mark) => entities[mark]);
}

function folder(name: string, entries: string[]): string {
  return `<DT><H3>${escaped(name)}</H3>\n<DL><p>\n${entries.join("")}</DL><p>\n`;
}

/** In the form that every browser imports, with a folder for each region. */
export function saveBookmarks({ view, pages }: Shown): void {
  const links: string[][] = view.regions.map(() => []);
  for (const page of pages.filter((page) => urls[page])) {
    const link = `<DT><A HREF="${escaped(linkOf(page))}">${escaped(titles[page])}</A>\n`;
    links[view.cellRegion[view.pageCell[page]]].push(link);
  }
  const folders = view.regions.flatMap(({ keyword }, i) =>
    links[i].length ? [folder(keyword, links[i])] : [],
  );
  const head =
    '<!DOCTYPE NETSCAPE-Bookmark-file-1>\n<META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset=UTF-8">';
  const body = `<TITLE>Bookmarks</TITLE>\n<H1>Bookmarks</H1>\n<DL><p>\n${folder(document.title, folders)}</DL><p>\n`;
  download("bookmarks.html", new Blob([`${head}\n${body}`], { type: "text/html" }));
}
