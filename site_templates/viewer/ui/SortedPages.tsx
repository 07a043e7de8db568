/** The pages in view, with the choice of their order. */

import { facets } from "../data/library";
import { facetKey } from "../facets/filters";
import { isOrdered } from "../facets/scale";
import { facetName } from "../facets/wording";
import { go, shown } from "../model/state";
import { t } from "../phrases";
import { PageList } from "./PageList";

const ORDERS = [
  ...facets.filter(isOrdered).flatMap((facet) => [
    [`-${facetKey(facet)}`, t(facet.numbers ? "highest_first" : "newest_first", { facet: facetName(facet) })],
    [facetKey(facet), t(facet.numbers ? "lowest_first" : "oldest_first", { facet: facetName(facet) })],
  ]),
  ["title", t("by_title")],
];

export function SortedPages({ title = t("document_list"), first }: { title?: string; first?: number }) {
  const { pages, address, place, findings } = shown.value;
  if (!pages.length) return null;
  const usual = findings.length ? t("best_first") : place ? t("typical_first") : t("as_mapped");
  return (
    <section>
      <div class="sorting">
        <h3>{title}</h3>
        {pages.length > 1 && (
          <select
            aria-label={t("order")}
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
