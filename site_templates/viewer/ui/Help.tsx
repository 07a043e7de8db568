/** What the buttons and gestures do, for readers who cannot hover. */

import { t } from "../phrases";
import { Icon, type IconName } from "./Icon";

const ICONS = Object.keys(t.meanings) as (IconName & keyof typeof t.meanings)[];

export function Help() {
  return (
    <details class="help">
      <summary>{t.help}</summary>
      <p class="by-touch">{t.byTouch}</p>
      <p class="by-mouse">{t.byMouse}</p>
      <ul>
        {ICONS.map((name) => (
          <li key={name}>
            <Icon name={name} />
            <span>
              <b>{t[name]}</b> {t.meanings[name]}
            </span>
          </li>
        ))}
      </ul>
    </details>
  );
}
