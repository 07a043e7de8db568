import type { ReadonlySignal } from "@preact/signals";
import { Leaders } from "../map/Picture";
import type { Placed } from "../map/placing";
import { openPlace, picked, shown, togglePicked } from "../model/state";
import { type Place, regionAt } from "../model/view";

function choose(place: Place): void {
  if (picked.value) togglePicked(regionAt(shown.value.view, place).keyword);
  else openPlace(place);
}

/** The panel lists the same regions, so the Tab key passes these by. */
export function Labels({ labels }: { labels: Pick<ReadonlySignal<Placed[]>, "value"> }) {
  return (
    <div class="labels">
      <svg class="flat" aria-hidden="true">
        <Leaders labels={labels.value} colour="currentColor" />
      </svg>
      {labels.value.map(({ key, kind, text, note, x, y, width, height, size, place, muted, colour }) => {
        const style = {
          translate: `${Math.round(x - width / 2)}px ${Math.round(y - height / 2)}px`,
          width: `${width}px`,
          height: `${height}px`,
          fontSize: `${size}px`,
          "--colour": colour,
        };
        const name = `label ${kind}${muted ? " muted" : ""}`;
        return place ? (
          <button
            key={key}
            type="button"
            class={name}
            style={style}
            tabIndex={-1}
            onClick={() => choose(place)}
          >
            <b>{text}</b> {note && <small>{note}</small>}
          </button>
        ) : (
          <span key={key} data-key={key} class={name} style={style}>
            {text}
          </span>
        );
      })}
    </div>
  );
}
