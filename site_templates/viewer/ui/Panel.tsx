/** The side panel. It does everything that the map does, so it serves without WebGL or a pointer. */

import { useLayoutEffect, useRef } from "preact/hooks";
import { core } from "../data/library";
import { hashOf, NO_SELECTION } from "../model/address";
import { prepareSearch } from "../model/search";
import { address, go, picked, shown } from "../model/state";
import { t } from "../phrases";
import { CellDetails, PageDetails, RegionDetails } from "./Details";
import { Icon } from "./Icon";
import { MergeForm } from "./MergeForm";
import { Overview, Results } from "./Overview";
import { SaveMenu } from "./SaveMenu";

function SearchBox() {
  const onInput = (event: { currentTarget: HTMLInputElement }) => {
    const { q, region, cell, page } = address.value;
    picked.value = undefined;
    // One search is one entry in the history, however many keys it took.
    go({ ...NO_SELECTION, q: event.currentTarget.value }, Boolean(q) && !(region || cell || page));
  };
  return (
    <label class="search">
      <Icon name="search" />
      <input
        type="search"
        aria-label={t.search}
        placeholder={core.text === "none" ? t.searchTitles : t.searchHint}
        value={address.value.q}
        maxLength={200}
        spellcheck={false}
        dir="auto"
        onFocus={prepareSearch}
        onInput={onInput}
      />
    </label>
  );
}

function Content() {
  const { page, cell, place, findings } = shown.value;
  if (picked.value) return <MergeForm keywords={picked.value} />;
  if (page >= 0) return <PageDetails page={page} />;
  if (cell >= 0) return <CellDetails cell={cell} />;
  if (place) return <RegionDetails place={place} />;
  return findings.length ? <Results /> : <Overview />;
}

let lastClicked: Element | undefined;

/** The second click of a double click must not land on whatever has taken the place of the first one's button. */
function ignoreStrayClick(event: MouseEvent): void {
  if (event.detail > 1 && lastClicked && !lastClicked.isConnected) {
    event.preventDefault();
    event.stopPropagation();
  } else lastClicked = event.target as Element;
}

export function Panel() {
  const content = useRef<HTMLDivElement>(null);
  const now = shown.value.address;
  const subject = picked.value ? "merge" : hashOf({ ...now, by: "", only: "", q: now.q && "?" });
  const first = useRef(subject);
  useLayoutEffect(() => {
    // The control that was pressed has gone with the old content, and the keyboard must not be left nowhere.
    if (first.current !== subject && document.hasFocus() && document.activeElement === document.body) {
      content.current?.querySelector("h2")?.focus({ preventScroll: true });
    }
    first.current = "";
  }, [subject]);
  return (
    <aside class="panel" aria-label={t.panel} onClickCapture={ignoreStrayClick}>
      <div class="tools">
        <SearchBox />
        <SaveMenu />
      </div>
      <div class="content" key={subject} ref={content}>
        <Content />
      </div>
    </aside>
  );
}
