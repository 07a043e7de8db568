/** The scene's shapes. Light is baked into their vertices: it costs nothing, and tops keep their exact colour. */

import { BufferAttribute, type BufferGeometry, CircleGeometry, CylinderGeometry, RingGeometry } from "three";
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

/** A six-sided cylinder of height 1 that stands on the ground, lit from the left. */
export function column(radius: number): BufferGeometry {
  const walls = new CylinderGeometry(radius, radius, 1, 6, 1, true).translate(0, 0.5, 0);
  return mergeGeometries([
    lit(walls, (x, _y, z, height) => (0.79 - 0.15 * x + 0.02 * z) * (0.88 + 0.12 * height)),
    lit(laidFlat(new RingGeometry(0.88 * radius, radius, 6, 1, Math.PI / 6), 1), () => 1.1),
    lit(laidFlat(new CircleGeometry(0.88 * radius, 6, Math.PI / 6), 1), () => 1),
  ]);
}

/** A slab whose top is the ground. */
export function slab(radius: number, depth: number): BufferGeometry {
  const shape = new CylinderGeometry(radius, radius, depth, 6).translate(0, -depth / 2, 0);
  return lit(shape, (x, y) => (y > 0.5 ? 1 : 0.84 - 0.1 * x));
}

/** A strip along the inside of a cell's right side. */
export function border(): BufferGeometry {
  return laidFlat(new RingGeometry(0.85 * RADIUS, RADIUS, 1, 1, -Math.PI / 6, Math.PI / 3), 0.01);
}

export function ring(inner: number): BufferGeometry {
  return laidFlat(new RingGeometry(inner * RADIUS, 0.94 * RADIUS, 6, 1, Math.PI / 6));
}
