/** The map, with its labels, tooltip and controls. */

import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { themeOf } from "../map/colours";
import type { Point } from "../map/hex";
import { flatPictureOf, Leaders, Tiles } from "../map/Picture";
import type { Placed } from "../map/placing";
import { MapScene, type Subject } from "../map/scene";
import { nameOf } from "../model/names";
import { prepare } from "../model/preparing";
import { busy, dark, flat, notice, openPlace, picked, shown, togglePicked } from "../model/state";
import { type Place, regionAt, sizesOf } from "../model/view";
import { t } from "../phrases";
import { IconButton } from "./Icon";
import { PlaceSwatch } from "./lists";
import { actOnKey, cursor, elementUnder, pointed, pointerHandlers } from "./pointing";

function choose(place: Place): void {
  if (picked.value) togglePicked(regionAt(shown.value.view, place).keyword);
  else openPlace(place);
}

/** The panel lists the same regions, so the Tab key skips these labels. */
function Labels({ labels }: { labels: Pick<ReadonlySignal<Placed[]>, "value"> }) {
  return (
    <div class="labels">
      <svg class="flat" aria-hidden="true">
        <Leaders labels={labels.value} colour="currentColor" />
      </svg>
      {labels.value.map(
        ({ key, kind, text, note, x, y, width, height, size, place, muted, unnamed, bare, colour }) => {
          const style = {
            translate: `${Math.round(x - width / 2)}px ${Math.round(y - height / 2)}px`,
            width: `${width}px`,
            height: `${height}px`,
            fontSize: `${size}px`,
            "--colour": colour,
          };
          const name = `label ${kind}${muted ? " muted" : ""}${unnamed ? " unnamed" : ""}${bare ? " bare" : ""}`;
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
        },
      )}
    </div>
  );
}

const ZOOM = 1.5;

export const scene = signal<MapScene | undefined>(undefined);
const size = signal<Point | undefined>(undefined);
const subject = computed(
  (): Subject => ({
    shown: shown.value,
    theme: themeOf(dark.value),
    flat: flat.value,
    picked: picked.value,
    cursor: cursor.value,
  }),
);
const pointedCell = computed(() => pointed.value?.cell ?? -1);

function markReady(): void {
  const { dataset } = document.documentElement;
  // Under watch the index may still be in the making, so there the search field asks for it.
  if (dataset.ready === undefined && !window.somsiteLive) prepare();
  dataset.ready ??= "";
}

function startScene(canvas: HTMLCanvasElement): MapScene | undefined {
  const context = canvas.getContext("webgl2", { stencil: true });
  if (!context) return undefined;
  const started = new MapScene(canvas, context, subject.value, markReady);
  effect(() => started.show(subject.value));
  effect(() => started.hover(pointedCell.value));
  return started;
}

function FlatMap({ size }: { size: Point }) {
  const { shown, theme, picked, cursor } = subject.value;
  const picture = flatPictureOf(shown, theme, size, picked, cursor);

  useLayoutEffect(markReady, []);
  return (
    <>
      <svg class="flat" aria-hidden="true">
        <Tiles picture={picture} marked={cursor} />
      </svg>
      <Labels labels={{ value: picture.labels }} />
    </>
  );
}

function Tooltip() {
  const { view, hits, counts } = shown.value;
  const { cell = -1, x = 0, y = 0 } = pointed.value ?? {};
  const region = view.cellRegion[cell];
  if (!(region >= 0)) return null;
  const all = sizesOf(view).cells[cell];
  const shift = x > innerWidth / 2 ? "calc(-100% - 14px)" : "14px";
  return (
    <div
      class="tooltip"
      role="tooltip"
      style={{ left: `${x}px`, top: `${y}px`, translate: `${shift} -110%` }}
    >
      <b>{view.cellKeywords(cell).join(" · ")}</b>
      <span>
        <PlaceSwatch place={{ region, sub: -1 }} />
        {nameOf(view.regions[region])} ·{" "}
        {hits ? t("found_of", { found: counts.cells[cell], count: all }) : t("documents", { count: all })}
      </span>
    </div>
  );
}

export function Controls() {
  const map = scene.value;
  if (!map) return null;
  const toggleFlat = () => {
    flat.value = !flat.value;
  };
  return (
    <div class="controls">
      <IconButton name="plus" label={t("zoom_in")} onClick={() => map.zoom(ZOOM)} />
      <IconButton name="minus" label={t("zoom_out")} onClick={() => map.zoom(1 / ZOOM)} />
      <IconButton
        name="flat"
        label={t("flat")}
        word={t("flat_word")}
        pressed={flat.value}
        onClick={toggleFlat}
      />
      <IconButton name="reset" label={t("reset")} word={t("reset_word")} onClick={() => map.reset()} />
    </div>
  );
}

function cellAt(event: MouseEvent): number {
  if (!scene.value) return Number(elementUnder(event, "[data-cell]")?.dataset.cell ?? -1);
  const { left, top } = scene.value.canvas.getBoundingClientRect();
  return scene.value.cellAt(event.clientX - left, event.clientY - top);
}

/** Tells a screen reader where the arrow keys have led. */
function CursorNote() {
  const { view } = shown.value;
  const region = view.regions[view.cellRegion[cursor.value]];
  return (
    <p class="unseen" aria-live="polite">
      {region && `${nameOf(region)}: ${view.cellKeywords(cursor.value).join(", ")}`}
    </p>
  );
}

function onKeyDown(event: KeyboardEvent): void {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const factor = { "+": ZOOM, "=": ZOOM, "-": 1 / ZOOM }[event.key];
  if (factor) scene.value?.zoom(factor);
  if (actOnKey(event.key)) event.preventDefault();
}

export function Stage() {
  const stage = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    scene.value = startScene(canvas.current as HTMLCanvasElement);
    const observer = new ResizeObserver(([{ contentRect: box }]) => {
      size.value = [Math.max(box.width, 1), Math.max(box.height, 1)];
      scene.value?.resize(...size.value);
    });
    observer.observe(stage.current as HTMLElement);
  }, []);

  return (
    <div class="stage" ref={stage} aria-busy={busy.value}>
      <div
        class="map"
        role="application"
        aria-label={t("map_label")}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: an application takes keys of its own
        tabIndex={0}
        onKeyDown={onKeyDown}
        {...pointerHandlers(cellAt)}
      >
        <canvas ref={canvas} />
        {scene.value ? <Labels labels={scene.value.labels} /> : size.value && <FlatMap size={size.value} />}
      </div>

      {notice.value && (
        <p class="notice" role="alert">
          {notice.value}
        </p>
      )}
      <Tooltip />
      <CursorNote />
    </div>
  );
}
