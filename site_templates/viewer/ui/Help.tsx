/** What the buttons and gestures do, for readers who cannot hover. */

import { t } from "../phrases";
import { Icon } from "./Icon";

const ICONS = ["enlarge", "focus", "delete", "merge", "undo", "flat", "reset", "save", "open"] as const;

export function Help() {
  return (
    <details class="help">
      <summary>{t("help")}</summary>
      <p class="by-touch">{t("by_touch")}</p>
      <p class="by-mouse">{t("by_mouse")}</p>
      <ul>
        {ICONS.map((name) => (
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
