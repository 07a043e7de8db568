/** Documents as rows, each with its byline and why it matched, and the choice of their order. */

import { contentsOf, facets, isNew, titles, urls } from "../data/core";
import { facetKey } from "../facets/filters";
import { isOrdered } from "../facets/scale";
import { byline, facetName } from "../facets/wording";
import { css, documentColour } from "../map/colours";
import { sortingScale } from "../model/ordering";
import { go, openDocument, shown } from "../model/state";
import { t } from "../phrases";
import { Icon } from "./Icon";
import { GrowingList, Swatch } from "./lists";
import { useLoaded } from "./loading";
import { Marked, Reasons } from "./Reasons";
import { DocumentTick, TickBox } from "./Ticks";

function listedByline(doc: number): string {
  const { address, grouping } = shown.value;
  return byline(doc, (sortingScale(address.sort) ?? grouping?.scale)?.facet);
}

const TELLING_TITLE = 12;

/** A short title such as "Options" needs the document's first words to tell it apart. */
function Opening({ doc }: { doc: number }) {
  const text = useLoaded(async () => (await contentsOf(doc)).text.slice(0, 100), [doc]);
  return <>{[listedByline(doc), text].filter(Boolean).join(" · ")}</>;
}

export function DocumentList({ documents, first = 25 }: { documents: number[]; first?: number }) {
  const { findings } = shown.value;
  return (
    <GrowingList items={documents} first={first} class="pages">
      {(doc) => (
        <li key={doc}>
          <DocumentTick doc={doc} />
          <button type="button" onClick={() => openDocument(doc)}>
            <Swatch colour={css(documentColour(shown.value, doc))} />
            <span>
              <span class="title" dir="auto">
                {isNew(doc) && <span class="new">{t("new")} </span>}
                <Marked text={titles[doc]} />
              </span>
              <small>
                {titles[doc].length < TELLING_TITLE && !findings.length ? (
                  <Opening doc={doc} />
                ) : (
                  listedByline(doc)
                )}
              </small>
              <Reasons doc={doc} title={titles[doc]} />
            </span>
          </button>
          {urls[doc] && (
            <a
              class="icon-button"
              href={urls[doc]}
              target="_blank"
              rel="noopener noreferrer"
              title={t("open")}
              aria-label={t("open_named", { title: titles[doc] })}
            >
              <Icon name="open" />
            </a>
          )}
        </li>
      )}
    </GrowingList>
  );
}

const ORDERS = [
  ...facets.filter(isOrdered).flatMap((facet) => [
    [`-${facetKey(facet)}`, t(facet.numbers ? "highest_first" : "newest_first", { facet: facetName(facet) })],
    [facetKey(facet), t(facet.numbers ? "lowest_first" : "oldest_first", { facet: facetName(facet) })],
  ]),
  ["title", t("by_title")],
];

export function SortedDocuments({ title = t("document_list") }: { title?: string }) {
  const { documents, address, place, findings } = shown.value;
  if (!documents.length) return null;
  const usual = findings.length ? t("best_first") : place ? t("typical_first") : t("as_mapped");
  return (
    <section>
      <div class="sorting">
        {documents.length > 1 && (
          <TickBox documents={documents} label={t("tick_all", { count: documents.length })} />
        )}
        <h3>{title}</h3>
        {documents.length > 1 && (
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
      <DocumentList key={address.q} documents={documents} />
    </section>
  );
}
