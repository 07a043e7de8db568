/** Runs on the pages of the author's own site, and shows a page's related ones and its way to the map. */

import { linkKey } from "./links";

interface Entry {
  title: string;
  url: string;
  address: string;
  /** Positions in the same list, the most similar first. */
  similar: number[];
}

/** `render_related` in generator/page/render.py supplies these phrases. */
declare const somsiteRelated: { heading: string; on_map: string };

const script = document.currentScript as HTMLScriptElement;

function element(tag: string, properties: object, ...children: (Node | string)[]): HTMLElement {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** The entries of the page that the reader is on. A document that is split into parts has several. */
function entriesHere(documents: Entry[]): Entry[] {
  const keys = documents.map(({ url }) => (url ? linkKey(url, script.src) : undefined));
  const canonical = document.querySelector<HTMLLinkElement>("link[rel=canonical]")?.href;
  for (const link of [location.href, location.pathname, canonical]) {
    const here = link ? linkKey(link, location.href) : undefined;
    // A preview has the site's paths on another host.
    const samePath = [...keys.keys()].filter((i) => here && keys[i]?.path === here.path);
    const sameHost = samePath.filter((i) => keys[i]?.host === here?.host);
    if (samePath.length) return (sameHost.length ? sameHost : samePath).map((i) => documents[i]);
  }
  return [];
}

/** A link within the site stays on the reader's host, so that a preview does not lead to the live site. */
function linkTo(entry: Entry, from: Entry): string {
  const [target, own] = [entry, from].map(({ url }) => new URL(url, script.src));
  const isPreview = linkKey(own.href, script.src)?.path === linkKey(location.pathname, location.href)?.path;
  return isPreview && target.origin === own.origin
    ? location.origin + target.href.slice(own.origin.length)
    : target.href;
}

async function show(): Promise<void> {
  const reply = await fetch(script.src.replace(/\.js(?=$|[?#])/, ".json"));
  const { map, documents }: { map: string; documents: Entry[] } = await reply.json();
  const own = entriesHere(documents);
  if (!own.length) return;
  const similar = new Set(own.flatMap((entry) => entry.similar.map((i) => documents[i])));
  const items = [...similar]
    .filter((entry) => entry.url && !own.includes(entry))
    .slice(0, Math.max(...own.map((entry) => entry.similar.length)))
    .map((entry) => element("li", {}, element("a", { href: linkTo(entry, own[0]) }, entry.title)));
  const { heading, on_map } = somsiteRelated;
  const list = items.length ? [element("h2", {}, heading), element("ul", {}, ...items)] : [];
  const toMap = element("a", { href: new URL(`./${map}${own[0].address}`, script.src).href }, on_map);
  const section = element("section", { className: "somsite-related" }, ...list, element("p", {}, toMap));
  if (document.body.contains(script)) script.after(section);
  else (document.querySelector("main") ?? document.body).append(section);
}

if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", show);
else show();
