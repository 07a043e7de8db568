// Hands the viewer's own decoding to test_decoding.py, in the shape that `somsite export` prints.

import { titles, urls } from "../../site_templates/viewer/data/core";
import { viewAfter } from "../../site_templates/viewer/model/resolve";
import { parseStep } from "../../site_templates/viewer/model/steps";
import { documentsWhere, type Region } from "../../site_templates/viewer/model/view";

function described(region: Region): object {
  const { keyword, terms, companion } = region;
  const typical = region.typical.map((doc) => titles[doc]);
  const subregions = region.subregions.map(described);
  return { keyword, terms, companion, typical, terms_by_query: Object.fromEntries(region.byQuery), subregions };
}

async function decoded(steps: string[]): Promise<string> {
  const view = await viewAfter(steps.map(parseStep));
  const documents = documentsWhere(view, () => true).map((doc) => [
    titles[doc],
    [urls[doc], view.documentCell[doc], view.regions[view.documentAlso[doc]]?.keyword ?? null],
  ]);
  const cells = Array.from(view.cellRegion, (region, cell) => ({
    keywords: view.cellKeywords(cell),
    region: view.regions[region].keyword,
    subregion: view.regions[region].subregions[view.cellSubregion[cell]]?.keyword ?? null,
  }));
  const { layout, rows, cols } = view;
  const regions = view.regions.map(described);
  return JSON.stringify({ layout, rows, cols, documents: Object.fromEntries(documents), cells, regions });
}

Object.assign(window, { decoded });
