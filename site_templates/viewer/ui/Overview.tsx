/** The panel while nothing is open: the regions, or a search's results. */

import { allFacets, core } from "../data/library";
import { isOrdered } from "../facets/scale";
import { pathOf } from "../model/resolve";
import { goToSteps, shown } from "../model/state";
import { parseStep } from "../model/steps";
import { census, largestFirst, places, regionAt, regionsOf } from "../model/view";
import { t } from "../phrases";
import { plain } from "../search/plain";
import { Breakdown, BreakdownChip, FoldedBreakdown, OpenedBreakdown } from "./Breakdown";
import { Colouring } from "./Colouring";
import { MapThese, TermSteps } from "./Feedback";
import { PlaceLink, PlaceList, Section } from "./lists";
import { SearchNotes } from "./SearchNotes";
import { SortedPages } from "./SortedPages";
import { Trends } from "./Trends";
import { WhatIsNew } from "./WhatIsNew";

const smallScreen = matchMedia("(max-width: 760px), (max-height: 480px)");

export function Overview() {
  const { view, hits, pages, address } = shown.value;
  return (
    <>
      <h2 class="unseen" tabIndex={-1}>
        {t("whole_map")}
      </h2>
      {!address.steps.length && <p class="hint intro">{t("intro")}</p>}
      {core.named.length > 0 && <NamedViews />}
      <WhatIsNew />
      <Colouring />
      <MapThese />
      <Section title={t("region_list")}>
        <PlaceList places={regionsOf(view)} detailed />
      </Section>
      <Trends places={places(view)} always />
      <Breakdown />
      {(hits || allFacets.some(isOrdered)) && (
        <SortedPages title={t("documents", { count: pages.length })} first={hits ? undefined : 5} />
      )}
    </>
  );
}

function NamedViews() {
  const current = pathOf(shown.value.address.steps);
  return (
    <Section title={t("views")}>
      <p class="chips">
        {core.named.map(([title, steps]) => (
          <button
            key={title}
            type="button"
            class="chip"
            aria-pressed={steps.join("/") === current}
            onClick={() => goToSteps(steps.map(parseStep))}
          >
            {title}
          </button>
        ))}
      </p>
    </Section>
  );
}

export function Results() {
  const { view, address, pages, counts, findings } = shown.value;
  const isNamed = (name: string) =>
    findings.every(({ clause, whole }) => plain(name).search(whole.pattern) >= 0 !== clause.unwanted);
  const isOneWord = !/^[-−－]|[\s"“「]/.test(address.q.trim());
  const named = places(view)
    .filter(census(view).of)
    .filter((place) => {
      const { keyword, companion } = regionAt(view, place);
      return findings.some(({ clause }) => !clause.unwanted) && [keyword, companion].some(isNamed);
    });
  const where = largestFirst(regionsOf(view), counts).filter(counts.of);
  return (
    <>
      <h2 tabIndex={-1} aria-live="polite">
        {t("found", { count: pages.length })}
      </h2>
      <SearchNotes />
      {!pages.length && <p class="hint">{t("nothing_found")}</p>}
      {address.by && <Colouring />}
      <div class="strip">
        <MapThese />
        {smallScreen.matches && <BreakdownChip />}
        {named.length > 0 && (
          <p class="chips named">
            {named.slice(0, 8).map((place) => (
              <PlaceLink key={`${place.region}/${place.sub}`} place={place} />
            ))}
          </p>
        )}
        {where.length > 1 && <PlaceList places={where} first={3} />}
      </div>
      {smallScreen.matches ? <OpenedBreakdown /> : <FoldedBreakdown />}
      <SortedPages />
      {isOneWord && <TermSteps term={address.q.trim()} />}
    </>
  );
}
