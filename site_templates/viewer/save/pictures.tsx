/** The map as a picture file. */

import { type ComponentChildren, render } from "preact";
import { css, PRINT, type Theme } from "../map/colours";
import type { Point } from "../map/hex";
import { LabelShapes, sheetOf, Tiles } from "../map/Picture";
import type { MapScene } from "../map/scene";
import type { Shown } from "../model/shown";
import { download } from "./download";

const SHEET: Point = [1200, 1040];
const PNG_SCALE = 2;

function svgText([width, height]: Point, content: ComponentChildren): string {
  const holder = document.createElement("div");
  render(
    <svg width={width} height={height} viewBox={`0 0 ${width} ${height}`}>
      <title>{document.title}</title>
      {content}
    </svg>,
    holder,
  );
  return new XMLSerializer().serializeToString(holder.children[0]);
}

function flatMap(shown: Shown, theme: Theme): string {
  const sheet = sheetOf(shown, theme, SHEET);
  return svgText(
    SHEET,
    <>
      <rect width="100%" height="100%" fill={css(theme.ground)} />
      <Tiles sheet={sheet} />
      <LabelShapes labels={sheet.labels} theme={theme} />
    </>,
  );
}

export function saveSvg(shown: Shown): void {
  download("svg", new Blob([flatMap(shown, PRINT)], { type: "image/svg+xml" }));
}

/** The map as the reader sees it. */
export async function savePng(shown: Shown, theme: Theme, scene?: MapScene): Promise<void> {
  const size: Point = scene ? [scene.canvas.clientWidth, scene.canvas.clientHeight] : SHEET;
  const svg = scene
    ? svgText(size, <LabelShapes labels={scene.labels.value} theme={theme} />)
    : flatMap(shown, theme);
  const overlay = new Image();
  overlay.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await overlay.decode();
  const canvas = new OffscreenCanvas(PNG_SCALE * size[0], PNG_SCALE * size[1]);
  const context = canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
  context.fillStyle = css(theme.ground);
  context.fillRect(0, 0, canvas.width, canvas.height);
  scene?.copyTo(context);
  context.drawImage(overlay, 0, 0, canvas.width, canvas.height);
  download("png", await canvas.convertToBlob());
}
