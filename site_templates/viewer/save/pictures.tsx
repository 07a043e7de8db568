/** The map as a picture file. */

import { type ComponentChildren, render } from "preact";
import { css, PRINT, type Theme } from "../map/colours";
import type { Point } from "../map/hex";
import { flatPictureOf, LabelShapes, Tiles } from "../map/Picture";
import type { MapScene } from "../map/scene";
import type { Shown } from "../model/shown";
import { captionOf, LINE_HEIGHT, Lines, legendOf, MARGIN, textWidth } from "./captions";

const PICTURE_SIZE: Point = [1200, 1040];
const PRINTED_SIZE: Point = [800, 600];
const PNG_SCALE = 2;

interface FrameProps {
  shown: Shown;
  theme: Theme;
  size: Point;
  captioned?: boolean;
  children: ComponentChildren;
}

/** The picture grows to take a caption below, and a legend beside it where a facet colours the map. */
function Frame({ shown, theme, size: [mapWidth, mapHeight], captioned = true, children }: FrameProps) {
  const legend = legendOf(shown);
  const width = Math.ceil(mapWidth + Math.max(0, ...legend.map(([text]) => textWidth(text) + 3 * MARGIN)));
  const caption = captioned ? captionOf(shown, width) : [];
  const captionTop = Math.max(mapHeight, 2 * MARGIN + LINE_HEIGHT * legend.length) + MARGIN;
  const height = captionTop + LINE_HEIGHT * caption.length;
  return (
    <svg width={width} height={height} viewBox={`0 0 ${width} ${height}`}>
      <title>{document.title}</title>
      {children}
      <Lines entries={legend} at={[mapWidth + MARGIN, 2 * MARGIN]} theme={theme} />
      <Lines entries={caption} at={[MARGIN, captionTop]} theme={theme} />
    </svg>
  );
}

function FlatMap(props: Omit<FrameProps, "children">) {
  const { shown, theme, size } = props;
  const picture = flatPictureOf(shown, theme, size);
  return (
    <Frame {...props}>
      <rect width="100%" height="100%" fill={css(theme.ground)} />
      <Tiles picture={picture} />
      <LabelShapes labels={picture.labels} theme={theme} />
    </Frame>
  );
}

/** The map for a report. It is drawn at about the size of the paper, so that its labels can be read. */
export function PrintedMap({ shown }: { shown: Shown }) {
  return <FlatMap shown={shown} theme={PRINT} size={PRINTED_SIZE} captioned={false} />;
}

function svgText(svg: ComponentChildren): string {
  const holder = document.createElement("div");
  render(svg, holder);
  return new XMLSerializer().serializeToString(holder.children[0]);
}

export function svgFile(shown: Shown): Blob {
  const svg = svgText(<FlatMap shown={shown} theme={PRINT} size={PICTURE_SIZE} />);
  return new Blob([svg], { type: "image/svg+xml" });
}

/** The map as the reader sees it. */
export async function pngFile(shown: Shown, theme: Theme, scene?: MapScene): Promise<Blob> {
  const size: Point = scene ? [scene.canvas.clientWidth, scene.canvas.clientHeight] : PICTURE_SIZE;
  const svg = svgText(
    scene ? (
      <Frame shown={shown} theme={theme} size={size}>
        <LabelShapes labels={scene.labels.value} theme={theme} />
      </Frame>
    ) : (
      <FlatMap shown={shown} theme={theme} size={size} />
    ),
  );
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
