/** What an instant replay shows, and from where. It is arithmetic only: `InstantReplay` plays it. */

import { Vector3 } from "three";
import type { Params, TargetPose, TimelineEvent } from "../../client";
import { anglesOf, centreOf } from "./replay-camera";

/** An event is worth half as much after this long. */
const HALF_LIFE_SECONDS = 15;
/** Two who are nearer than this give no line to stand on, so the subject's heading is taken. */
const LEAST_LINE_METRES = 2;
const CLOSE_PIVOT_METRES = 0.8;

/** A stretch of one angle. Times are seconds from the event. */
export type Beat = ({ speed: number; until: number } | { speed: 0; hold: number }) & {
  /** Degrees a second, of the wall clock, by which the camera goes round. */
  swing?: number;
};

export interface Angle {
  rig: string;
  params: Params;
  from: number;
  beats: Beat[];
}

/** The event between two times that is most worth seeing again at the second. */
export function bestEvent(
  events: TimelineEvent[],
  earliest: number,
  now: number,
): TimelineEvent | undefined {
  const worth = ({ time = 0, priority = 1 }: TimelineEvent): number =>
    time < earliest || time > now ? 0 : priority * 0.5 ** ((now - time) / HALF_LIFE_SECONDS);
  return events.reduce<TimelineEvent | undefined>(
    (best, event) => (worth(event) > (best ? worth(best) : 0) ? event : best),
    undefined,
  );
}

/** The azimuth from behind the subject, looking at the other. */
function lineOfAction(subject: TargetPose, other: TargetPose | undefined): number {
  const arm = new Vector3().fromArray(subject.position);
  arm.sub(new Vector3().fromArray((other ?? subject).position)).setY(0);
  if (arm.length() < LEAST_LINE_METRES) {
    const [x = 0, y = 0, z = 0, w = 1] = subject.orientation;
    arm.set(0, 0, 1).applyQuaternion({ x, y, z, w });
  }
  return anglesOf(arm).azimuth;
}

/**
 * The build-up from behind the subject, slowing into the moment. Then the moment again, close and
 * from in front, where it freezes while the camera goes round. Both keep to one side of the line.
 */
export function anglesOn(subject: TargetPose, other: TargetPose | undefined): Angle[] {
  const line = lineOfAction(subject, other);
  const close = other ?? subject;
  const smooth = { smoothing: 0.5, foresight: 0.8, look_smoothing: 0.3, min_elevation: 0 };
  return [
    {
      rig: "viewer",
      params: {
        ...smooth,
        target: subject.name,
        pivot: centreOf(subject.name),
        azimuth: line + 26,
        elevation: 12,
        distance: 8,
        "lens.fov": 45,
      },
      from: -4,
      beats: [
        { speed: 1, until: -1.4 },
        { speed: 0.4, until: 0.4, swing: -2 },
      ],
    },
    {
      rig: "viewer",
      params: {
        ...smooth,
        target: close.name,
        // Above a ball too, so that those round it keep their heads.
        pivot: [0, CLOSE_PIVOT_METRES, 0],
        azimuth: line + 140,
        elevation: 8,
        distance: 5.5,
        "lens.fov": 45,
      },
      from: -1.2,
      beats: [
        { speed: 0.3, until: -0.1, swing: -5 },
        { speed: 0, hold: 2.2, swing: -45 },
        { speed: 0.5, until: 0.7 },
      ],
    },
  ];
}
