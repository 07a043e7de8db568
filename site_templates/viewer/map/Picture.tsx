/** The flat map as SVG: for print, and in place of the 3D map where there is no WebGL. */

import type { Shown } from "../model/shown";
import { css, mix, type Theme } from "./colours";
import { corner, type Point, RADIUS, SIDES } from "./hex";
import { labelsOf } from "./labels";
import { NEW_DOT, paint, type Tile } from "./paint";
import { avoidedIn, FONT, NOTE_SIZE, type Placed, placeLabels } from "./placing";

const MARGIN = 0.9;
const LARGEST_CELL = 90;

interface FlatPicture {
  tiles: Tile[];
  theme: Theme;
  labels: Placed[];
  /** Pixels from one cell to the next. */
  scale: number;
  project(at: Point): Point;
}

/** The map laid out in the middle of a sheet of this size. */
export function flatPictureOf(
  shown: Shown,
  theme: Theme,
  size: Point,
  picked?: string[],
  cursor = -1,
): FlatPicture {
  const tiles = paint(shown, theme, picked);
  const [x, y] = [0, 1].map((axis) => {
    const values = tiles.map((tile) => tile.at[axis]);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    return { middle: (low + high) / 2, scale: size[axis] / (high - low + 2 * MARGIN) };
  });
  const scale = Math.min(x.scale, y.scale, LARGEST_CELL);
  const project = (at: Point): Point => [
    size[0] / 2 + (at[0] - x.middle) * scale,
    size[1] / 2 + (at[1] - y.middle) * scale,
  ];
  return {
    tiles,
    theme,
    scale,
    project,
    labels: placeLabels(
      labelsOf(shown, size, scale, 1, picked),
      project,
      size,
      avoidedIn(shown, cursor, project, scale),
    ),
  };
}

function NewDot({ at: [x, y], scale, theme }: { at: Point; scale: number; theme: Theme }) {
  return (
    <>
      <circle cx={x} cy={y} r={NEW_DOT.rim * scale} fill={css(theme.ground)} />
      <circle cx={x} cy={y} r={NEW_DOT.core * scale} fill={css(theme.ink)} />
    </>
  );
}

export function Tiles({
  picture: { tiles, scale, project, theme },
  marked = -1,
}: {
  picture: FlatPicture;
  marked?: number;
}) {
  const point = (tile: Tile, side: number, radius: number) =>
    project(corner(tile.at, side, radius * RADIUS)).map((value) => value.toFixed(1));
  const hexagon = (tile: Tile, radius: number) => SIDES.map((side) => point(tile, side, radius)).join(" ");
  const strip = (tile: Tile, side: number) =>
    `M${point(tile, side, 1)} ${point(tile, side + 1, 1)} ${point(tile, side + 1, 0.88)} ${point(tile, side, 0.88)}z`;
  return (
    <g stroke-width={scale / 40}>
      {tiles.map((tile) => (
        <g key={tile.cell} data-cell={tile.cell}>
          <polygon points={hexagon(tile, 0.97)} fill={css(tile.floor)} />
          {tile.borders.length > 0 && (
            <path d={tile.borders.map((side) => strip(tile, side)).join("")} fill={css(tile.edge)} />
          )}
          {tile.layers.map(({ colour, reach }) => (
            <polygon key={reach} points={hexagon(tile, 0.8 * tile.spread * reach)} fill={css(colour)} />
          ))}
          {tile.hasNew && <NewDot at={project(tile.at)} scale={scale} theme={theme} />}
        </g>
      ))}
      {marked >= 0 && (
        <polygon points={hexagon(tiles[marked], 0.85)} fill="none" stroke="currentColor" stroke-width={3} />
      )}
    </g>
  );
}

/** A line from each label that had to move away, to its place. */
export function Leaders({ labels, colour }: { labels: Placed[]; colour: string }) {
  const lines = labels.map(({ x, y, anchor }) =>
    anchor ? `M${x} ${y}L${anchor}m-1.5 0a1.5 1.5 0 1 0 0-.1` : "",
  );
  return <path d={lines.join("")} stroke={colour} stroke-width={1.5} />;
}

export function LabelShapes({ labels, theme }: { labels: Placed[]; theme: Theme }) {
  const [ground, ink, soft] = [theme.ground, theme.ink, mix(theme.ink, theme.ground, 0.3)].map(css);
  return (
    <g font-family={FONT} text-anchor="middle">
      <Leaders labels={labels} colour={ink} />
      {labels.map(({ key, kind, text, note, x, y, width, height, size, muted, unnamed, bare }) => {
        const baseline = y + 0.35 * size - (note ? NOTE_SIZE / 2 + 1 : 0);
        const framed = kind === "region" && !bare;
        const halo = framed ? {} : { stroke: ground, "stroke-width": 3, "paint-order": "stroke" };
        return (
          <g key={key}>
            {framed && (
              <rect
                x={x - width / 2}
                y={y - height / 2}
                width={width}
                height={height}
                rx={8}
                fill={ground}
                opacity={0.92}
              />
            )}
            <text
              x={x}
              y={baseline}
              font-size={size}
              font-weight={unnamed ? 400 : 700}
              font-style={unnamed ? "italic" : undefined}
              fill={muted || unnamed ? soft : ink}
              {...halo}
            >
              {text}
            </text>
            {note && (
              <text x={x} y={baseline + NOTE_SIZE + 3} font-size={NOTE_SIZE} fill={soft}>
                {note}
              </text>
            )}
          </g>
        );
      })}
    </g>
  );
}
