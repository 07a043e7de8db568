// Hands the viewer's own search to test_search.py and benchmarks/search.py.

import { titles, urls } from "../../site_templates/viewer/data/core";
import { viewAfter } from "../../site_templates/viewer/model/resolve";
import { findings, ranked, search } from "../../site_templates/viewer/model/search";
import { suggestion } from "../../site_templates/viewer/search/suggestion";

/** The numbers of the documents found, the best first, and of those among them whose word order is unknown. */
async function find(query: string) {
  const view = await viewAfter([]);
  const [hits = new Uint8Array(), found] = [await search(query, view), await findings(query, view)];
  const documents = ranked([...hits.keys()].filter((doc) => hits[doc]), hits);
  const unsure = documents.filter((doc) => found.some((each) => each.unsure[doc]));
  return { documents, unsure, meant: await suggestion(query, found) };
}

Object.assign(window, { finder: { find, titles, urls } });
