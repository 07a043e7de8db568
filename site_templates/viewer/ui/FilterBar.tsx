/** The filters in force, above whatever the panel shows. */

import { f, filterText } from "../facets/phrases";
import { go, shown } from "../model/state";
import { census } from "../model/view";
import { t } from "../phrases";

export function FilterBar() {
  const { address, counts, view } = shown.value;
  const { filters } = address;
  if (!filters.length) return null;
  return (
    <section class="filters" aria-label={f.filters}>
      {filters.map((filter) => (
        <button
          key={filter.join()}
          type="button"
          class="chip"
          aria-label={f.removeFilter(filterText(filter))}
          onClick={() => go({ filters: filters.filter((other) => other !== filter) })}
        >
          <span dir="auto">{filterText(filter)}</span> ×
        </button>
      ))}
      {filters.length > 1 && (
        <button type="button" class="more" onClick={() => go({ filters: [] })}>
          {f.clear}
        </button>
      )}
      <span class="hint" role="status">
        {t.hitsOf(counts.total, census(view).total)}
      </span>
    </section>
  );
}
