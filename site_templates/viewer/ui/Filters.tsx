/** The filters in force with the step that maps what they leave, and the button that filters by what is new. */

import { isNew, newFacet } from "../data/core";
import { choosing, chosenOf } from "../facets/filters";
import { filterText } from "../facets/wording";
import { go, shown } from "../model/state";
import { sizesOf } from "../model/view";
import { t } from "../phrases";
import { MapThese } from "./Feedback";

export function FilterBar() {
  const { address, counts, view } = shown.value;
  const { filters } = address;
  if (!filters.length) return null;
  return (
    <section class="filters" aria-label={t("filters")}>
      <div class="chips">
        {filters.map((filter) => (
          <button
            key={filter.join()}
            type="button"
            class="chip"
            aria-label={t("remove_filter", { filter: filterText(filter) })}
            onClick={() => go({ filters: filters.filter((other) => other !== filter) })}
          >
            <span dir="auto">{filterText(filter)}</span> ×
          </button>
        ))}
        {filters.length > 1 && (
          <button type="button" class="more" onClick={() => go({ filters: [] })}>
            {t("clear_filters")}
          </button>
        )}
      </div>
      <span class="hint" role="status">
        {t("found_of", { found: counts.total, count: sizesOf(view).total })}
      </span>
      <MapThese besideFilters />
    </section>
  );
}

export function WhatIsNew() {
  const { address, documents } = shown.value;
  const [facet, count] = [newFacet, documents.filter(isNew).length];
  if (!facet || !count) return null;
  const pressed = chosenOf(address.filters, facet).length > 0;
  const toggle = () => go({ filters: choosing(address.filters, facet, pressed ? [] : facet.values) });
  return (
    <p class="chips">
      <button type="button" class="chip" aria-pressed={pressed} onClick={toggle}>
        <span class="new">{t("new_since")}</span> {t("documents", { count })}
      </button>
    </p>
  );
}
