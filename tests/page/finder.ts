// Hands the viewer's own search to test_search.py and benchmarks/search.py.

import { titles, urls } from "../../site_templates/viewer/data/library";
import { viewAfter } from "../../site_templates/viewer/model/resolve";
import { findings, ranked, search } from "../../site_templates/viewer/model/search";
import { suggestion } from "../../site_templates/viewer/search/suggestion";

/** The numbers of the pages found, the best first, and of those among them whose word order is unknown. */
async function find(query: string) {
  const view = await viewAfter([]);
  const [hits = new Uint8Array(), found] = [await search(query, view), await findings(query, view)];
  const pages = ranked([...hits.keys()].filter((page) => hits[page]), hits);
  const unsure = pages.filter((page) => found.some((each) => each.unsure[page]));
  return { pages, unsure, meant: await suggestion(query, found) };
}

Object.assign(window, { finder: { find, titles, urls } });
