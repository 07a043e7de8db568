/** The panel for what is open: a region, a cell or a page. */

import type { ComponentChildren } from "preact";
import { core, facets, isNew, readingOf, titles, urls, valuesOf } from "../data/library";
import { byline } from "../facets/bylines";
import { goBack } from "../model/closing";
import { valueCounts } from "../model/grouping";
import { shown } from "../model/state";
import { isTerm } from "../model/targets";
import { census, holds, type Place, pagesWhere, regionAt, subregionsOf } from "../model/view";
import { number, t } from "../phrases";
import { Breakdown } from "./Breakdown";
import { Colouring } from "./Colouring";
import { PlaceSteps, TermSteps } from "./Feedback";
import { useLoaded } from "./hooks";
import { Icon, IconButton } from "./Icon";
import { PlaceLink, PlaceList, PlaceSwatch, Section, Terms } from "./lists";
import { PageLinks } from "./PageLinks";
import { PageList } from "./PageList";
import { Marked } from "./Reasons";
import { SortedPages } from "./SortedPages";
import { Trends } from "./Trends";
import { WhatIsNew } from "./WhatIsNew";

function Heading({ children, note }: { children: ComponentChildren; note: string }) {
  return (
    <div class="heading">
      <IconButton name="back" label={t("back")} onClick={goBack} />
      <div>
        <h2 tabIndex={-1} dir="auto">
          {children}
        </h2>
        <p class="hint">{note}</p>
      </div>
    </div>
  );
}

function countNote(all: number): string {
  const { hits, pages } = shown.value;
  return hits ? t("found_of", { found: pages.length, count: all }) : t("documents", { count: all });
}

/** Links to the region and the sub-region that a cell lies in. */
function Whereabouts({ cell }: { cell: number }) {
  const { view } = shown.value;
  const [region, sub] = [view.cellRegion[cell], view.cellSubregion[cell]];
  return (
    <p class="chips">
      <PlaceLink place={{ region, sub: -1 }} />
      {sub >= 0 && <PlaceLink place={{ region, sub }} />}
    </p>
  );
}

export function RegionDetails({ place }: { place: Place }) {
  const { view, address } = shown.value;
  const { keyword, companion, terms, subregions } = regionAt(view, place);
  const count = census(view).of(place);
  const within = place.sub < 0 ? "" : `${view.regions[place.region].keyword} · `;
  return (
    <>
      <Heading note={within + countNote(count)}>
        <PlaceSwatch place={place} />
        {keyword} <span class="companion">{companion}</span>
      </Heading>
      {isTerm(place) ? <TermSteps term={keyword} /> : <PlaceSteps keyword={keyword} count={count} />}
      {terms.length > 0 && (
        <Section title={t("terms")}>
          <Terms terms={terms} />
        </Section>
      )}
      {subregions.length > 0 && (
        <Section title={t("subregion_list")}>
          <PlaceList places={subregionsOf(view, place.region)} first={8} />
        </Section>
      )}
      <ByQuery place={place} />
      <WhatIsNew />
      <Trends places={place.sub < 0 ? [place, ...subregionsOf(view, place.region)] : [place]} />
      {address.by && <Colouring />}
      <Breakdown brief />
      <SortedPages />
      {place.sub < 0 && <AlsoHere place={place} />}
    </>
  );
}

function AlsoHere({ place }: { place: Place }) {
  const { view, hits } = shown.value;
  const pages = pagesWhere(
    view,
    (page, cell) =>
      view.pageAlso[page] === place.region && !holds(view, place, cell) && (!hits || hits[page]),
  );
  return pages.length ? (
    <Section title={t("also_here")}>
      <PageList pages={pages} />
    </Section>
  ) : null;
}

/** Python ranks each query's terms only for the regions that it finds; any place has the counts. */
function ByQuery({ place }: { place: Place }) {
  const { view, pages } = shown.value;
  const facet = facets.find(({ kind }) => kind === "query");
  if (!facet || !pages.length) return null;
  const counts = valueCounts(facet, pages);
  const termsOf = new Map(regionAt(view, place).byQuery);
  const parts = facet.values.map((query, id) => ({
    query,
    terms: termsOf.get(query) ?? [],
    count: counts[id],
  }));
  return (
    <Section title={t("by_query")}>
      {parts
        .filter(({ count }) => count)
        .sort((a, b) => b.count - a.count)
        .map(({ query, terms, count }) => (
          <div key={query} class="part">
            <h4>
              {query} <span class="count">{number(count)}</span>
            </h4>
            <Terms terms={terms} query={query} />
          </div>
        ))}
    </Section>
  );
}

export function CellDetails({ cell }: { cell: number }) {
  const { view } = shown.value;
  const count = census(view).cells[cell];
  return (
    <>
      <Heading note={count ? countNote(count) : t("empty_cell")}>
        {view.cellKeywords(cell).join(" · ") || view.regions[view.cellRegion[cell]].keyword}
      </Heading>
      <Whereabouts cell={cell} />
      <SortedPages />
    </>
  );
}

export function PageDetails({ page }: { page: number }) {
  const { view } = shown.value;
  const reading = useLoaded(() => readingOf(page), [page]);
  const similar = reading?.similar.filter((other) => view.pageCell[other] >= 0) ?? [];
  const cell = view.pageCell[page];
  const also = view.pageAlso[page] ?? -1;
  const columns = facets.filter(
    (facet) => ["query", "column"].includes(facet.kind) && valuesOf(facet, page).length,
  );
  return (
    <>
      <Heading note={byline(page)}>
        <Marked text={titles[page]} />
      </Heading>
      {isNew(page) && <p class="new">{t("new_since")}</p>}
      <Whereabouts cell={cell} />
      {reading?.text && (
        <p class={`text ${core.text}`} dir="auto">
          <Marked text={reading.text} />
        </p>
      )}
      {columns.map((facet) => (
        <p key={facet.name} class="hint">
          {facet.kind === "query" ? t("query") : facet.name}: {valuesOf(facet, page).join("; ")}
        </p>
      ))}
      {urls[page] && (
        <a class="primary" href={urls[page]} target="_blank" rel="noopener noreferrer">
          {t("open")} <Icon name="open" />
        </a>
      )}
      {also >= 0 && also !== view.cellRegion[cell] && (
        <Section title={t("also_in")}>
          <PlaceLink place={{ region: also, sub: -1 }} />
        </Section>
      )}
      <PageLinks page={page} />
      {similar.length > 0 && (
        <Section title={t("similar")}>
          <PageList pages={similar} />
        </Section>
      )}
    </>
  );
}
