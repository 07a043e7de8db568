/** The panel while nothing is open: the regions, or a search's results. */

import { core, facets } from "../data/library";
import { css, groupColour } from "../map/colours";
import { eachValue, facetKey, type Grouping } from "../model/grouping";
import { pathOf } from "../model/resolve";
import { go, goToSteps, shown } from "../model/state";
import { parseStep } from "../model/steps";
import { census, largestFirst, places, regionAt, regionsOf } from "../model/view";
import { t } from "../phrases";
import { plain } from "../search/plain";
import { MapThese, TermSteps } from "./Feedback";
import { CountRow, Paged, PageList, PlaceLink, PlaceList, Section } from "./lists";
import { SearchNotes } from "./SearchNotes";

export function Overview() {
  const { view, hits, pages, address } = shown.value;
  return (
    <>
      <h2 class="unseen" tabIndex={-1}>
        {t.start}
      </h2>
      {!address.steps.length && <p class="hint intro">{t.intro}</p>}
      {core.named.length > 0 && <NamedViews />}
      <Colouring />
      <MapThese />
      {hits && (
        <Section title={t.pages(pages.length)}>
          <PageList pages={pages} />
        </Section>
      )}
      <Section title={t.regions}>
        <PlaceList places={regionsOf(view)} detailed />
      </Section>
    </>
  );
}

function NamedViews() {
  const current = pathOf(shown.value.address.steps);
  return (
    <Section title={t.views}>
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

function Colouring() {
  const { grouping } = shown.value;
  if (!facets.length) return null;
  return (
    <section>
      <label class="colouring">
        {t.colourBy}
        <select
          value={grouping ? facetKey(grouping.facet) : ""}
          onChange={(event) => go({ by: event.currentTarget.value, only: "" })}
        >
          <option value="">{t.region}</option>
          {facets.map((facet) => (
            <option key={facetKey(facet)} value={facetKey(facet)}>
              {facet.kind === "column" ? facet.name : t[facet.kind]}
            </option>
          ))}
        </select>
      </label>
      {grouping && <Legend grouping={grouping} />}
    </section>
  );
}

/** A value filters the map, until it is pressed again. */
function Legend({ grouping }: { grouping: Grouping }) {
  const { view, address } = shown.value;
  const { facet, order, valueGroup } = grouping;
  const counts = new Int32Array(facet.values.length);
  eachValue(facet, (page, id) => {
    if (view.pageCell[page] >= 0) counts[id]++;
  });
  const most = counts.reduce((a, b) => Math.max(a, b));
  const listed = order.filter((id) => counts[id] || facet.values[id] === address.only);
  return (
    <Paged items={listed} first={12} class="rows legend">
      {(id) => {
        const value = facet.values[id];
        const pressed = value === address.only;
        return (
          <CountRow
            key={id}
            name={value}
            colour={css(groupColour(grouping, valueGroup[id]))}
            count={counts[id]}
            most={most}
            pressed={pressed}
            onClick={() => go({ only: pressed ? "" : value })}
          />
        );
      }}
    </Paged>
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
        {t.hits(pages.length)}
      </h2>
      <SearchNotes />
      <MapThese />
      {!pages.length && <p class="hint">{t.noHits}</p>}
      {address.by && <Colouring />}
      <div class="strip">
        {named.length > 0 && (
          <p class="chips named">
            {named.slice(0, 8).map((place) => (
              <PlaceLink key={`${place.region}/${place.sub}`} place={place} />
            ))}
          </p>
        )}
        {where.length > 1 && <PlaceList places={where} first={3} />}
      </div>
      {pages.length > 0 && (
        <Section title={t.pageList}>
          <PageList key={address.q} pages={pages} />
        </Section>
      )}
      {isOneWord && <TermSteps term={address.q.trim()} />}
    </>
  );
}
