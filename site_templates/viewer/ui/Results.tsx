/** The panel for a search: its hits, where they lie, and notes on a likely typo or on what the index lacks. */

import { core } from "../data/core";
import { wordIndex } from "../data/words";
import { type Finding, possibleHits } from "../model/search";
import { go, shown } from "../model/state";
import { largestFirst, places, regionAt, regionsOf, sizesOf } from "../model/view";
import { t } from "../phrases";
import { plain } from "../search/query";
import { suggestion } from "../search/suggestion";
import { BreakdownChip, FoldedBreakdown, OpenedBreakdown } from "./Breakdown";
import { Colouring } from "./Colouring";
import { DocumentList, SortedDocuments } from "./DocumentList";
import { MapThese, TermSteps } from "./Feedback";
import { PlaceLink, PlaceList } from "./lists";
import { useLoaded } from "./loading";

/** A minus takes away only the documents that surely hold its phrase. */
function orderNote({ clause, unsure }: Finding): string {
  const { documents, address } = shown.value;
  const count = clause.unwanted ? documents.filter((doc) => unsure[doc]).length : 0;
  return count ? t("may_still_hold", { count, phrase: address.q.slice(...clause.span) }) : "";
}

/** Says what has taken the hits away, if the search itself has some. */
function NoHits() {
  const { unfiltered, found, findings, address } = shown.value;
  if (unfiltered.length) {
    return (
      <p class="hint search-note">
        {t("hidden_by_filters", { count: unfiltered.length })}{" "}
        <button type="button" class="chip" onClick={() => go({ filters: [] })}>
          {t("search_unfiltered")}
        </button>
      </p>
    );
  }
  const count = address.steps.length ? (found ?? []).slice(0, core.firstSize).filter(Boolean).length : 0;
  if (count) return <p class="hint search-note">{t("hidden_by_steps", { count })}</p>;
  const offersOthers = findings.some(({ unsure }) => unsure.includes(1));
  return offersOthers ? null : <p class="hint">{t("nothing_found")}</p>;
}

function PossibleHits() {
  const { address, view, findings, documents: hits } = shown.value;
  const documents = useLoaded(() => possibleHits(address, view), [findings, address.filters]);
  if (!documents?.length) return null;
  return (
    <section class="possible">
      <h3>{t("possible_hits", { count: documents.length })}</h3>
      <p class="hint search-note">{t("possible_hits_note")}</p>
      <DocumentList key={address.q} documents={documents} first={hits.length ? 3 : 10} />
    </section>
  );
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
  const [{ clause: first }, ...further] = findings;
  const isOneWord = !(further.length || first.quoted || first.unwanted || first.negation);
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
      {!documents.length && <NoHits />}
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
      <PossibleHits />
      {isOneWord && <TermSteps term={address.q.trim()} />}
    </>
  );
}
