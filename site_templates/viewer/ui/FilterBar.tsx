/** The filters in force, above whatever the panel shows. */

import { filterText } from "../facets/wording";
import { go, shown } from "../model/state";
import { census } from "../model/view";
import { t } from "../phrases";

export function FilterBar() {
  const { address, counts, view } = shown.value;
  const { filters } = address;
  if (!filters.length) return null;
  return (
    <section class="filters" aria-label={t("filters")}>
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
      <span class="hint" role="status">
        {t("found_of", { found: counts.total, count: census(view).total })}
      </span>
    </section>
  );
}
