/** What a reader should know of a search's result: a likely slip, unknown word order, a thinned index. */

import { wordIndex } from "../data/words";
import type { Finding } from "../model/search";
import { go, shown } from "../model/state";
import { tally } from "../model/view";
import { t } from "../phrases";
import { suggestion } from "../search/suggestion";
import { useLoaded } from "./hooks";

function orderNote({ clause, unsure }: Finding): string {
  const { view, hits, address } = shown.value;
  const count = tally(
    view,
    clause.unwanted ? unsure : unsure.map((flag, page) => flag && (hits?.[page] ?? 0)),
  ).total;
  const phrase = address.q.slice(...clause.span);
  return count ? t(clause.unwanted ? "left_out_in_any_order" : "found_in_any_order", { count, phrase }) : "";
}

export function SearchNotes() {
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
