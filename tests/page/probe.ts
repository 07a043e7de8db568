// Hands the viewer's own decoding to test_decoding.py, in the shape that `somsite export` prints.

import { titles, urls } from "../../site_templates/viewer/data/core";
import { viewAfter } from "../../site_templates/viewer/model/resolve";
import { parseStep } from "../../site_templates/viewer/model/steps";
import { documentsWhere, type Place, regionAt, sizesOf, type View } from "../../site_templates/viewer/model/view";

function described(view: View, place: Place): object {
  const region = regionAt(view, place);
  const { keyword, terms, companion, coverage, mixed } = region;
  const typical = region.typical.map((doc) => titles[doc]);
  const subregions = region.subregions.map((_, sub) => described(view, { ...place, sub }));
  const [size, terms_by_query] = [sizesOf(view).of(place), Object.fromEntries(region.byQuery)];
  return { keyword, size, coverage, mixed, terms, companion, typical, terms_by_query, subregions };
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
  const regions = view.regions.map((_, region) => described(view, { region, sub: -1 }));
  return JSON.stringify({ layout, rows, cols, documents: Object.fromEntries(documents), cells, regions });
}

Object.assign(window, { decoded });
