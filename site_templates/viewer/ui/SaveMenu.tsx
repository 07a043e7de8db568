/** The menu that downloads the documents in view, or a picture of the map. */

import { urls } from "../data/core";
import { themeOf } from "../map/colours";
import { dark, shown } from "../model/state";
import { t } from "../phrases";
import { bookmarksFile, csvFile, risFile } from "../save/lists";
import { pngFile, svgFile } from "../save/pictures";
import { Menu } from "./Menu";
import { scene } from "./Stage";

function download(extension: string, content: Blob): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content);
  link.download = `${document.title.trim() || "map"}.${extension}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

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

export function SaveMenu() {
  const now = shown.value;
  return (
    <Menu id="save" label={t("save")} icon="save">
      <p class="hint">{t("save_documents", { count: now.documents.length })}</p>
      <p class="chips">
        <Choice label="CSV" extension="csv" file={() => csvFile(now)} />
        <Choice label="RIS" extension="ris" file={() => risFile(now)} />
        {now.documents.some((doc) => urls[doc]) && (
          <Choice label={t("bookmarks")} extension="bookmarks.html" file={() => bookmarksFile(now)} />
        )}
      </p>
      <p class="hint">{t("save_map")}</p>
      <p class="chips">
        <Choice label="PNG" extension="png" file={() => pngFile(now, themeOf(dark.value), scene.value)} />
        <Choice label="SVG" extension="svg" file={() => svgFile(now)} />
      </p>
    </Menu>
  );
}
