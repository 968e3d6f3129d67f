import type { Pose } from "./gen/camrig/v1/camrig_pb";
import {
  addScaled,
  clamp,
  cross,
  dot,
  multiply,
  RADIANS_PER_DEGREE,
  rotate,
  rotationAbout,
  scale,
} from "./math";
import type { Sample } from "./sampler";

/** The world's up, and where an unrotated camera faces. */
const AXES = {
  gltf: { up: [0, 1, 0], forward: [0, 0, -1] },
  unity: { up: [0, 1, 0], forward: [0, 0, 1] },
  unreal: { up: [0, 0, 1], forward: [1, 0, 0] },
  z_up: { up: [0, 0, 1], forward: [0, 1, 0] },
  source: { up: [0, 0, 1], forward: [1, 0, 0] },
} as const;

/** A coordinate frame. docs/protocol.md has the table. */
export type FrameName = keyof typeof AXES;

/** How a camera answers look input. Take the values from its parameters. */
export interface LookModel {
  /** The camera's `sensitivity`. The default is 1. */
  sensitivity?: number;
  /** The camera's `invert_y`. */
  invertY?: boolean;
  /** For a rig that orbits: how far ahead its pivot is. By default the camera turns in place. */
  pivotDistance?: number;
  /**
   * The lowest and highest that the view points, in degrees above the horizon. The default is
   * [-90, 90]. For a rig that orbits, it is [-max_elevation, -min_elevation].
   */
  pitchLimits?: readonly [min: number, max: number];
}

/**
 * `sample`, facing where `newest` will once the pending [yaw, pitch] has been applied.
 *
 * Whatever an arriving pose gains is taken off the pending input, so the view never turns back.
 * The pivot comes from `sample`, and so moves smoothly and in step with its targets.
 */
export function withPendingLook(
  sample: Sample,
  newest: Pose,
  [yaw, pitch]: readonly [number, number],
  frame: FrameName,
  { sensitivity = 1, invertY = false, pivotDistance = 0, pitchLimits = [-90, 90] }: LookModel,
): Sample {
  const { up, forward } = AXES[frame];
  const height = clamp(dot(rotate(newest.orientation, forward), up), -1, 1);
  const pitchNow = Math.asin(height) / RADIANS_PER_DEGREE;
  const tilt = clamp(
    (invertY ? -pitch : pitch) * sensitivity,
    Math.min(pitchLimits[0] - pitchNow, 0),
    Math.max(pitchLimits[1] - pitchNow, 0),
  );
  // In either handedness, a turn about forward x up raises the view.
  const tilted = multiply(newest.orientation, rotationAbout(scale(cross(forward, up), tilt)));
  const orientation = multiply(rotationAbout(scale(up, yaw * sensitivity)), tilted);
  const pivot = addScaled(sample.position, rotate(sample.orientation, forward), pivotDistance);
  const position = addScaled(pivot, rotate(orientation, forward), -pivotDistance);
  return { ...sample, position, orientation };
}
