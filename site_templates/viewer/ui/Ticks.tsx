/** The boxes by which a reader gathers documents, and the bar that says what has been gathered. */

import { useState } from "preact/hooks";
import { titles } from "../data/core";
import { openDocument, tick, ticked } from "../model/state";
import { t } from "../phrases";
import { GrowingList } from "./lists";
import { openMenu } from "./Menu";

/** One box for all the `documents`. It shows a dash while only some of them are ticked. */
export function TickBox({ documents, label }: { documents: number[]; label: string }) {
  const count = documents.filter((doc) => ticked.value.has(doc)).length;
  return (
    <label class="tick-box" title={label}>
      <input
        type="checkbox"
        aria-label={label}
        checked={count === documents.length}
        indeterminate={count > 0 && count < documents.length}
        onChange={(event) => tick(documents, event.currentTarget.checked)}
      />
    </label>
  );
}

export function DocumentTick({ doc }: { doc: number }) {
  return <TickBox documents={[doc]} label={t("tick_named", { title: titles[doc] })} />;
}

function TickedList({ documents }: { documents: number[] }) {
  return (
    <div class="ticked-list">
      <GrowingList items={documents} first={25} class="rows">
        {(doc) => (
          <li key={doc}>
            <DocumentTick doc={doc} />
            <button type="button" onClick={() => openDocument(doc)}>
              <span class="name">{titles[doc]}</span>
            </button>
          </li>
        )}
      </GrowingList>
    </div>
  );
}

/** It stands at the foot of the panel, so that a first tick moves no row from under the pointer. */
export function TickBar() {
  const [listed, setListed] = useState(false);
  const documents = [...ticked.value];
  if (!documents.length) return null;
  return (
    <section class="ticked" aria-label={t("ticked", { count: documents.length })}>
      <div class="chips">
        <button type="button" class="chip" aria-expanded={listed} onClick={() => setListed(!listed)}>
          {t("ticked", { count: documents.length })}
        </button>
        <button type="button" class="chip" onClick={() => openMenu("save")}>
          {t("save_ticked")}
        </button>
        <button type="button" class="more" onClick={() => tick(documents, false)}>
          {t("untick_all")}
        </button>
      </div>
      {listed && <TickedList documents={documents} />}
    </section>
  );
}
