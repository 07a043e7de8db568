/** The buttons that take a step. */

import { core } from "../data/core";
import { method } from "../model/method";
import { titleOf } from "../model/names";
import { isFull, type Offers, offersOn } from "../model/offers";
import { mapStep } from "../model/search";
import { shown, takeStep, togglePicked } from "../model/state";
import { lastingSpelling } from "../model/targets";
import { regionAt, sizesOf } from "../model/view";
import { t } from "../phrases";
import { Icon } from "./Icon";
import { Section } from "./lists";
import { useLoaded } from "./loading";

const KINDS = ["enlarge", "focus", "delete"] as const;
type StepKind = (typeof KINDS)[number];

function useOffers(keyword: string): Offers | undefined {
  const { view, address } = shown.value;
  return useLoaded(() => offersOn(view, address.steps, keyword), [view, keyword]);
}

/** A button may be pressed before the offers have loaded. Then this loads them itself. */
async function takeIfPossible(kind: StepKind, keyword: string, loaded?: Offers): Promise<void> {
  const { view, address } = shown.value;
  const offers = loaded ?? (await offersOn(view, address.steps, keyword));
  if (!offers?.[kind].possible || shown.value.address !== address) return;
  takeStep({ kind, keywords: [lastingSpelling(view, offers.target)], name: "" });
}

interface ButtonsProps {
  keyword: string;
  offers?: Offers;
  /** The count that the buttons show until the offers have loaded. */
  count?: number;
  mergeable?: boolean;
}

/** The buttons are enabled while the offers load, or the Tab key would skip them. */
function Buttons({ keyword, offers, count = 0, mergeable }: ButtonsProps) {
  const full = isFull(shown.value.address.steps);
  const byWord =
    method.deletesByWord && offers?.target.place && offers.delete.documents !== offers.focus.documents;
  return (
    <>
      <div class="steps" aria-busy={!offers}>
        {KINDS.map((kind) => (
          <button
            key={kind}
            type="button"
            disabled={full || offers?.[kind].possible === false}
            onClick={() => takeIfPossible(kind, keyword, offers)}
          >
            <b>
              <Icon name={kind} />
              {t(kind)}
            </b>{" "}
            <small>
              {offers || !method.deletesByWord
                ? t("documents", { count: offers?.[kind].documents ?? count })
                : "…"}
            </small>
          </button>
        ))}
        {mergeable && (
          <button type="button" disabled={full} onClick={() => togglePicked(keyword)}>
            <b>
              <Icon name="merge" />
              {t("merge")}
            </b>{" "}
            <small>{t("merge_with")}</small>
          </button>
        )}
      </div>
      {full && <p class="hint">{t("chain_full", { count: core.longestChain })}</p>}
      {byWord && <p class="hint">{t("deletes_by_word", { term: keyword })}</p>}
    </>
  );
}

export function PlaceSteps({ keyword, count }: { keyword: string; count: number }) {
  return <Buttons keyword={keyword} offers={useOffers(keyword)} count={count} mergeable />;
}

/** A word stands for the region of that name if there is one, so the title says which it is. */
export function TermSteps({ term }: { term: string }) {
  const offers = useOffers(term);
  if (!offers) return null;
  const { keyword, place } = offers.target;
  return (
    <Section
      title={
        place
          ? t("reshape_region", { name: titleOf(regionAt(shown.value.view, place)) })
          : t("reshape_by", { term: keyword })
      }
    >
      <p class="hint">{place ? t("acts_on_region") : t("acts_on_word")}</p>
      <Buttons keyword={term} offers={offers} />
    </Section>
  );
}

/** It stands beside the filters if there are any, and otherwise above a search's results. */
export function MapThese({ besideFilters = false }: { besideFilters?: boolean }) {
  const { view, address, hits, counts } = shown.value;
  if (besideFilters !== address.filters.length > 0 || isFull(address.steps)) return null;
  if (!hits || !counts.total || counts.total === sizesOf(view).total) return null;
  return (
    <p class="buttons">
      <button type="button" class="primary" onClick={() => takeStep(mapStep(address))}>
        <Icon name="focus" />
        <span>
          {t("map_these")} <span class="size">· {t("documents", { count: counts.total })}</span>
        </span>
      </button>
    </p>
  );
}
