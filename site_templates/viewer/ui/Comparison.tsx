/** A table of the regions by the values of a facet. It takes the map's place, so the panel works beside it. */

import { useLayoutEffect, useRef } from "preact/hooks";
import { type Facet, facets } from "../data/core";
import { type Column, type Crosstab, crosstabOf } from "../facets/crosstab";
import { choosing, chosenOf, facetAt, facetKey } from "../facets/filters";
import type { Rate } from "../facets/rates";
import { isOrdered } from "../facets/scale";
import { facetName, rateText, standingMark } from "../facets/wording";
import { NO_SELECTION } from "../model/address";
import { close } from "../model/goingBack";
import { titleOf } from "../model/names";
import { viewWithoutFilter } from "../model/shown";
import { go, shown } from "../model/state";
import { type Place, regionAt, regionsOf, subregionsOf } from "../model/view";
import { number, percent, t } from "../phrases";
import { download } from "../save/files";
import { crosstabFile } from "../save/tables";
import { IconButton } from "./Icon";
import { PlaceSwatch } from "./lists";
import { detent } from "./sheet";

/** The table starts with the facet that colours the map, or else with the one of the fewest values. */
function firstFacet(): Facet {
  const rank = (facet: Facet) =>
    isOrdered(facet) || facet.values.length < 2 ? Number.MAX_VALUE : facet.values.length;
  return shown.value.grouping?.facet ?? facets.toSorted((a, b) => rank(a) - rank(b))[0];
}

export function CompareButton() {
  const { compare } = shown.value.address;
  if (!facets.length) return null;
  const toggle = () => {
    if (compare) return close({ compare: "" });
    detent.value = "peek";
    go({ compare: facetKey(firstFacet()) });
  };
  return (
    <button type="button" class="more" aria-pressed={Boolean(compare)} onClick={toggle}>
      {t("compare")}
    </button>
  );
}

interface CellProps {
  facet: Facet;
  /** Without a place the cell is a column's total, and without a column a row's. */
  place?: Place;
  column?: Column;
  count: number;
  rate?: Rate;
  share: number;
}

/** A press lists exactly the documents that the cell counts. */
function Cell({ facet, place, column, count, rate, share }: CellProps) {
  const { view, address, place: open } = shown.value;
  const values = column ? column.values : [];
  const figures = (
    <>
      <b>
        {rate && standingMark(rate)}
        {percent(share)}
      </b>{" "}
      <small>{number(count)}</small>
    </>
  );
  const shade = rate?.standing ? (rate.standing > 0 ? "above" : "below") : undefined;
  if (!values || !count) return <td class={shade}>{figures}</td>;
  const [region, sub] = place
    ? [view.regions[place.region].keyword, place.sub < 0 ? "" : regionAt(view, place).keyword]
    : ["", ""];
  const isOpen = open?.region === place?.region && open?.sub === place?.sub;
  return (
    <td class={shade}>
      <button
        type="button"
        title={rate && place && rateText(rate)}
        aria-pressed={isOpen && `${chosenOf(address.filters, facet)}` === `${values}`}
        onClick={() =>
          go({ ...NO_SELECTION, region, sub, filters: choosing(address.filters, facet, values) })
        }
      >
        {figures}
      </button>
    </td>
  );
}

function Row({ facet, table, place }: { facet: Facet; table: Crosstab; place: Place }) {
  const { count, rates } = table.row(place);
  if (!count) return null;
  return (
    <tr class={place.sub < 0 ? undefined : "part-row"}>
      <th scope="row">
        <PlaceSwatch place={place} /> {titleOf(regionAt(shown.value.view, place), 2)}
      </th>
      <Cell facet={facet} place={place} count={count} share={count / table.total} />
      {table.columns.map((column, i) => (
        <Cell
          key={i}
          {...{ facet, place, column }}
          count={rates[i].count}
          share={rates[i].share}
          rate={rates[i]}
        />
      ))}
    </tr>
  );
}

/** The open region is followed by its sub-regions. */
function Table({ facet, table }: { facet: Facet; table: Crosstab }) {
  const { view, place: open } = shown.value;
  const places = regionsOf(view).flatMap((place) =>
    place.region === open?.region ? [place, ...subregionsOf(view, place.region)] : [place],
  );
  return (
    <table>
      <thead>
        <tr>
          {[t("region"), t("all"), ...table.columns.map(({ name }) => name)].map((name, i) => (
            <th key={i} scope="col" title={name}>
              <span>
                <bdi>{name}</bdi>
              </span>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {places.map((place) => (
          <Row key={`${place.region}/${place.sub}`} facet={facet} table={table} place={place} />
        ))}
        <tr>
          <th scope="row">{t("all")}</th>
          <Cell facet={facet} count={table.total} share={1} />
          {table.columns.map((column, i) => (
            <Cell key={i} facet={facet} column={column} count={column.documents.length} share={1} />
          ))}
        </tr>
      </tbody>
    </table>
  );
}

function OpenComparison({ facet }: { facet: Facet }) {
  const { view } = shown.value;
  const table = crosstabOf(view, facet, viewWithoutFilter(shown.value, facet));
  const frame = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const section = frame.current as HTMLElement;
    section.focus();
    // A phone's sheet rises when a cell is pressed, which must not hide that cell.
    const observer = new ResizeObserver(() =>
      section.querySelector("td :focus")?.scrollIntoView({ block: "nearest", inline: "nearest" }),
    );
    observer.observe(section);
    return () => observer.disconnect();
  }, []);
  return (
    <section class="comparison" ref={frame} tabIndex={-1} aria-label={t("compare")}>
      <header>
        <label>
          {t("compare_by")}{" "}
          <select
            value={facetKey(facet)}
            onChange={(event) => go({ compare: event.currentTarget.value }, true)}
          >
            {[...new Set([...facets, facet])].map((each) => (
              <option key={facetKey(each)} value={facetKey(each)}>
                {facetName(each)}
              </option>
            ))}
          </select>
        </label>
        {table.total > 0 && (
          <IconButton
            name="save"
            label={t("download_table")}
            onClick={() => download("comparison.csv", crosstabFile(view, table))}
          />
        )}
        <IconButton name="close" label={t("back_to_map")} onClick={() => close({ compare: "" })} />
      </header>
      {table.total ? <Table facet={facet} table={table} /> : <p class="hint">{t("found", { count: 0 })}</p>}
      <p class="hint">{t("compare_note")}</p>
    </section>
  );
}

export function Comparison() {
  const facet = facetAt(shown.value.address.compare);
  return facet ? <OpenComparison facet={facet} /> : null;
}
