/** The tiles as three.js objects: floors, borders, columns and their shadows. */

import {
  type BufferGeometry,
  type Color,
  Group,
  InstancedMesh,
  MathUtils,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  NotEqualStencilFunc,
  type Raycaster,
  ReplaceStencilOp,
} from "three";
import { mix, type Theme } from "./colours";
import { RADIUS } from "./hex";
import { NEW_DOT, type Tile } from "./paint";
import { border, column, dot, ring, slab } from "./shapes";

const LOWEST = 0.04;
const COLUMN = 0.8 * RADIUS;
const baked = new MeshBasicMaterial({ vertexColors: true });
const plain = new MeshBasicMaterial();
const matrix = new Matrix4();

const heightOf = ({ height }: Tile, relief: number) => height && Math.max(height * relief, LOWEST);
const facing = (side: number) => matrix.makeRotationY((-side * Math.PI) / 3);

/** Many copies of one shape, drawn in one call. */
class Batch {
  mesh: InstancedMesh;
  cells: number[] = [];

  constructor(
    private group: Group,
    private shape: BufferGeometry,
    private material: MeshBasicMaterial,
  ) {
    this.mesh = new InstancedMesh(shape, material, 0);
  }

  begin(capacity: number): void {
    if (capacity > this.mesh.instanceMatrix.count) {
      this.mesh.removeFromParent().dispose();
      this.mesh = new InstancedMesh(this.shape, this.material, 2 * capacity);
      this.mesh.frustumCulled = false;
      this.group.add(this.mesh);
    }
    this.cells = [];
    this.mesh.count = 0;
    this.mesh.boundingSphere = null;
    for (const buffer of [this.mesh.instanceMatrix, this.mesh.instanceColor])
      if (buffer) buffer.needsUpdate = true;
  }

  add({ cell, at }: Tile, shape: Matrix4, bottom: number, colour: Color): void {
    this.mesh.setMatrixAt(this.mesh.count, shape.setPosition(at[0], bottom, at[1]));
    this.mesh.setColorAt(this.mesh.count++, colour);
    this.cells.push(cell);
  }
}

export class Terrain extends Group {
  private floors = new Batch(this, slab(0.22), baked);
  private borders = new Batch(this, border(0.12), plain);
  private channels = new Batch(this, border(0.06), plain);
  private columns = new Batch(this, column(COLUMN), baked);
  private dots = new Batch(this, dot(), plain);
  // The stencil lets each pixel darken once, however many shadows fall on it.
  private shade = new MeshBasicMaterial({
    color: 0,
    transparent: true,
    depthWrite: false,
    stencilWrite: true,
    stencilRef: 1,
    stencilFunc: NotEqualStencilFunc,
    stencilZPass: ReplaceStencilOp,
  });
  private shadows = new Batch(this, column(COLUMN), this.shade);
  private ink = new MeshBasicMaterial();
  private marks = { hover: new Mesh(ring(0.8), this.ink), selection: new Mesh(ring(0.66), this.ink) };
  private shown = { tiles: [] as Tile[], relief: 1 };

  constructor() {
    super();
    this.add(this.marks.hover, this.marks.selection);
  }

  /** `relief` scales all heights: 0 is the flat view. */
  show(tiles: Tile[], relief: number, theme: Theme): void {
    this.floors.begin(tiles.length);
    this.shadows.begin(tiles.length);
    this.borders.begin(tiles.reduce((sum, tile) => sum + tile.borders.length, 0));
    this.channels.begin(tiles.reduce((sum, tile) => sum + tile.channels.length, 0));
    this.columns.begin(tiles.reduce((sum, tile) => sum + tile.layers.length, 0));
    this.dots.begin(2 * tiles.filter((tile) => tile.hasNew).length);
    this.shade.opacity = (theme.dark ? 0.3 : 0.12) * relief;
    this.ink.color = theme.ink;
    this.shown = { tiles, relief };
    for (const tile of tiles) {
      const height = heightOf(tile, relief);
      this.floors.add(tile, matrix.identity(), 0, tile.floor);
      for (const side of tile.borders) this.borders.add(tile, facing(side), 0.008, tile.edge);
      for (const side of tile.channels) this.channels.add(tile, facing(side), 0.016, theme.ground);
      let bottom = 0;
      for (const { share, reach, colour } of height ? tile.layers : []) {
        const width = MathUtils.lerp(tile.spread * reach, 1, relief);
        this.columns.add(tile, matrix.makeScale(width, share * height, width), bottom, colour);
        bottom += share * height;
      }
      if (tile.hasNew) this.addDot(tile, height, theme);
      // A shadow is the column, sheared away from the light and pressed onto the ground.
      matrix.set(1, 0.36 * height, 0, 0, 0, 0.001, 0, 0, 0, 0.1 * height, 1, 0, 0, 0, 0, 1);
      if (height) this.shadows.add(tile, matrix, 0.024, theme.ink);
    }
  }

  private addDot(tile: Tile, height: number, { ground, ink }: Theme): void {
    this.dots.add(tile, matrix.makeScale(NEW_DOT.rim, 1, NEW_DOT.rim), height + LOWEST / 4, ground);
    this.dots.add(tile, matrix.makeScale(NEW_DOT.core, 1, NEW_DOT.core), height + LOWEST / 2, ink);
  }

  mark(kind: "hover" | "selection", cell: number): void {
    const tile = this.shown.tiles[cell];
    this.marks[kind].visible = Boolean(tile);
    if (tile)
      this.marks[kind].position.set(tile.at[0], heightOf(tile, this.shown.relief) + LOWEST, tile.at[1]);
  }

  cellUnder(ray: Raycaster): number {
    const [hit] = ray.intersectObjects([this.columns.mesh, this.floors.mesh]);
    const batch = hit?.object === this.floors.mesh ? this.floors : this.columns;
    return batch.cells[hit?.instanceId ?? -1] ?? -1;
  }
}

/** The tiles at one moment of the transition between two pictures. New cells grow from the ground. */
export function between(from: Tile[], to: Tile[], share: number, ground: Color): Tile[] {
  return to.map((tile) => {
    const old = from.at(tile.cell);
    const top = old?.layers.at(-1)?.colour;
    const layers = tile.layers.length ? tile.layers : (old?.layers ?? []);
    return {
      ...tile,
      floor: mix(old?.floor ?? ground, tile.floor, share),
      edge: mix(old?.borders.length ? old.edge : (old?.floor ?? ground), tile.edge, share),
      height: MathUtils.lerp(old?.height ?? 0, tile.height, share),
      spread: MathUtils.lerp(old?.spread ?? 0, tile.spread, share),
      layers: layers.map((layer) => ({ ...layer, colour: mix(top ?? layer.colour, layer.colour, share) })),
    };
  });
}
