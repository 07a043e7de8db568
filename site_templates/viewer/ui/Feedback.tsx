/** The four steps: their buttons, and the form that puts a merge together. */

import { useState } from "preact/hooks";
import { targetOf } from "../model/kept";
import { foreseen, nameIsTaken } from "../model/resolve";
import type { Shown } from "../model/shown";
import { picked, shown, takeStep, togglePicked } from "../model/state";
import { mergedName } from "../model/steps";
import { census, findPlace, pagesWhere, regionAt, regionsOf, tally } from "../model/view";
import { number, t } from "../phrases";
import { useLoaded } from "./hooks";
import { Icon } from "./Icon";
import { PlaceSwatch } from "./lists";

/** Where maps are trained on terms, a delete takes every page with the keyword, in any region. */
async function reachOf({ view, address }: Shown, keyword: string) {
  const count = tally(view, (await targetOf(view, keyword)).pages).total;
  const [focused, left] = await Promise.all(
    (["focus", "delete"] as const).map((kind) =>
      foreseen(address.steps, { kind, keywords: [keyword], name: "" }),
    ),
  );
  return {
    enlarge: count,
    focus: focused ? census(focused).total : count,
    delete: left ? pagesWhere(view, (page) => !(left.pageCell[page] >= 0)).length : count,
  };
}

export function StepButtons({
  keyword,
  count,
  mergeable,
}: {
  keyword: string;
  count: number;
  mergeable?: boolean;
}) {
  const now = shown.value;
  const reach = useLoaded(() => reachOf(now, keyword), [now.view, keyword]);
  const pages = reach ?? { enlarge: count, focus: count, delete: count };
  const impossible = { enlarge: false, focus: !pages.focus, delete: pages.delete === census(now.view).total };
  return (
    <div class="steps">
      {(["enlarge", "focus", "delete"] as const).map((kind) => (
        <button
          key={kind}
          type="button"
          disabled={impossible[kind]}
          onClick={() => takeStep(kind, [keyword])}
        >
          <Icon name={kind} />
          <b>{t[kind]}</b> <small>{t.pages(pages[kind])}</small>
        </button>
      ))}
      {mergeable && (
        <button type="button" onClick={() => togglePicked(keyword)}>
          <Icon name="merge" />
          <b>{t.merge}</b> <small>{t.mergeHint}</small>
        </button>
      )}
    </div>
  );
}

export function MergeForm({ keywords }: { keywords: string[] }) {
  const { view } = shown.value;
  const [typed, setTyped] = useState("");
  const name = typed.trim();
  const chosen = keywords.flatMap((keyword) => findPlace(view, keyword) ?? []);
  const counts = census(view);
  const taken = nameIsTaken(view, { kind: "merge", keywords, name });
  const ready = !taken && (keywords.length > 1 || (keywords.length === 1 && name));
  const renaming = keywords.length === 1 && name;
  const submit = (event: Event) => {
    event.preventDefault();
    takeStep("merge", keywords, name);
  };
  const cancel = () => {
    picked.value = undefined;
  };
  return (
    <form class="merge" onSubmit={submit}>
      <h2 tabIndex={-1}>{t.mergeTitle}</h2>
      <p class="hint">{t.mergeIntro}</p>
      <label class="field">
        {t.mergeName}
        <input
          type="text"
          value={typed}
          maxLength={80}
          placeholder={mergedName({ kind: "merge", keywords, name: "" })}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
      </label>
      {taken && <p role="alert">{t.nameTaken}</p>}
      <p class="buttons">
        <button type="submit" class="primary" disabled={!ready}>
          {renaming ? t.rename : t.merge} ·{" "}
          {t.pages(chosen.reduce((sum, place) => sum + counts.of(place), 0))}
        </button>
        <button type="button" class="more" onClick={cancel}>
          {t.cancel}
        </button>
      </p>
      <ul class="rows">
        {[...chosen.filter(({ sub }) => sub >= 0), ...regionsOf(view)].map((place) => {
          const { keyword, companion } = regionAt(view, place);
          return (
            <li key={keyword}>
              <label>
                <input
                  type="checkbox"
                  checked={keywords.includes(keyword)}
                  onChange={() => togglePicked(keyword)}
                />
                <PlaceSwatch place={place} />
                <span class="name">
                  <b>{keyword}</b> {companion}
                </span>
                <span class="count">{number(counts.of(place))}</span>
              </label>
            </li>
          );
        })}
      </ul>
    </form>
  );
}
