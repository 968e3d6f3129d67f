/** Carries a camera across a gap of several ticks, on the curve that its velocities give. */

import type { Pose } from "./gen/camrig/v1/camrig_pb";
import {
  addScaled,
  distance,
  inverse,
  lerpEach,
  multiply,
  type Numbers,
  rotate,
  rotationAbout,
  scale,
  turnBetween,
} from "./math";

/** More than taking up a delay changes `rate` by. A playhead that changes speed turns a corner. */
const CORNER_RATE = 0.15;
/** A cubic goes only forwards if neither tangent is more than 3 chords (Fritsch and Carlson). */
const HALF_LONGEST_TANGENT = 1.5;

export interface Gap {
  seconds: number;
  ticks: number;
  /** No earlier pose of this shot is held. */
  opensShot: boolean;
}

/** Bends `pose`, which is that fraction along the straight line from `a` to `b`. */
export function bridge(pose: Pose, a: Pose, b: Pose, gap: Gap, fraction: number): void {
  if (gap.ticks < 2 || Math.abs(b.rate - a.rate) >= CORNER_RATE) {
    return;
  }
  // At a cut the velocities are zero, whatever the camera is doing.
  const known = !gap.opensShot || [...a.velocity, ...a.angularVelocity].some(Boolean);
  const way = (chord: Numbers, field: "velocity" | "angularVelocity"): number[] =>
    along(chord, known ? a[field] : undefined, b[field], gap, fraction);
  pose.position = addScaled(a.position, way(addScaled(b.position, a.position, -1), "velocity"), 1);
  const turn = way(turnBetween(a.orientation, b.orientation), "angularVelocity");
  pose.orientation = multiply(rotationAbout(turn), a.orientation);

  // Targets have no velocity. Each goes straight in the world or in the picture: where it moves
  // less.
  const later = new Map(b.targets.map((target) => [target.name, target]));
  pose.targets = pose.targets.map((drawn, index) => {
    const [start, end] = [a.targets[index], later.get(drawn.name)];
    if (!start || end?.cut !== start.cut) {
      return drawn;
    }
    const [first, last] = [inView(a, start.position), inView(b, end.position)];
    if (distance(first, last) >= distance(start.position, end.position)) {
      return drawn;
    }
    const ahead = rotate(pose.orientation, lerpEach(first, last, fraction));
    return { ...drawn, position: addScaled(pose.position, ahead, 1) };
  });
}

function inView({ position, orientation }: Pose, point: Numbers): number[] {
  return rotate(inverse(orientation), addScaled(point, position, -1));
}

/** The way gone, on the cubic through each end and the place one tick before it. */
function along(
  chord: Numbers,
  atStart: Numbers | undefined,
  atEnd: Numbers,
  gap: Gap,
  fraction: number,
): number[] {
  const tick = 1 / gap.ticks;
  // The path is `chord * f + bulge * f * (1 - f)`. These are the bulges at those two places.
  const late = scale(addScaled(chord, atEnd, -gap.seconds), 1 / (1 - tick));
  const early = atStart ? scale(addScaled(chord, atStart, -gap.seconds), -1 / (1 + tick)) : late;
  const leaving = bounded(addScaled(chord, lerpEach(early, late, tick), 1), chord);
  const arriving = bounded(addScaled(chord, lerpEach(early, late, 1 + tick), -1), chord);
  const rest = 1 - fraction;
  const way = scale(chord, fraction * fraction * (1 + 2 * rest));
  const bent = addScaled(way, leaving, fraction * rest * rest);
  return addScaled(bent, arriving, -fraction * fraction * rest);
}

/** The nearest tangent in the ball that reaches from nothing to the longest. */
function bounded(tangent: number[], chord: Numbers): number[] {
  const centre = scale(chord, HALF_LONGEST_TANGENT);
  const [radius, apart] = [Math.hypot(...centre), distance(tangent, centre)];
  return apart > radius ? lerpEach(centre, tangent, radius / apart) : tangent;
}
