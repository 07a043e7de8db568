/** Who wrote a page, where and when, as a list says it. */

import { dates, type Facet, facets, siteOf, valuesOf } from "../data/library";
import { t } from "../phrases";

const AUTHORS_NAMED = 2;

function column(name: RegExp): (page: number) => string[] {
  const facet = facets.find((each) => each.kind === "column" && name.test(each.name));
  return (page) => (facet ? valuesOf(facet, page) : []);
}

const writtenAuthors = column(/^(authors?|著者名?)$/i);
/** Without the numbers by which DBLP tells namesakes apart. */
export const authorsOf = (page: number) => writtenAuthors(page).map((name) => name.replace(/ 0\d{3}$/, ""));
export const venuesOf = column(/^(venue|journal)$/i);
export const keywordsOf = column(/^(keywords|tags)$/i);

/** `stressed` is the facet that the reader is sorting or colouring by. */
export function byline(page: number, stressed?: Facet): string {
  const authors = authorsOf(page);
  const who = authors.length > AUTHORS_NAMED ? t("and_others", { author: authors[0] }) : authors.join("; ");
  const [value] = stressed?.kind === "column" ? valuesOf(stressed, page) : [];
  const where = venuesOf(page)[0] ?? siteOf(page);
  const parts = who ? [who, dates[page], where] : [where, dates[page]];
  return [value && `${stressed?.name} ${value}`, ...parts].filter(Boolean).join(" · ");
}
