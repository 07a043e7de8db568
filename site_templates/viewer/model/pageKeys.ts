/** How an address names a page, so that it finds the same one after a rebuild: by its id, title and text. */

import { checksum } from "../checksum";
import { core, idOf, titles } from "../data/library";
import { memo } from "../memo";

/** Ends the key of a page whose title does not tell it from the others. */
const TITLE_SHARED = "s";

/** An id such as `17` or `a (2)` may go by a row's place, and pass to another page when a row is inserted. */
const isNumbered = (page: number) => /^\d+$| \(\d+\)$/.test(idOf(page));

function marksOf(page: number): string[] {
  // Where no text is published, a page without a title is listed by its id.
  const title = titles[page] === idOf(page) ? "" : titles[page];
  return [checksum(idOf(page)), checksum(title), core.catalogue.checksums[page]].map((sum) =>
    sum.toString(36),
  );
}

export function pageKey(page: number): string {
  const title = titles[page];
  const shared = title === idOf(page) || titles.indexOf(title) !== titles.lastIndexOf(title);
  return [...marksOf(page), ...(shared ? [TITLE_SHARED] : [])].join("-");
}

/** From the surest sign to the weakest. One that fits several pages says nothing. */
function markedBy(wanted: string[]): number[][] {
  const alike = [...titles.keys()].flatMap((page) => {
    const [id, title, text] = marksOf(page).map((mark, i) => mark === wanted[i]);
    return id || title || text ? { page, id, title, text } : [];
  });
  const [titleTells, textTells] = [wanted[3] !== TITLE_SHARED, core.text !== "none"];
  return [
    alike.filter(({ id, title, text }) => id && title && text),
    alike.filter(({ title, text }) => title && text && (titleTells || textTells)),
    alike.filter(({ page, id }) => id && !isNumbered(page)),
    alike.filter(({ text }) => text && textTells),
    alike.filter(({ id, title }) => id && title && titleTells),
    alike.filter(({ page, title }) => title && titleTells && isNumbered(page)),
  ].map((some) => some.map(({ page }) => page));
}

const lookUp = memo((key: string) => {
  const candidates = markedBy(key.split("-"));
  return candidates.find((pages) => pages.length === 1)?.[0] ?? -1;
});

/** -1 where the page is gone. */
export function pageOfKey(key: string): number {
  if (!key) return -1;
  const text = Number.parseInt(key.split("-")[2], 36);
  const unchanged = core.catalogue.checksums.findIndex((sum, page) => sum === text && pageKey(page) === key);
  return unchanged >= 0 ? unchanged : lookUp(key);
}
