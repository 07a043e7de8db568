/** The panel for a search: its hits, where they lie, and notes on a likely typo or on what the index lacks. */

import { wordIndex } from "../data/words";
import type { Finding } from "../model/search";
import { go, shown } from "../model/state";
import { largestFirst, places, regionAt, regionsOf, sizesOf, tally } from "../model/view";
import { t } from "../phrases";
import { plain } from "../search/query";
import { suggestion } from "../search/suggestion";
import { BreakdownChip, FoldedBreakdown, OpenedBreakdown } from "./Breakdown";
import { Colouring } from "./Colouring";
import { SortedDocuments } from "./DocumentList";
import { MapThese, TermSteps } from "./Feedback";
import { PlaceLink, PlaceList } from "./lists";
import { useLoaded } from "./loading";

function orderNote({ clause, unsure }: Finding): string {
  const { view, hits, address } = shown.value;
  const count = tally(
    view,
    clause.unwanted ? unsure : unsure.map((flag, doc) => flag && (hits?.[doc] ?? 0)),
  ).total;
  const phrase = address.q.slice(...clause.span);
  return count ? t(clause.unwanted ? "left_out_in_any_order" : "found_in_any_order", { count, phrase }) : "";
}

function SearchNotes() {
  const { findings, address } = shown.value;
  const index = useLoaded(wordIndex, []);
  const meant = useLoaded(() => suggestion(address.q, findings), [findings]);
  const thinning = index?.mostWords
    ? t("fewer_words", { count: index.mostWords })
    : index && !index.paired
      ? t("fewer_phrases")
      : "";
  return (
    <>
      {meant && (
        <button type="button" class="chip suggestion" onClick={() => go({ q: meant })}>
          {t("did_you_mean", { words: meant })}
        </button>
      )}
      {[...findings.map(orderNote), thinning].filter(Boolean).map((note) => (
        <p key={note} class="hint search-note">
          {note}
        </p>
      ))}
    </>
  );
}

const smallScreen = matchMedia("(max-width: 760px), (max-height: 480px)");

export function Results() {
  const { view, address, documents, counts, findings } = shown.value;
  const isNamed = (name: string) =>
    findings.every(({ clause, whole }) => plain(name).search(whole.pattern) >= 0 !== clause.unwanted);
  const isOneWord = !/^[-−－]|[\s"“「]/.test(address.q.trim());
  const named = places(view)
    .filter(sizesOf(view).of)
    .filter((place) => {
      const { keyword, companion, mixed } = regionAt(view, place);
      return !mixed && findings.some(({ clause }) => !clause.unwanted) && [keyword, companion].some(isNamed);
    });
  const where = largestFirst(regionsOf(view), counts).filter(counts.of);
  return (
    <>
      <h2 tabIndex={-1} aria-live="polite">
        {t("found", { count: documents.length })}
      </h2>
      <SearchNotes />
      {!documents.length && <p class="hint">{t("nothing_found")}</p>}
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
      <SortedDocuments />
      {isOneWord && <TermSteps term={address.q.trim()} />}
    </>
  );
}
