/** The form that puts a merge together. */

import { useState } from "preact/hooks";
import { mergedSize } from "../model/offers";
import { nameIsTaken } from "../model/outcome";
import { picked, shown, takeStep, togglePicked } from "../model/state";
import { byFold, mergedName, type Step } from "../model/steps";
import { findPlace, regionAt, regionsOf, sizesOf, subregionsOf } from "../model/view";
import { number, t } from "../phrases";
import { PlaceName, PlaceSwatch } from "./lists";
import { useLoaded } from "./loading";

export function MergeForm({ keywords }: { keywords: string[] }) {
  const { view, address } = shown.value;
  const [typed, setTyped] = useState("");
  const name = typed.trim();
  const chosen = keywords.flatMap((keyword) => findPlace(view, keyword) ?? []);
  const counts = sizesOf(view);
  const step: Step = { kind: "merge", keywords, name };
  const count = useLoaded(() => mergedSize(view, address.steps, step), [view, keywords, name]);
  const automatic = mergedName("", keywords.toSorted(byFold));
  const taken = nameIsTaken(view, name || automatic, keywords);
  const ready = !taken && (keywords.length > 1 || (keywords.length === 1 && name && name !== keywords[0]));
  // Once a sub-region is picked its region stays unfolded, so that no row moves away under the pointer.
  const [unfolded] = useState(() => new Set<number>());
  for (const { region, sub } of chosen) if (sub >= 0) unfolded.add(region);
  const rows = regionsOf(view).flatMap((place) => [
    place,
    ...(unfolded.has(place.region) ? subregionsOf(view, place.region) : []),
  ]);
  const renaming = keywords.length === 1 && name;
  const submit = (event: Event) => {
    event.preventDefault();
    takeStep(step);
  };
  const cancel = () => {
    picked.value = undefined;
  };
  return (
    <form class="merge" onSubmit={submit}>
      <h2 tabIndex={-1}>{t("merge_title")}</h2>
      <p class="hint">{t("merge_intro")}</p>
      <label class="field">
        {t("merge_name")}
        <input
          type="text"
          value={typed}
          maxLength={80}
          placeholder={automatic}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
      </label>
      {taken && <p role="alert">{t("name_taken")}</p>}
      <p class="buttons">
        <button type="submit" class="primary" disabled={!ready}>
          {renaming ? t("rename") : t("merge")} · {count === undefined ? "…" : t("documents", { count })}
        </button>
        <button type="button" class="more" onClick={cancel}>
          {t("cancel")}
        </button>
      </p>
      <ul class="rows">
        {rows.map((place) => {
          const { keyword } = regionAt(view, place);
          return (
            <li key={keyword} class={place.sub < 0 ? undefined : "part-row"}>
              <label>
                <input
                  type="checkbox"
                  checked={keywords.includes(keyword)}
                  onChange={() => togglePicked(keyword)}
                />
                <PlaceSwatch place={place} />
                <span class="name">
                  <PlaceName region={regionAt(view, place)} />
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
