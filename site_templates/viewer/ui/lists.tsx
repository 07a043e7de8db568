/** The panel's building blocks. */

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { amountText } from "../facets/scale";
import { markColour } from "../map/colours";
import { NO_SELECTION } from "../model/address";
import { isNamed, nameOf, noteOf, titleOf } from "../model/names";
import { newCounts } from "../model/shown";
import { go, openPlace, shown } from "../model/state";
import { type Place, type Region, regionAt, subregionsOf } from "../model/view";
import { number, t } from "../phrases";
import { Icon } from "./Icon";
import { useLimit } from "./positions";

interface SectionProps {
  title: string;
  /** A button that shares the title's line. */
  action?: ComponentChildren;
  children: ComponentChildren;
}

export function Section({ title, action, children }: SectionProps) {
  return (
    <section>
      {action ? (
        <div class="titled">
          <h3>{title}</h3>
          {action}
        </div>
      ) : (
        <h3>{title}</h3>
      )}
      {children}
    </section>
  );
}

export function Swatch({ colour }: { colour: string }) {
  return <span class="swatch" style={{ background: colour }} />;
}

export function PlaceSwatch({ place }: { place: Place }) {
  return <Swatch colour={markColour(shown.value, place)} />;
}

export function PlaceName({ region }: { region: Region }) {
  return (
    <>
      <b class={isNamed(region) ? undefined : "unnamed"}>{nameOf(region)}</b> {noteOf(region)}
    </>
  );
}

interface GrowingListProps<Item> {
  items: Item[];
  first: number;
  class: string;
  children(item: Item): ComponentChildren;
}

/** A list that grows on request, so that its length costs nothing. */
export function GrowingList<Item>({ items, first, children, class: name }: GrowingListProps<Item>) {
  const [asked, setLimit] = useLimit(`${name} ${items.length} ${JSON.stringify(items[0])}`, first);
  // A button for one more row would take the room of that row.
  const limit = items.length === asked + 1 ? items.length : asked;
  const list = useRef<HTMLUListElement>(null);
  const firstNew = useRef(-1);
  useLayoutEffect(() => {
    list.current?.children[firstNew.current]?.querySelector("button")?.focus({ preventScroll: true });
    firstNew.current = -1;
  }, [limit]);
  const unfold = () => {
    firstNew.current = limit;
    setLimit(limit + Math.max(limit, 50));
  };
  return (
    <>
      <ul class={name} ref={list}>
        {items.slice(0, limit).map(children)}
      </ul>
      {items.length > limit && (
        <button type="button" class="more" onClick={unfold}>
          {t("more", { count: items.length - limit })}
        </button>
      )}
    </>
  );
}

interface RowProps {
  name: string | Region;
  /** A second line. */
  detail?: ComponentChildren;
  colour: string;
  count: number;
  most: number;
  pressed?: boolean;
  /** Further figures, before the count. */
  children?: ComponentChildren;
  onClick(): void;
}

export function CountRow({ name, detail, colour, count, most, pressed, children, onClick }: RowProps) {
  return (
    <li>
      <button type="button" aria-pressed={pressed} onClick={onClick}>
        <Swatch colour={colour} />
        <span class="name">
          {typeof name === "string" ? <b>{name}</b> : <PlaceName region={name} />}
          {detail && <small>{detail}</small>}
        </span>
        {children}
        <span class="bar">
          <span style={{ width: `${(100 * count) / Math.max(most, 1)}%`, background: colour }} />
        </span>
        <span class="count">{number(count)}</span>
      </button>
    </li>
  );
}

/** How many of its documents are new, and the mean that colours the map. */
function PlaceFigures({ place }: { place: Place }) {
  const { means } = shown.value;
  const [news = 0, mean = Number.NaN] = [newCounts(shown.value)?.of(place), means?.of(place)];
  return (
    <>
      {news > 0 && <span class="new">{t("new_count", { count: news })}</span>}
      {means && Number.isFinite(mean) && <span class="figure">{amountText(means.scale, mean)}</span>}
    </>
  );
}

export function PlaceList({
  places,
  first = 30,
  detailed,
}: {
  places: Place[];
  first?: number;
  detailed?: boolean;
}) {
  const { view, counts } = shown.value;
  const most = Math.max(...places.map(counts.of));
  const parts = ({ region }: Place) =>
    subregionsOf(view, region)
      .map((part) => regionAt(view, part))
      .filter(isNamed)
      .map((part, i) => <span key={part.keyword}>{`${i ? " · " : ""}${nameOf(part)}`}</span>);
  return (
    <GrowingList items={places} first={first} class="rows places">
      {(place) => (
        <CountRow
          key={`${place.region}/${place.sub}`}
          name={regionAt(view, place)}
          detail={detailed && parts(place).length > 0 && parts(place)}
          colour={markColour(shown.value, place)}
          count={counts.of(place)}
          most={most}
          onClick={() => openPlace(place)}
        >
          <PlaceFigures place={place} />
        </CountRow>
      )}
    </GrowingList>
  );
}

export function PlaceLink({ place }: { place: Place }) {
  return (
    <button type="button" class="chip" onClick={() => openPlace(place)}>
      <PlaceSwatch place={place} />
      {titleOf(regionAt(shown.value.view, place))}
    </button>
  );
}

/** Each term starts a search, after `query` if there is one. */
export function Terms({ terms, query = "" }: { terms: string[]; query?: string }) {
  return (
    <p class="chips">
      {terms.map((term) => {
        const q = `${query} ${term}`.trim();
        return (
          <button
            key={term}
            type="button"
            class="chip"
            title={t("search_for", { words: q })}
            onClick={() => go({ ...NO_SELECTION, q })}
          >
            <Icon name="search" />
            {term}
          </button>
        );
      })}
    </p>
  );
}
