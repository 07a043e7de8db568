/** The side panel. It does everything that the map does, so it serves without WebGL or a pointer. */

import { core } from "../data/core";
import { NO_SELECTION } from "../model/address";
import { goBack } from "../model/goingBack";
import { prepare } from "../model/preparing";
import { address, go, picked, shown } from "../model/state";
import { t } from "../phrases";
import { CellDetails, DocumentDetails, RegionDetails } from "./Details";
import { FilterBar } from "./Filters";
import { Icon, IconButton } from "./Icon";
import { MergeForm } from "./MergeForm";
import { Overview } from "./Overview";
import { subject } from "./positions";
import { Results } from "./Results";
import { SaveMenu } from "./SaveMenu";
import { cycleDetent, detent, isSheet } from "./sheet";
import { TickBar } from "./Ticks";

/** Enter puts the on-screen keyboard away, and shows the hits on the map. */
function onSearchKey({ key, isComposing, target }: KeyboardEvent): void {
  if (key !== "Enter" || isComposing || !isSheet()) return;
  detent.value = "half";
  (target as HTMLElement).blur();
}

function SearchBox() {
  const { q, region, cell, page } = address.value;
  const listing = Boolean(q) && !(region || cell || page);
  const onInput = (event: { currentTarget: HTMLInputElement }) => {
    picked.value = undefined;
    // One search is one entry in the history, however many keys it took.
    go({ ...NO_SELECTION, q: event.currentTarget.value }, listing);
  };
  return (
    <div class="search">
      {listing ? <IconButton name="back" label={t("back")} onClick={goBack} /> : <Icon name="search" />}
      <input
        type="search"
        aria-label={t("search")}
        placeholder={core.text === "none" ? t("search_titles") : t("search_documents")}
        value={q}
        enterkeyhint="search"
        maxLength={200}
        spellcheck={false}
        dir="auto"
        onFocus={prepare}
        onInput={onInput}
        onKeyDown={onSearchKey}
      />
    </div>
  );
}

function Content() {
  const { doc, cell, place, findings } = shown.value;
  if (picked.value) return <MergeForm keywords={picked.value} />;
  if (doc >= 0) return <DocumentDetails doc={doc} />;
  if (cell >= 0) return <CellDetails cell={cell} />;
  if (place) return <RegionDetails place={place} />;
  return findings.length ? <Results /> : <Overview />;
}

let lastClicked: Element | undefined;

/** The first click of a double click may replace its button. The second must not press the replacement. */
function ignoreStrayClick(event: MouseEvent): void {
  if (event.detail > 1 && lastClicked && !lastClicked.isConnected) {
    event.preventDefault();
    event.stopPropagation();
  } else lastClicked = event.target as Element;
}

function SheetButton() {
  const name = detent.value === "full" ? "lower" : "raise";
  return (
    <div class="sheet-button">
      <IconButton name={name} label={t(name)} onClick={cycleDetent} />
    </div>
  );
}

export function Panel() {
  return (
    <aside class="panel" aria-label={t("panel_label")} onClickCapture={ignoreStrayClick}>
      <div class="grip" aria-hidden="true" onClick={cycleDetent} />
      <div class="tools">
        <SearchBox />
        <SaveMenu />
        <SheetButton />
      </div>
      <FilterBar />
      <div class="content" key={subject.value} tabIndex={-1}>
        <Content />
      </div>
      <TickBar />
    </aside>
  );
}
