import { urls } from "../data/library";
import { themeOf } from "../map/colours";
import { dark, shown } from "../model/state";
import { t } from "../phrases";
import { saveBookmarks, saveCsv } from "../save/pages";
import { savePng, saveSvg } from "../save/pictures";
import { saveRis } from "../save/ris";
import { Menu } from "./Menu";
import { scene } from "./Stage";

function Choice({ label, save }: { label: string; save(): void }) {
  return (
    <button type="button" class="chip" onClick={save}>
      {label}
    </button>
  );
}

export function SaveMenu() {
  const now = shown.value;
  return (
    <Menu id="save" label={t("save")} icon="save">
      <p class="hint">{t("save_documents", { count: now.pages.length })}</p>
      <p class="chips">
        <Choice label="CSV" save={() => saveCsv(now)} />
        <Choice label="RIS" save={() => saveRis(now)} />
        {now.pages.some((page) => urls[page]) && (
          <Choice label={t("bookmarks")} save={() => saveBookmarks(now)} />
        )}
      </p>
      <p class="hint">{t("save_map")}</p>
      <p class="chips">
        <Choice label="PNG" save={() => savePng(now, themeOf(dark.value), scene.value)} />
        <Choice label="SVG" save={() => saveSvg(now)} />
      </p>
    </Menu>
  );
}
