/** The panel for what is open: a region, a cell or a document. */

import type { ComponentChildren } from "preact";
import { contentsOf, core, facets, isNew, titles, urls, valuesOf } from "../data/core";
import { linksOf } from "../data/related";
import { byline, plainValue } from "../facets/wording";
import { goBack } from "../model/goingBack";
import { valueCounts } from "../model/grouping";
import { method } from "../model/method";
import { fitOf, isNamed, nameOf, titleOf } from "../model/names";
import { shown } from "../model/state";
import { documentsWhere, holds, type Place, regionAt, sizesOf, subregionsOf } from "../model/view";
import { number, t } from "../phrases";
import { Breakdown } from "./Breakdown";
import { Chapters } from "./Chapters";
import { Colouring } from "./Colouring";
import { DocumentList, SortedDocuments } from "./DocumentList";
import { PlaceSteps, TermSteps } from "./Feedback";
import { WhatIsNew } from "./Filters";
import { Icon, IconButton } from "./Icon";
import { PlaceLink, PlaceList, PlaceSwatch, Section, Terms } from "./lists";
import { useLoaded } from "./loading";
import { Members } from "./Members";
import { Marked } from "./Reasons";
import { DocumentTick } from "./Ticks";
import { Trends } from "./Trends";

function Heading({ children, note, doc }: { children: ComponentChildren; note: string; doc?: number }) {
  return (
    <div class="heading">
      <IconButton name="back" label={t("back")} onClick={goBack} />
      <div>
        <h2 tabIndex={-1} dir="auto">
          {children}
        </h2>
        <p class="hint">{note}</p>
      </div>
      {doc !== undefined && <DocumentTick doc={doc} />}
    </div>
  );
}

function countNote(all: number): string {
  const { hits, documents } = shown.value;
  return hits ? t("found_of", { found: documents.length, count: all }) : t("documents", { count: all });
}

/** Links to the region and the sub-region that a cell lies in. */
function PlacesOfCell({ cell }: { cell: number }) {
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
  const region = regionAt(view, place);
  const { keyword, companion, terms, subregions } = region;
  const count = sizesOf(view).of(place);
  const within = place.sub < 0 ? "" : `${nameOf(view.regions[place.region])} · `;
  const listing = (
    <>
      <WhatIsNew />
      {!shown.value.documents.length && <p class="hint">{t("found", { count: 0 })}</p>}
      <SortedDocuments title={t("documents", { count: shown.value.documents.length })} />
      {place.sub < 0 && <AlsoHere place={place} />}
    </>
  );
  const topic = (
    <>
      {count > 0 && fitOf(region) && <p class="hint fit">{fitOf(region)}</p>}
      {subregions.length > 0 && (
        <Section title={t("subregion_list")}>
          <PlaceList places={subregionsOf(view, place.region)} first={8} />
        </Section>
      )}
      {terms.length > 0 && (
        <Section title={t("terms")}>
          <Terms terms={terms} />
        </Section>
      )}
      <ByQuery place={place} />
    </>
  );
  const breakdown = (
    <>
      {address.by && <Colouring />}
      <Breakdown />
      <Trends places={place.sub < 0 ? [place, ...subregionsOf(view, place.region)] : [place]} />
    </>
  );
  return (
    <>
      <Heading note={within + countNote(count)}>
        <PlaceSwatch place={place} />
        <span class={isNamed(region) ? undefined : "unnamed"}>{nameOf(region)}</span>{" "}
        <span class="companion">{region.mixed ? "" : companion}</span>
      </Heading>
      {method.isTerm(place) ? <TermSteps term={keyword} /> : <PlaceSteps keyword={keyword} count={count} />}
      <Chapters
        chapters={[
          ["documents", t("document_list"), listing],
          ["topic", subregions.length ? t("subregion_list") : t("terms"), topic],
          (facets.length > 0 || address.by !== "") && ["breakdown", t("breakdown"), breakdown],
        ]}
      />
    </>
  );
}

function AlsoHere({ place }: { place: Place }) {
  const { view, hits } = shown.value;
  const documents = documentsWhere(
    view,
    (doc, cell) =>
      view.documentAlso[doc] === place.region && !holds(view, place, cell) && (!hits || hits[doc]),
  );
  return documents.length ? (
    <Section title={t("also_here")}>
      <DocumentList documents={documents} />
    </Section>
  ) : null;
}

/** Python ranks each query's terms only for the regions that it finds. Other places show only counts. */
function ByQuery({ place }: { place: Place }) {
  const { view, documents } = shown.value;
  const facet = facets.find(({ kind }) => kind === "query");
  if (!facet || !documents.length) return null;
  const counts = valueCounts(facet, documents);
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
  const count = sizesOf(view).cells[cell];
  return (
    <>
      <Heading note={count ? countNote(count) : t("empty_cell")}>
        {view.cellKeywords(cell).join(" · ") || titleOf(view.regions[view.cellRegion[cell]])}
      </Heading>
      <PlacesOfCell cell={cell} />
      <SortedDocuments />
    </>
  );
}

export function DocumentDetails({ doc }: { doc: number }) {
  const { view } = shown.value;
  const contents = useLoaded(() => contentsOf(doc), [doc]);
  const links = useLoaded(() => linksOf(doc), [doc]);
  const cell = view.documentCell[doc];
  const also = view.documentAlso[doc] ?? -1;
  const columns = facets.filter(
    (facet) => ["query", "column"].includes(facet.kind) && valuesOf(facet, doc).length,
  );
  return (
    <>
      <Heading note={byline(doc)} doc={doc}>
        <Marked text={titles[doc]} />
      </Heading>
      {isNew(doc) && <p class="new">{t("new_since")}</p>}
      <PlacesOfCell cell={cell} />
      {contents?.text && (
        <p class={`text ${core.text}`} dir="auto">
          <Marked text={contents.text} />
        </p>
      )}
      {columns.map((facet) => (
        <p key={facet.name} class="hint">
          {facet.kind === "query" ? t("query") : facet.name}:{" "}
          {valuesOf(facet, doc)
            .map((value) => plainValue(facet, value))
            .join("; ")}
        </p>
      ))}
      {urls[doc] && (
        <a class="primary" href={urls[doc]} target="_blank" rel="noopener noreferrer">
          {t("open")} <Icon name="open" />
        </a>
      )}
      {also >= 0 && also !== view.cellRegion[cell] && (
        <Section title={t("also_in")}>
          <PlaceLink place={{ region: also, sub: -1 }} />
        </Section>
      )}
      <Members doc={doc} />
      <Related title={t("links_to")} documents={links?.to} />
      <Related title={t("linked_from")} documents={links?.from} />
      <Related title={t("similar")} documents={contents?.similar} />
    </>
  );
}

/** Lists those of the documents that are in the view, if any are. */
function Related({ title, documents = [] }: { title: string; documents?: number[] }) {
  const mapped = documents.filter((doc) => shown.value.view.documentCell[doc] >= 0);
  if (mapped.length === 0) return null;
  return (
    <Section title={title}>
      <DocumentList documents={mapped} first={5} />
    </Section>
  );
}
