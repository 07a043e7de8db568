/** The scene's shapes. Light is baked into their vertices: it costs nothing, and tops keep their exact colour. */

import {
  BufferAttribute,
  type BufferGeometry,
  CircleGeometry,
  CylinderGeometry,
  PlaneGeometry,
  RingGeometry,
} from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { RADIUS } from "./hex";

type Light = (x: number, y: number, z: number, height: number) => number;

/** `light` is given each face's normal, and the height of each of its corners. */
function lit(shape: BufferGeometry, light: Light): BufferGeometry {
  const faces = shape.toNonIndexed();
  faces.computeVertexNormals();
  const { normal, position } = faces.attributes;
  const colours = new Float32Array(3 * position.count);
  for (let i = 0; i < position.count; i++) {
    colours.fill(light(normal.getX(i), normal.getY(i), normal.getZ(i), position.getY(i)), 3 * i, 3 * i + 3);
  }
  return faces.setAttribute("color", new BufferAttribute(colours, 3));
}

function laidFlat(shape: BufferGeometry, height = 0): BufferGeometry {
  return shape.rotateX(-Math.PI / 2).translate(0, height, 0);
}

/** A hexagon whose rim, outside `inner` of its radius, has a light of its own. */
function top(radius: number, height: number, inner: number, rim: number): BufferGeometry[] {
  return [
    lit(laidFlat(new RingGeometry(inner * radius, radius, 6, 1, Math.PI / 6), height), () => rim),
    lit(laidFlat(new CircleGeometry(inner * radius, 6, Math.PI / 6), height), () => 1),
  ];
}

/** A six-sided cylinder of height 1 that stands on the ground, lit from the left. */
export function column(radius: number): BufferGeometry {
  const walls = new CylinderGeometry(radius, radius, 1, 6, 1, true).translate(0, 0.5, 0);
  return mergeGeometries([
    lit(walls, (x, _y, z, height) => (0.79 - 0.15 * x + 0.02 * z) * (0.88 + 0.12 * height)),
    ...top(radius, 1, 0.88, 1.09),
  ]);
}

/** A slab whose top is the ground, with a faint line round it. */
export function slab(depth: number): BufferGeometry {
  const walls = new CylinderGeometry(RADIUS, RADIUS, depth, 6, 1, true).translate(0, -depth / 2, 0);
  return mergeGeometries([lit(walls, (x) => 0.84 - 0.12 * x), ...top(RADIUS, 0, 0.95, 0.95)]);
}

/** The part of a cell within `width` of its right side. */
export function border(width: number): BufferGeometry {
  const strip = new PlaneGeometry(1, 1);
  const [outer, inner] = [RADIUS / 2, RADIUS / 2 + width * RADIUS];
  const corners = [0.5 - width, inner, 0, 0.5, outer, 0, 0.5 - width, -inner, 0, 0.5, -outer, 0];
  strip.attributes.position.array.set(corners);
  return laidFlat(strip);
}

export function dot(): BufferGeometry {
  return laidFlat(new CircleGeometry(1, 16));
}

export function ring(inner: number): BufferGeometry {
  return laidFlat(new RingGeometry(inner * RADIUS, 0.94 * RADIUS, 6, 1, Math.PI / 6));
}
