/** The menu that downloads documents, the regions' figures, or a picture of the map. */

import { useState } from "preact/hooks";
import { urls } from "../data/core";
import { themeOf } from "../map/colours";
import type { Shown } from "../model/shown";
import { dark, shown, ticked } from "../model/state";
import { t } from "../phrases";
import { download } from "../save/files";
import { bookmarksFile, csvFile, risFile } from "../save/lists";
import { pngFile, svgFile } from "../save/pictures";
import { reportFile } from "../save/report";
import { summaryOf } from "../save/summary";
import { topicTableFile } from "../save/tables";
import { Menu } from "./Menu";
import { scene } from "./Stage";

interface ChoiceProps {
  label: string;
  extension: string;
  file(): Blob | Promise<Blob>;
}

function Choice({ label, extension, file }: ChoiceProps) {
  return (
    <button type="button" class="chip" onClick={async () => download(extension, await file())}>
      {label}
    </button>
  );
}

/** The sets of documents that can be saved, with the one that the reader most likely means first. */
function listsOf({ doc, documents }: Shown): { label: string; documents: number[] }[] {
  return [
    { label: t("ticked", { count: ticked.value.size }), documents: [...ticked.value] },
    { label: t("save_open"), documents: doc < 0 ? [] : [doc] },
    { label: t("save_documents", { count: documents.length }), documents },
  ].filter((list) => list.documents.length);
}

function DocumentChoices() {
  const [chosen, choose] = useState(0);
  const [{ view }, lists] = [shown.value, listsOf(shown.value)];
  if (!lists.length) return <p class="hint">{t("nothing_to_save")}</p>;
  const { label, documents } = lists[chosen] ?? lists[0];
  return (
    <>
      {lists.length > 1 ? (
        <div class="rows" role="radiogroup" aria-label={t("document_list")}>
          {lists.map((list, i) => (
            <label key={list.label}>
              <span class="tick-box">
                <input type="radio" name="saved" checked={i === chosen} onChange={() => choose(i)} />
              </span>
              {list.label}
            </label>
          ))}
        </div>
      ) : (
        <p class="hint">{label}</p>
      )}
      <p class="chips">
        <Choice label="CSV" extension="csv" file={() => csvFile(view, documents)} />
        <Choice label="RIS" extension="ris" file={() => risFile(documents)} />
        {documents.some((doc) => urls[doc]) && (
          <Choice
            label={t("bookmarks")}
            extension="bookmarks.html"
            file={() => bookmarksFile(view, documents)}
          />
        )}
      </p>
    </>
  );
}

export function SaveMenu() {
  const now = shown.value;
  return (
    <Menu id="save" label={t("save")} icon="save">
      <DocumentChoices />
      {now.counts.total > 0 && (
        <>
          <p class="hint">{t("save_topics", { count: now.counts.total })}</p>
          <p class="chips">
            <Choice
              label={t("topic_table")}
              extension="topics.csv"
              file={async () => topicTableFile(await summaryOf(now))}
            />
            <Choice
              label={t("report")}
              extension="report.html"
              file={async () => reportFile(await summaryOf(now))}
            />
          </p>
        </>
      )}
      <p class="hint">{t("save_map")}</p>
      <p class="chips">
        <Choice label="PNG" extension="png" file={() => pngFile(now, themeOf(dark.value), scene.value)} />
        <Choice label="SVG" extension="svg" file={() => svgFile(now)} />
      </p>
    </Menu>
  );
}
