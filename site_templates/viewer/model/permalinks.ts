/** How an address finds the same region or document after a rebuild has renamed or renumbered it. */

import { core, idOf, titles, urls } from "../data/core";
import { linkKey } from "../links";
import { memo } from "../memo";
import { fold } from "./steps";

const REMAINDERS = Uint32Array.from({ length: 256 }, (_, byte) => {
  let rest = byte;
  for (let bit = 0; bit < 8; bit++) rest = (rest >>> 1) ^ (rest & 1 ? 0xedb88320 : 0);
  return rest;
});
const encoder = new TextEncoder();

/** CRC-32 of the text in UTF-8, as Python's zlib has it. */
function checksum(text: string): number {
  return ~encoder.encode(text).reduce((sum, byte) => REMAINDERS[(sum ^ byte) & 255] ^ (sum >>> 8), -1) >>> 0;
}

export const nameChecksum = (name: string) => checksum(fold(name)).toString(16).padStart(8, "0");

/** The present keyword of the place once called so. It is "" if that is gone, and undefined if none was. */
export function presentName(keyword: string): string | undefined {
  return core.formerNames[nameChecksum(keyword)];
}

/** Ends the key of a document whose title does not tell it from the others. */
const TITLE_SHARED = "s";

/** An id such as `17` or `a (2)` may be a row's position, which changes when a row is inserted. */
const isNumbered = (doc: number) => /^\d+$| \(\d+\)$/.test(idOf(doc));

function marksOf(doc: number): string[] {
  // Where no text is published, a document without a title is listed by its id.
  const title = titles[doc] === idOf(doc) ? "" : titles[doc];
  return [checksum(idOf(doc)), checksum(title), core.documents.checksums[doc]].map((sum) => sum.toString(36));
}

export function documentKey(doc: number): string {
  const title = titles[doc];
  const shared = title === idOf(doc) || titles.indexOf(title) !== titles.lastIndexOf(title);
  return [...marksOf(doc), ...(shared ? [TITLE_SHARED] : [])].join("-");
}

/** The documents that match a key, for each way of matching, from the surest to the weakest. */
function markedBy(wanted: string[]): number[][] {
  const alike = [...titles.keys()].flatMap((doc) => {
    const [id, title, text] = marksOf(doc).map((mark, i) => mark === wanted[i]);
    return id || title || text ? { doc, id, title, text } : [];
  });
  const [titleTells, textTells] = [wanted[3] !== TITLE_SHARED, core.text !== "none"];
  return [
    alike.filter(({ id, title, text }) => id && title && text),
    alike.filter(({ title, text }) => title && text && (titleTells || textTells)),
    alike.filter(({ doc, id }) => id && !isNumbered(doc)),
    alike.filter(({ text }) => text && textTells),
    alike.filter(({ id, title }) => id && title && titleTells),
    alike.filter(({ doc, title }) => title && titleTells && isNumbered(doc)),
  ].map((some) => some.map(({ doc }) => doc));
}

/** A link may be whole or only a path. One that leads into a document finds that document. */
function documentWithLink(link: string): number {
  const keys = urls.map((url) => (url ? linkKey(url, location.href) : undefined));
  const wanted = linkKey(link, location.href);
  const paths = keys.map((key) => key && (link.startsWith("/") || key.host === wanted?.host) && key.path);
  const matches = [...keys.keys()].filter((doc) => paths[doc] === wanted?.path && wanted);
  return matches.find((doc) => keys[doc]?.hash === wanted?.hash) ?? matches[0] ?? -1;
}

const lookUp = memo((key: string) => {
  // People leave a plus sign as it is, and an address reads that as a space.
  for (const name of new Set([key, key.replaceAll(" ", "+")].map((each) => each.normalize()))) {
    const byId = titles.findIndex((_, doc) => idOf(doc) === name);
    const doc = byId < 0 && /[/.]/.test(name) ? documentWithLink(name) : byId;
    if (doc >= 0) return doc;
  }
  return markedBy(key.split("-")).find((documents) => documents.length === 1)?.[0] ?? -1;
});

/** The document that an address's `page` names by its key, id or link, or -1 if no single document fits. */
export function documentWithKey(key: string): number {
  if (!key) return -1;
  const text = Number.parseInt(key.split("-")[2], 36);
  const unchanged = core.documents.checksums.findIndex(
    (sum, doc) => sum === text && documentKey(doc) === key,
  );
  return unchanged >= 0 ? unchanged : lookUp(key);
}
