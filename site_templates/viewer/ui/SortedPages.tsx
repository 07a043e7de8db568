/** The pages in view, with the choice of their order. */

import { facets } from "../data/library";
import { facetKey } from "../facets/filters";
import { f, facetName } from "../facets/phrases";
import { isOrdered } from "../facets/scale";
import { go, shown } from "../model/state";
import { t } from "../phrases";
import { PageList } from "./PageList";

const ORDERS = [
  ...facets.filter(isOrdered).flatMap((facet) => [
    [`-${facetKey(facet)}`, f.descending(facetName(facet), !facet.numbers)],
    [facetKey(facet), f.ascending(facetName(facet), !facet.numbers)],
  ]),
  ["title", f.title],
];

export function SortedPages({ title = t.pageList, first }: { title?: string; first?: number }) {
  const { pages, address, place, findings } = shown.value;
  if (!pages.length) return null;
  const usual = findings.length ? f.relevant : place ? f.typical : f.asMapped;
  return (
    <section>
      <div class="sorting">
        <h3>{title}</h3>
        {pages.length > 1 && (
          <select
            aria-label={f.sort}
            value={ORDERS.some(([sort]) => sort === address.sort) ? address.sort : ""}
            onChange={(event) => go({ sort: event.currentTarget.value }, true)}
          >
            {[["", usual], ...ORDERS].map(([sort, name]) => (
              <option key={sort} value={sort}>
                {name}
              </option>
            ))}
          </select>
        )}
      </div>
      <PageList key={address.q} pages={pages} first={first} />
    </section>
  );
}
