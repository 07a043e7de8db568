/** The buttons that take a step. */

import { core } from "../data/library";
import { mapStep } from "../model/hits";
import { isFull, type Offers, offersOn } from "../model/offers";
import { shown, takeStep, togglePicked } from "../model/state";
import { lastingSpelling } from "../model/targets";
import { census } from "../model/view";
import { t } from "../phrases";
import { useLoaded } from "./hooks";
import { Icon } from "./Icon";
import { Section } from "./lists";

function useOffers(keyword: string): Offers | undefined {
  const { view, address } = shown.value;
  return useLoaded(() => offersOn(view, address.steps, keyword), [view, keyword]);
}

/** `count` stands on the buttons until the offers have come. */
function Buttons({ offers, count = 0, mergeable }: { offers?: Offers; count?: number; mergeable?: boolean }) {
  const full = isFull(shown.value.address.steps);
  const keyword = offers?.target.keyword ?? "";
  const byWord = core.regionsAreTerms && offers?.target.place && offers.delete.pages !== offers.enlarge.pages;
  return (
    <>
      <div class="steps" aria-busy={!offers}>
        {(["enlarge", "focus", "delete"] as const).map((kind) => (
          <button
            key={kind}
            type="button"
            disabled={full || !offers?.[kind].possible}
            onClick={() => offers && takeStep({ kind, keywords: [lastingSpelling(offers.target)], name: "" })}
          >
            <Icon name={kind} />
            <b>{t[kind]}</b>{" "}
            <small>
              {offers || kind !== "delete" || !core.regionsAreTerms
                ? t.pages(offers?.[kind].pages ?? count)
                : "…"}
            </small>
          </button>
        ))}
        {mergeable && (
          <button type="button" disabled={full || !offers} onClick={() => togglePicked(keyword)}>
            <Icon name="merge" />
            <b>{t.merge}</b> <small>{t.mergeHint}</small>
          </button>
        )}
      </div>
      {full && <p class="hint">{t.chainFull(core.longestChain)}</p>}
      {byWord && <p class="hint">{t.deletesByWord(keyword)}</p>}
    </>
  );
}

export function PlaceSteps({ keyword, count }: { keyword: string; count: number }) {
  return <Buttons offers={useOffers(keyword)} count={count} mergeable />;
}

/** A word stands for the region of that name if there is one, so the title says which it is. */
export function TermSteps({ term }: { term: string }) {
  const offers = useOffers(term);
  if (!offers) return null;
  const { keyword, place } = offers.target;
  return (
    <Section title={place ? t.reshapeRegion(keyword) : t.reshapeBy(keyword)}>
      <p class="hint">{place ? t.actsOnRegion : t.actsOnWord}</p>
      <Buttons offers={offers} />
    </Section>
  );
}

export function MapThese() {
  const { view, address, hits, counts } = shown.value;
  if (!hits || !counts.total || counts.total === census(view).total || isFull(address.steps)) return null;
  return (
    <p class="buttons">
      <button type="button" class="primary" onClick={() => takeStep(mapStep(address))}>
        <Icon name="focus" /> {t.mapThese} · {t.pages(counts.total)}
      </button>
    </p>
  );
}
