/** The camera: orbiting, fitting the map to the window, and gliding between poses. */

import { MathUtils, MOUSE, PerspectiveCamera, Spherical, TOUCH, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { corner, SIDES } from "./hex";
import type { Tile } from "./paint";

const FIELD_OF_VIEW = 14;
const HALF_VIEW = Math.tan(MathUtils.degToRad(FIELD_OF_VIEW / 2));
const [NEAREST, FARTHEST] = [17, 1500];
const WIDEST_FITTED_CELL = 110; // pixels
/** A cell counts as out of view beyond this share of the way from the window's middle to its edge. */
const IN_VIEW = 0.92;
const FAR_CORNER = [5];
const FROM_ABOVE = 0.0001;
/** A map is wider than high, so an upright window draws it up to this much taller. */
const MOST_STRETCH = 1.4;

export interface Pose {
  x: number;
  z: number;
  distance: number;
  tilt: number;
  turn: number;
}

function put(camera: PerspectiveCamera, { x, z, distance, tilt, turn }: Pose): void {
  camera.position.setFromSphericalCoords(distance, tilt, turn).add({ x, y: 0, z });
  camera.lookAt(x, 0, z);
  camera.updateMatrixWorld();
}

export function poseBetween(from: Pose, to: Pose, share: number): Pose {
  const along = (key: keyof Pose) => MathUtils.lerp(from[key], to[key], share);
  return {
    x: along("x"),
    z: along("z"),
    distance: along("distance"),
    tilt: along("tilt"),
    turn: along("turn"),
  };
}

export class Rig {
  camera = new PerspectiveCamera(FIELD_OF_VIEW, 1, 6, 4000);
  controls: OrbitControls;
  private stretch = 1;

  constructor(surface: HTMLElement) {
    this.controls = new OrbitControls(this.camera, surface);
    Object.assign(this.controls, {
      zoomToCursor: true,
      screenSpacePanning: false,
      rotateSpeed: 0.6,
      minDistance: NEAREST,
      maxDistance: FARTHEST,
      maxPolarAngle: 1.3,
    });
  }

  get pose(): Pose {
    const { target } = this.controls;
    const { radius, phi, theta } = new Spherical().setFromVector3(this.camera.position.clone().sub(target));
    return { x: target.x, z: target.z, distance: radius, tilt: phi, turn: theta };
  }

  set pose(pose: Pose) {
    this.controls.target.set(pose.x, 0, pose.z);
    put(this.camera, pose);
  }

  /** The window's width over its height. */
  set aspect(aspect: number) {
    this.stretch = MathUtils.clamp(1.1 / aspect, 1, MOST_STRETCH);
    this.camera.aspect = aspect * this.stretch;
    this.camera.updateProjectionMatrix();
  }

  /** A flat map is dragged, not turned. */
  set flat(flat: boolean) {
    this.controls.mouseButtons.LEFT = flat ? MOUSE.PAN : MOUSE.ROTATE;
    this.controls.touches.ONE = flat ? TOUCH.PAN : TOUCH.ROTATE;
    this.controls.enableRotate = !flat;
  }

  /** How wide a cell in the middle of the window looks, as a share of the window's height. */
  get cellSize(): number {
    return 1 / (2 * HALF_VIEW * this.pose.distance * this.stretch);
  }

  zoomed(pose: Pose, factor: number): Pose {
    return { ...pose, distance: MathUtils.clamp(pose.distance / factor, NEAREST, FARTHEST) };
  }

  shows(tiles: Tile[], pose: Pose): boolean {
    const camera = this.camera.clone();
    put(camera, pose);
    return tiles.every(({ at }) => {
      const { x, y, z } = new Vector3(at[0], 0, at[1]).project(camera);
      return z < 1 && Math.max(Math.abs(x), Math.abs(y)) <= IN_VIEW;
    });
  }

  /** The pose in which the tiles take up `fill` of the window. A narrow window gets a steeper look. */
  fitting(tiles: Tile[], flat: boolean, fill: number, windowHeight: number): Pose {
    const nearest = Math.max(windowHeight / (2 * HALF_VIEW * WIDEST_FITTED_CELL), NEAREST);
    const camera = this.camera.clone();
    // The ends of the rows make the outline. Of any other tile, only a tall column can reach beyond it.
    const points = tiles.flatMap(({ at, height, borders }, i) => {
      const endsRow = tiles[i - 1]?.at[1] !== at[1] || tiles[i + 1]?.at[1] !== at[1];
      return (endsRow ? SIDES : borders.length ? FAR_CORNER : []).map((side) => {
        const [x, z] = corner(at, side);
        return new Vector3(x, flat || z > at[1] ? 0 : height, z);
      });
    });
    const tilt = flat ? FROM_ABOVE : MathUtils.clamp(0.5 * camera.aspect, 0.55, 0.8);
    const pose = { x: points[0].x, z: points[0].z, distance: 1000, tilt, turn: 0 };
    // Perspective makes the fit nonlinear; a few rounds of measuring and correcting settle it.
    for (let round = 0; round < 5; round++) {
      put(camera, pose);
      const [low, high] = [new Vector3(Infinity, Infinity), new Vector3(-Infinity, -Infinity)];
      const seen = new Vector3();
      for (const point of points) {
        seen.copy(point).project(camera);
        low.min(seen);
        high.max(seen);
      }
      const reach = HALF_VIEW * pose.distance;
      pose.x += ((low.x + high.x) / 2) * reach * camera.aspect;
      pose.z -= (((low.y + high.y) / 2) * reach) / Math.cos(tilt);
      pose.distance = Math.max(
        (pose.distance * Math.max(high.x - low.x, high.y - low.y)) / (2 * fill),
        nearest,
      );
    }
    return pose;
  }
}
