/** The panel while nothing is open: the regions, trends and breakdown of the whole view, and the help. */

import { core, facets } from "../data/core";
import { skippedNote } from "../facets/skipped";
import { method } from "../model/method";
import { pathOf } from "../model/resolve";
import { goToSteps, shown } from "../model/state";
import { parseStep } from "../model/steps";
import { places, regionsOf } from "../model/view";
import { t } from "../phrases";
import { Breakdown } from "./Breakdown";
import { type Chapter, Chapters } from "./Chapters";
import { Colouring } from "./Colouring";
import { CompareButton } from "./Comparison";
import { SortedDocuments } from "./DocumentList";
import { WhatIsNew } from "./Filters";
import { Icon } from "./Icon";
import { PlaceList, Section } from "./lists";
import { Trends } from "./Trends";

export function Overview() {
  const { view, hits, documents, address } = shown.value;
  const skipped = skippedNote(address, documents.length);
  const regions: Chapter = [
    "regions",
    t("region_list"),
    <>
      {skipped && <p class="hint skipped">{skipped}</p>}
      {core.named.length > 0 && <NamedViews />}
      <Colouring />
      <Section title={t("regions", { count: regionsOf(view).length })} action={<CompareButton />}>
        {method.explanation && <p class="hint">{t(method.explanation)}</p>}
        <PlaceList places={regionsOf(view)} detailed />
      </Section>
      <Trends places={places(view)} always />
      <Help />
    </>,
  ];
  const listing: Chapter | false = documents.length > 0 && [
    "documents",
    t("document_list"),
    <SortedDocuments title={t("documents", { count: documents.length })} />,
  ];
  // A reader who has set a filter came for what it leaves. Any other needs the regions first.
  const leading = hits ? [listing, regions] : [regions, listing];
  return (
    <>
      <h2 class="unseen" tabIndex={-1}>
        {t("whole_map")}
      </h2>
      {!address.steps.length && !hits && <p class="hint intro">{t("intro")}</p>}
      <WhatIsNew />
      <Chapters chapters={[...leading, facets.length > 0 && ["breakdown", t("breakdown"), <Breakdown />]]} />
    </>
  );
}

function NamedViews() {
  const current = pathOf(shown.value.address.steps);
  return (
    <Section title={t("views")}>
      <p class="chips">
        {core.named.map(([title, steps]) => (
          <button
            key={title}
            type="button"
            class="chip"
            aria-pressed={steps.join("/") === current}
            onClick={() => goToSteps(steps.map(parseStep))}
          >
            {title}
          </button>
        ))}
      </p>
    </Section>
  );
}

const EXPLAINED_BUTTONS = [
  "enlarge",
  "focus",
  "delete",
  "merge",
  "undo",
  "flat",
  "reset",
  "save",
  "open",
] as const;

/** Explains the buttons and gestures, for readers who cannot hover. */
function Help() {
  return (
    <details class="help">
      <summary>{t("help")}</summary>
      <p class="by-touch">{t("by_touch")}</p>
      <p class="by-mouse">{t("by_mouse")}</p>
      <ul>
        {EXPLAINED_BUTTONS.map((name) => (
          <li key={name}>
            <Icon name={name} />
            <span>
              <b>{t(name)}</b> {t(`${name}_help`)}
            </span>
          </li>
        ))}
      </ul>
    </details>
  );
}
