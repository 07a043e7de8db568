/** The 3D map. It draws a frame only when something has changed. */

import { signal } from "@preact/signals";
import { LinearSRGBColorSpace, MathUtils, Raycaster, Vector2, Vector3, WebGLRenderer } from "three";
import type { Shown } from "../model/shown";
import { type Pose, poseBetween, Rig } from "./camera";
import type { Theme } from "./colours";
import { cellWithCentre, type Point } from "./hex";
import { labelsOf } from "./labels";
import { paint, type Tile } from "./paint";
import { avoidedIn, type Placed, placeLabels } from "./placing";
import { between, Terrain } from "./terrain";
import { Tween } from "./tween";

const WHOLE_MAP = 0.94;
const ONE_REGION = 0.72;
/** A window that is lower than this has no room to show an open region's surroundings. */
const LOW_WINDOW = 400;

export interface Subject {
  shown: Shown;
  theme: Theme;
  flat: boolean;
  picked?: string[];
  /** The marked cell, or -1. */
  cursor: number;
}

export class MapScene {
  labels = signal<Placed[]>([]);
  private rig: Rig;
  private renderer: WebGLRenderer;
  private terrain = new Terrain();
  private size: Point = [1, 1];
  private tiles: Tile[] = [];
  private drawn = { tiles: [] as Tile[], relief: 1 };
  private morph = new Tween();
  private glide = new Tween();
  /** Where the camera is gliding to, or has been put. */
  private destination?: Pose;
  private wholeDistance = 1;
  private hovered = -1;
  private frame = 0;
  /** Whether the reader has moved the camera since it was last fitted. */
  private moved = false;

  constructor(
    public canvas: HTMLCanvasElement,
    context: WebGL2RenderingContext,
    private subject: Subject,
    private onDrawn: () => void,
  ) {
    this.renderer = new WebGLRenderer({ canvas, context, stencil: true });
    this.renderer.outputColorSpace = LinearSRGBColorSpace;
    this.renderer.debug.checkShaderErrors = false;
    this.rig = new Rig(canvas.parentElement as HTMLElement);
    this.rig.controls.addEventListener("change", () => {
      this.moved = true;
      this.destination = undefined;
      this.glide.stop();
      this.invalidate();
    });
    canvas.addEventListener("webglcontextrestored", () => this.invalidate());
    this.repaint(true, true);
  }

  resize(width: number, height: number): void {
    this.size = [width, height];
    this.renderer.setDrawingBufferSize(width, height, Math.min(devicePixelRatio, 2));
    this.rig.aspect = width / height;
    const fitted = this.fitted();
    if (!this.moved) this.fly(fitted, !this.glide.running);
    this.draw();
  }

  show(subject: Subject): void {
    const old = this.subject;
    this.subject = subject;
    const [was, is] = [old.shown.view, subject.shown.view];
    const regrid = was.rows !== is.rows || was.cols !== is.cols;
    this.repaint(regrid, old.theme !== subject.theme);
    if (was !== is || old.flat !== subject.flat || openRegion(old) !== openRegion(subject))
      this.reset(regrid);
    else if (foundOthers(old.shown, subject.shown)) this.revealHits();
    if (old.cursor !== subject.cursor) this.followCursor();
  }

  reset(instant = false): void {
    this.moved = false;
    this.fly(this.fitted(), instant);
  }

  zoom(factor: number): void {
    this.hold(this.rig.zoomed(this.finalPose, factor), false);
  }

  /** Goes to a pose, and stays there when the window changes. */
  hold(pose: Pose, instant = true): void {
    this.moved = true;
    this.fly(pose, instant);
  }

  get readersPose(): Pose | undefined {
    return this.moved ? this.finalPose : undefined;
  }

  /** Where the camera will be once it has stopped. */
  private get finalPose(): Pose {
    return this.destination ?? this.rig.pose;
  }

  cellAt(x: number, y: number): number {
    const ray = new Raycaster();
    ray.setFromCamera(new Vector2((2 * x) / this.size[0] - 1, 1 - (2 * y) / this.size[1]), this.rig.camera);
    return this.terrain.cellUnder(ray);
  }

  hover(cell: number): void {
    if (cell !== this.hovered) this.invalidate();
    this.hovered = cell;
  }

  /** Draws at the target's own resolution. WebGL keeps a frame only until the browser shows it. */
  copyTo(target: OffscreenCanvasRenderingContext2D, scale: number): void {
    this.renderer.setPixelRatio(scale);
    this.draw();
    target.drawImage(this.canvas, 0, 0);
    this.resize(...this.size);
  }

  private draw(): void {
    cancelAnimationFrame(this.frame);
    this.frame = 0;
    const moving = [this.morph.advance(), this.glide.advance()];
    this.terrain.mark("hover", this.hovered);
    this.terrain.mark("selection", this.subject.cursor);
    this.renderer.render(this.terrain, this.rig.camera);
    this.labels.value = this.placedLabels();
    if (moving.includes(true)) this.invalidate();
    else this.onDrawn();
  }

  private invalidate(): void {
    this.frame ||= requestAnimationFrame(() => this.draw());
  }

  private repaint(regrid: boolean, instant: boolean): void {
    const { shown, theme, picked, flat } = this.subject;
    const from = regrid ? [] : this.drawn.tiles;
    const fromRelief = this.drawn.relief;
    this.tiles = paint(shown, theme, picked);
    this.rig.flat = flat;
    this.morph.start((share) => {
      const tiles = share < 1 ? between(from, this.tiles, share, theme.ground) : this.tiles;
      this.drawn = { tiles, relief: MathUtils.lerp(fromRelief, flat ? 0 : 1, share) };
      this.terrain.show(tiles, this.drawn.relief, theme);
    }, instant);
    this.invalidate();
  }

  /** The pose that shows the whole map, or comes nearer to the open region. */
  private fitted(): Pose {
    const { shown, flat } = this.subject;
    const whole = this.rig.fitting(this.tiles, flat, WHOLE_MAP, this.size[1]);
    this.wholeDistance = whole.distance;
    const inside = this.tiles.filter(({ cell }) => shown.view.cellRegion[cell] === openRegion(this.subject));
    const fill = this.size[1] < LOW_WINDOW ? WHOLE_MAP : ONE_REGION;
    const near = inside.length ? this.rig.fitting(inside, flat, fill, this.size[1]) : whole;
    return near.distance < whole.distance
      ? { ...near, distance: Math.max(near.distance, whole.distance / 2.5) }
      : whole;
  }

  private revealHits(): void {
    const found = this.tiles.filter(({ cell }) => this.subject.shown.counts.cells[cell]);
    if (!this.rig.shows(found, this.finalPose)) this.reset();
  }

  /** A fitted map shows every cell, unless it is a region's close-up. */
  private followCursor(): void {
    const [tile, pose] = [this.tiles[this.subject.cursor], this.finalPose];
    if (!tile || (pose.distance >= this.wholeDistance && !this.moved) || this.rig.shows([tile], pose)) return;
    this.hold({ ...pose, x: tile.at[0], z: tile.at[1] }, false);
  }

  private fly(to: Pose, instant = false): void {
    const from = this.rig.pose;
    this.destination = to;
    this.glide.start((share) => {
      this.rig.pose = poseBetween(from, to, share);
    }, instant);
    this.invalidate();
  }

  private placedLabels(): Placed[] {
    const { shown, picked, cursor } = this.subject;
    const [width, height] = this.size;
    const raised = this.tiles.filter((tile) => tile.height);
    const usual = (this.drawn.relief * raised.reduce((sum, tile) => sum + tile.height, 0)) / raised.length;
    const project = (at: Point): Point => {
      const top = (this.tiles[cellWithCentre(shown.view, at)]?.height ?? 0) * this.drawn.relief || usual;
      const { x, y, z } = new Vector3(at[0], top, at[1]).project(this.rig.camera);
      return z > 1 ? [-1, -1] : [((x + 1) * width) / 2, ((1 - y) * height) / 2];
    };
    const zoom = this.wholeDistance / this.rig.pose.distance;
    const cellSize = this.rig.cellSize * height;
    const labels = labelsOf(shown, this.size, cellSize, zoom, picked);
    const avoided = avoidedIn(shown, cursor, project, cellSize);
    return placeLabels(labels, project, this.size, avoided);
  }
}

function foundOthers(old: Shown, { hits, counts }: Shown): boolean {
  return Boolean(hits) && (!old.hits || counts.cells.some((count, cell) => count !== old.counts.cells[cell]));
}

function openRegion({ shown, picked }: Subject): number | undefined {
  return picked ? undefined : shown.place?.region;
}
