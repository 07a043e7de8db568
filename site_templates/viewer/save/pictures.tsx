/** The map as a picture file. */

import { type ComponentChildren, render } from "preact";
import { css, groupColour, PRINT, type Theme } from "../map/colours";
import type { Point } from "../map/hex";
import { LabelShapes, sheetOf, Tiles } from "../map/Picture";
import { FONT } from "../map/placing";
import type { MapScene } from "../map/scene";
import type { Grouping } from "../model/grouping";
import type { Shown } from "../model/shown";
import { download } from "./download";

const SHEET: Point = [1200, 1040];
const LEGEND_WIDTH = 240;
const PNG_SCALE = 2;

/** Each colour of a facet, with its value or its range of dates. */
function Legend({ grouping, left, theme }: { grouping: Grouping; left: number; theme: Theme }) {
  const { facet, order, valueGroup, coloured } = grouping;
  return Array.from({ length: coloured }, (_, group) => {
    const values = order.filter((id) => valueGroup[id] === group).map((id) => facet.values[id]);
    return (
      <g
        key={values[0]}
        transform={`translate(${left} ${40 + 24 * group})`}
        font-family={FONT}
        font-size={14}
      >
        <circle cx={6} cy={-5} r={6} fill={css(groupColour(grouping, group))} />
        <text x={20} fill={css(theme.ink)}>
          {values.length > 1 ? `${values[0]} – ${values.at(-1)}` : values[0]}
        </text>
      </g>
    );
  });
}

/** Where a facet colours the map, the picture widens to take a legend. */
function svgText(
  { grouping }: Shown,
  theme: Theme,
  [mapWidth, height]: Point,
  content: ComponentChildren,
): string {
  const width = mapWidth + (grouping ? LEGEND_WIDTH : 0);
  const holder = document.createElement("div");
  render(
    <svg width={width} height={height} viewBox={`0 0 ${width} ${height}`}>
      <title>{document.title}</title>
      {content}
      {grouping && <Legend grouping={grouping} left={mapWidth} theme={theme} />}
    </svg>,
    holder,
  );
  return new XMLSerializer().serializeToString(holder.children[0]);
}

function flatMap(shown: Shown, theme: Theme): string {
  const sheet = sheetOf(shown, theme, SHEET);
  return svgText(
    shown,
    theme,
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
    ? svgText(shown, theme, size, <LabelShapes labels={scene.labels.value} theme={theme} />)
    : flatMap(shown, theme);
  const overlay = new Image();
  overlay.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await overlay.decode();
  const canvas = new OffscreenCanvas(PNG_SCALE * overlay.width, PNG_SCALE * overlay.height);
  const context = canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
  context.fillStyle = css(theme.ground);
  context.fillRect(0, 0, canvas.width, canvas.height);
  scene?.copyTo(context);
  context.drawImage(overlay, 0, 0, canvas.width, canvas.height);
  download("png", await canvas.convertToBlob());
}
