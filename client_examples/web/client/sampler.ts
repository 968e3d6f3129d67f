import type { Frame, Pose, TargetPose } from "./gen/camrig/v1/camrig_pb";
import { addScaled, lerp, lerpEach, multiply, nlerp, rotationAbout, scale } from "./math";
import { RoomClock } from "./room-clock";

/** A pose at render time. It shares arrays with the sampler, so do not change them. */
export type Sample = Pose & {
  /** Seconds past the last usable pose, at most 0.25. It is 0 while poses come in time. */
  extrapolated: number;
};

const MAX_EXTRAPOLATION_SECONDS = 0.25;
/** Poses are kept for this long beyond the buffer. */
const HISTORY_SECONDS = 1;
const FORGET_CAMERA_SECONDS = 60;

interface Held {
  /** Room time. */
  time: number;
  pose: Pose;
}

/** Turns frames that come unevenly into smooth poses. It reads no clock: times are in seconds. */
export class Sampler {
  readonly #clock = new RoomClock();
  /** For each camera, in order of tick. Never empty. */
  readonly #cameras = new Map<string, Held[]>();

  /** `buffer` is how far behind the stream to draw. It should cover a tick, jitter and loss. */
  constructor(
    readonly tickRate: number,
    readonly buffer = 0.1,
  ) {}

  add(frame: Frame, arrival: number): void {
    const time = Number(frame.tick) / this.tickRate;
    this.#clock.observe(time, arrival);
    for (const pose of frame.poses) {
      const list = this.#cameras.get(pose.camera) ?? [];
      this.#cameras.set(pose.camera, list);
      insert(list, { time, pose });
      const newest = list.at(-1)?.time ?? time;
      while (list[1] && newest - list[1].time > this.buffer + HISTORY_SECONDS) {
        list.shift();
      }
    }
    for (const [camera, list] of this.#cameras) {
      if (time - (list.at(-1)?.time ?? time) > FORGET_CAMERA_SECONDS) {
        this.#cameras.delete(camera);
      }
    }
  }

  /** The pose to draw at `now`, on the clock of the arrivals. Nothing before the first pose. */
  sample(camera: string, now: number): Sample | undefined {
    const list = this.#cameras.get(camera) ?? [];
    const time = now - this.#clock.offsetAt(now) - this.buffer;
    const index = lastUpTo(list, time);
    const [before, a, b] = [list[index - 1], list[index], list[index + 1]];
    if (!a) {
      return b && { ...b.pose, extrapolated: 0 };
    }
    if (b && b.pose.cut === a.pose.cut) {
      return interpolate(a.pose, b.pose, (time - a.time) / (b.time - a.time));
    }
    return extrapolate(before, a, Math.min(time - a.time, MAX_EXTRAPOLATION_SECONDS));
  }

  /** The pose with the highest tick, as it came. */
  newest(camera: string): Pose | undefined {
    return this.#cameras.get(camera)?.at(-1)?.pose;
  }
}

/** The index of the last pose at or before `time`, or -1. */
function lastUpTo(list: Held[], time: number): number {
  let index = list.length - 1;
  while ((list[index]?.time ?? -Infinity) > time) {
    index--;
  }
  return index;
}

function insert(list: Held[], held: Held): void {
  const index = lastUpTo(list, held.time);
  const same = list[index];
  if (same?.time !== held.time) {
    list.splice(index + 1, 0, held);
    return;
  }
  // A repeat, or another part of a split frame.
  same.pose = {
    ...same.pose,
    targets: merged(same.pose.targets, held.pose.targets),
    obstacles: merged(same.pose.obstacles, held.pose.obstacles),
  };
}

function merged<Named extends { name: string }>(first: Named[], more: Named[]): Named[] {
  const known = new Set(first.map(({ name }) => name));
  return [...first, ...more.filter(({ name }) => !known.has(name))];
}

/** Changes each target that `others` has too, with no cut between the two. */
function mapContinuous(
  targets: TargetPose[],
  others: TargetPose[],
  change: (target: TargetPose, other: TargetPose) => Partial<TargetPose>,
): TargetPose[] {
  const byName = new Map(others.map((other) => [other.name, other]));
  return targets.map((target) => {
    const other = byName.get(target.name);
    return other?.cut === target.cut ? { ...target, ...change(target, other) } : target;
  });
}

function interpolate(a: Pose, b: Pose, fraction: number): Sample {
  const turn = (from: number[], to: number[]): number[] =>
    from.length > 0 && to.length > 0 ? nlerp(from, to, fraction) : from;
  const later = new Map(b.obstacles.map((obstacle) => [obstacle.name, obstacle]));
  return {
    ...a,
    time: lerp(a.time, b.time, fraction),
    sourceTime:
      a.sourceTime === undefined
        ? undefined
        : lerp(a.sourceTime, b.sourceTime ?? a.sourceTime, fraction),
    position: lerpEach(a.position, b.position, fraction),
    orientation: turn(a.orientation, b.orientation),
    localOrientation: turn(a.localOrientation, b.localOrientation),
    fov: lerp(a.fov, b.fov, fraction),
    velocity: lerpEach(a.velocity, b.velocity, fraction),
    angularVelocity: lerpEach(a.angularVelocity, b.angularVelocity, fraction),
    targets: mapContinuous(a.targets, b.targets, (from, to) => ({
      position: lerpEach(from.position, to.position, fraction),
      orientation: turn(from.orientation, to.orientation),
    })),
    obstacles: a.obstacles.map((from) => {
      const to = later.get(from.name) ?? from;
      const position = lerpEach(from.position, to.position, fraction);
      return { ...from, position, orientation: turn(from.orientation, to.orientation) };
    }),
    extrapolated: 0,
  };
}

function extrapolate(before: Held | undefined, { time, pose }: Held, seconds: number): Sample {
  // Targets move on too, so that the camera and its subject stay at one instant.
  const targets =
    before?.pose.cut === pose.cut
      ? mapContinuous(pose.targets, before.pose.targets, (target, was) => ({
          position: lerpEach(was.position, target.position, 1 + seconds / (time - before.time)),
        }))
      : pose.targets;
  return {
    ...pose,
    time: pose.time + pose.rate * seconds,
    sourceTime: pose.sourceTime === undefined ? undefined : pose.sourceTime + pose.rate * seconds,
    position: addScaled(pose.position, pose.velocity, seconds),
    orientation: multiply(rotationAbout(scale(pose.angularVelocity, seconds)), pose.orientation),
    targets,
    extrapolated: seconds,
  };
}
