/** How many of the pages in view the latest edition brought. A press shows only those. */

import { isNew, newFacet } from "../data/library";
import { choosing, chosenOf } from "../facets/filters";
import { go, shown } from "../model/state";
import { t } from "../phrases";

export function WhatIsNew() {
  const { address, pages } = shown.value;
  const [facet, count] = [newFacet, pages.filter(isNew).length];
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
