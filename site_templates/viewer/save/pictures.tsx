/** The map as a picture file. */

import { type ComponentChildren, render } from "preact";
import { css, PRINT, type Theme } from "../map/colours";
import type { Point } from "../map/hex";
import { flatPictureOf, LabelShapes, Tiles } from "../map/Picture";
import type { MapScene } from "../map/scene";
import type { Shown } from "../model/shown";
import { captionOf, LINE_HEIGHT, Lines, legendOf, MARGIN, textWidth } from "./captions";

const PICTURE_SIZE: Point = [1200, 1040];
const PNG_SCALE = 2;

/** The picture grows to take a caption below, and a legend beside it where a facet colours the map. */
function svgText(
  shown: Shown,
  theme: Theme,
  [mapWidth, mapHeight]: Point,
  content: ComponentChildren,
): string {
  const legend = legendOf(shown);
  const width = Math.ceil(mapWidth + Math.max(0, ...legend.map(([text]) => textWidth(text) + 3 * MARGIN)));
  const caption = captionOf(shown, width);
  const captionTop = Math.max(mapHeight, 2 * MARGIN + LINE_HEIGHT * legend.length) + MARGIN;
  const height = captionTop + LINE_HEIGHT * caption.length;
  const holder = document.createElement("div");
  render(
    <svg width={width} height={height} viewBox={`0 0 ${width} ${height}`}>
      <title>{document.title}</title>
      {content}
      <Lines entries={legend} at={[mapWidth + MARGIN, 2 * MARGIN]} theme={theme} />
      <Lines entries={caption} at={[MARGIN, captionTop]} theme={theme} />
    </svg>,
    holder,
  );
  return new XMLSerializer().serializeToString(holder.children[0]);
}

function flatMap(shown: Shown, theme: Theme): string {
  const picture = flatPictureOf(shown, theme, PICTURE_SIZE);
  return svgText(
    shown,
    theme,
    PICTURE_SIZE,
    <>
      <rect width="100%" height="100%" fill={css(theme.ground)} />
      <Tiles picture={picture} />
      <LabelShapes labels={picture.labels} theme={theme} />
    </>,
  );
}

export function svgFile(shown: Shown): Blob {
  return new Blob([flatMap(shown, PRINT)], { type: "image/svg+xml" });
}

/** The map as the reader sees it. */
export async function pngFile(shown: Shown, theme: Theme, scene?: MapScene): Promise<Blob> {
  const size: Point = scene ? [scene.canvas.clientWidth, scene.canvas.clientHeight] : PICTURE_SIZE;
  const svg = scene
    ? svgText(shown, theme, size, <LabelShapes labels={scene.labels.value} theme={theme} />)
    : flatMap(shown, theme);
  const overlay = new Image();
  overlay.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await overlay.decode();
  const canvas = new OffscreenCanvas(PNG_SCALE * overlay.width, PNG_SCALE * overlay.height);
  const context = canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
  context.fillStyle = css(theme.ground);
  context.fillRect(0, 0, canvas.width, canvas.height);
  scene?.copyTo(context, PNG_SCALE);
  context.drawImage(overlay, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
