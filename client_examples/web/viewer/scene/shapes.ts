import {
  BufferAttribute,
  type BufferGeometry,
  CapsuleGeometry,
  IcosahedronGeometry,
  RingGeometry,
  SphereGeometry,
  Vector3,
} from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";

/** A figure faces -Z and has its origin at its feet. Each part's origin is its joint. Metres. */
export const FIGURE = {
  height: 1.85,
  head: new Vector3(0, 1.62, 0),
  shoulder: new Vector3(0.25, 1.3, 0),
  hip: new Vector3(0.1, 0.8, 0),
} as const;

export const BALL_RADIUS = 0.22;

/** Gives each vertex a shade of grey, which the instance's own colour then tints. */
function shaded(geometry: BufferGeometry, shade: (point: Vector3) => number): BufferGeometry {
  const points = geometry.getAttribute("position");
  const colours = new BufferAttribute(new Float32Array(points.count * 3), 3);
  for (let i = 0; i < points.count; i++) {
    const grey = shade(new Vector3().fromBufferAttribute(points, i));
    colours.setXYZ(i, grey, grey, grey);
  }
  return geometry.setAttribute("color", colours);
}

export function torso(): BufferGeometry {
  const trunk = new CapsuleGeometry(0.205, 0.32, 4, 12).scale(1, 1, 0.74).translate(0, 1.07, 0);
  return shaded(trunk, ({ y }) => (y < 0.9 ? 0.45 : 1));
}

/** A pale helmet, with a dark visor to show which way it looks. */
export function head(): BufferGeometry {
  const visor = new CapsuleGeometry(0.085, 0.13, 3, 8).rotateZ(Math.PI / 2);
  return mergeGeometries([
    shaded(new SphereGeometry(0.185, 16, 10), () => 0.92),
    shaded(visor.translate(0, 0.01, -0.115), () => 0.015),
  ]);
}

export function arm(): BufferGeometry {
  return shaded(new CapsuleGeometry(0.06, 0.44, 2, 8).translate(0, -0.22, 0), () => 0.85);
}

export function leg(): BufferGeometry {
  const boot = new CapsuleGeometry(0.065, 0.13, 2, 6).rotateX(Math.PI / 2);
  return mergeGeometries([
    shaded(new CapsuleGeometry(0.08, 0.62, 2, 8).translate(0, -0.37, 0), () => 0.3),
    shaded(boot.translate(0, -0.735, -0.055), () => 0.04),
  ]);
}

/** White, with a dark patch at each corner of an icosahedron, so that its rolling shows. */
export function ball(): BufferGeometry {
  const corners = new IcosahedronGeometry(BALL_RADIUS, 0).getAttribute("position");
  const patches = Array.from({ length: corners.count }, (_, i) =>
    new Vector3().fromBufferAttribute(corners, i),
  );
  return shaded(new IcosahedronGeometry(BALL_RADIUS, 4), (point) =>
    patches.some((patch) => patch.angleTo(point) < 0.27) ? 0.03 : 1,
  );
}

/** A level disc of radius 1, black and fading outwards. */
export function contactBlob(): BufferGeometry {
  const disc = new RingGeometry(0, 1, 16, 3).rotateX(-Math.PI / 2);
  const points = disc.getAttribute("position");
  const colours = new BufferAttribute(new Float32Array(points.count * 4), 4);
  for (let i = 0; i < points.count; i++) {
    colours.setW(i, 0.5 * (1 - Math.hypot(points.getX(i), points.getZ(i))) ** 2);
  }
  return disc.setAttribute("color", colours);
}
