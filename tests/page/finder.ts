// Hands the viewer's own search to test_search.py and benchmarks/search.py.

import { titles, urls } from "../../site_templates/viewer/data/core";
import { viewAfter } from "../../site_templates/viewer/model/resolve";
import { findings, possibleHits, ranked, search } from "../../site_templates/viewer/model/search";
import { suggestion } from "../../site_templates/viewer/search/suggestion";

/** The numbers of the documents found, the best first, and of those that are offered apart. */
async function find(query: string) {
  const view = await viewAfter([]);
  const [hits = new Uint8Array(), found] = [await search(query, view), await findings(query, view)];
  const documents = await ranked([...hits.keys()].filter((doc) => hits[doc]), query, view);
  const unsure = await possibleHits({ q: query, filters: [] }, view);
  return { documents, unsure, meant: await suggestion(query, found) };
}

Object.assign(window, { finder: { find, titles, urls, viewAfter } });
