/** Vectors are [x, y, z] and rotations [x, y, z, w], as in the protocol. Angles are degrees. */

export type Numbers = readonly number[];

export const RADIANS_PER_DEGREE = Math.PI / 180;

export function clamp(value: number, min: number, max: number): number {
  return Math.min(Math.max(value, min), max);
}

export function lerp(a: number, b: number, fraction: number): number {
  return a + (b - a) * fraction;
}

export function lerpEach(a: Numbers, b: Numbers, fraction: number): number[] {
  return a.map((value, i) => lerp(value, b[i] ?? value, fraction));
}

export function scale(a: Numbers, factor: number): number[] {
  return a.map((value) => value * factor);
}

/** a + b * factor */
export function addScaled(a: Numbers, b: Numbers, factor: number): number[] {
  return a.map((value, i) => value + (b[i] ?? 0) * factor);
}

export function dot(a: Numbers, b: Numbers): number {
  return a.reduce((sum, value, i) => sum + value * (b[i] ?? 0), 0);
}

export function distance(a: Numbers, b: Numbers): number {
  return Math.hypot(...addScaled(a, b, -1));
}

export function cross([ax = 0, ay = 0, az = 0]: Numbers, [x = 0, y = 0, z = 0]: Numbers): number[] {
  return [ay * z - az * y, az * x - ax * z, ax * y - ay * x];
}

/** Between two rotations, the short way round. */
export function nlerp(a: Numbers, b: Numbers, fraction: number): number[] {
  const mixed = lerpEach(a, dot(a, b) < 0 ? scale(b, -1) : b, fraction);
  return scale(mixed, 1 / Math.hypot(...mixed));
}

/** The rotation about a vector by its length. */
export function rotationAbout(vector: Numbers): number[] {
  const degrees = Math.hypot(...vector);
  const half = (degrees * RADIANS_PER_DEGREE) / 2;
  return degrees === 0
    ? [0, 0, 0, 1]
    : [...scale(vector, Math.sin(half) / degrees), Math.cos(half)];
}

/** The rotation `b` followed by `a`. */
export function multiply(a: Numbers, b: Numbers): number[] {
  const [ax = 0, ay = 0, az = 0, aw = 1] = a;
  const [bx = 0, by = 0, bz = 0, bw = 1] = b;
  return [
    aw * bx + ax * bw + ay * bz - az * by,
    aw * by - ax * bz + ay * bw + az * bx,
    aw * bz + ax * by - ay * bx + az * bw,
    aw * bw - ax * bx - ay * by - az * bz,
  ];
}

export function inverse([x = 0, y = 0, z = 0, w = 1]: Numbers): number[] {
  return [-x, -y, -z, w];
}

/** The world axis times the degrees that turn `a` into `b`, the short way round. */
export function turnBetween(a: Numbers, b: Numbers): number[] {
  const [x = 0, y = 0, z = 0, cosine = 1] = multiply(b, inverse(a));
  const sine = Math.hypot(x, y, z);
  const radians = Math.atan2(sine, Math.abs(cosine)) * (cosine < 0 ? -2 : 2);
  return scale([x, y, z], sine > 0 ? radians / RADIANS_PER_DEGREE / sine : 0);
}

export function rotate(rotation: Numbers, vector: Numbers): number[] {
  const twice = scale(cross(rotation, vector), 2);
  return addScaled(addScaled(vector, twice, rotation[3] ?? 1), cross(rotation, twice), 1);
}
