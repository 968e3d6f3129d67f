import { bridge } from "./bridge";
import type { Frame, Pose, TargetPose } from "./gen/camrig/v1/camrig_pb";
import { Lag, pacingLag } from "./lag";
import { addScaled, lerp, lerpEach, multiply, nlerp, rotationAbout, scale } from "./math";
import { RoomClock } from "./room-clock";
import type { Pacing } from "./types";

/** A pose at render time. It shares arrays with the sampler, so do not change them. */
export type Sample = Pose & {
  /** Seconds past the last usable pose, at most 0.25. It is 0 while poses come in time. */
  extrapolated: number;
};

/** On the clock, and also of action. */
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
  #lag: Lag;

  /** `buffer` is how far behind the stream to draw. It should cover a tick, jitter and loss. */
  constructor(
    readonly tickRate: number,
    readonly buffer = 0.1,
  ) {
    this.#lag = new Lag(buffer);
  }

  /** Stays further behind than `buffer`, to suit a subscription that has been accepted. */
  pace(subscription: Pacing & { udp?: boolean }, now: number): void {
    const seconds = this.buffer + pacingLag(this.tickRate, subscription);
    if (this.#clock.started) {
      this.#lag.headFor(seconds, now);
    } else {
      this.#lag = new Lag(seconds);
    }
  }

  /** How far behind the stream it draws. */
  lagAt(now: number): number {
    return this.#lag.at(now);
  }

  /** Takes frames and batches in any order. */
  add(frame: Frame, arrival: number): void {
    const time = Number(frame.tick) / this.tickRate;
    this.#clock.observe(time, arrival);
    for (const { tick, poses } of [...frame.earlier, frame]) {
      for (const pose of poses) {
        this.#keep({ time: Number(tick) / this.tickRate, pose });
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
    const time = now - this.#clock.offsetAt(now) - this.lagAt(now);
    const index = lastUpTo(list, time);
    const [before, a, b] = [list[index - 1], list[index], list[index + 1]];
    if (!a) {
      return b && { ...b.pose, extrapolated: 0 };
    }
    if (b && b.pose.cut === a.pose.cut) {
      const seconds = b.time - a.time;
      const ticks = Math.round(seconds * this.tickRate);
      const opensShot = before?.pose.cut !== a.pose.cut;
      const fraction = (time - a.time) / seconds;
      const sample = interpolate(a.pose, b.pose, fraction);
      bridge(sample, a.pose, b.pose, { seconds, ticks, opensShot }, fraction);
      return sample;
    }
    const longest = MAX_EXTRAPOLATION_SECONDS / Math.max(Math.abs(a.pose.rate), 1);
    return extrapolate(before?.pose, a.pose, Math.min(time - a.time, longest), this.tickRate);
  }

  /** The pose with the highest tick, as it came. */
  newest(camera: string): Pose | undefined {
    return this.#cameras.get(camera)?.at(-1)?.pose;
  }

  #keep(held: Held): void {
    const list = this.#cameras.get(held.pose.camera) ?? [];
    this.#cameras.set(held.pose.camera, list);
    insert(list, held);
    const newest = list.at(-1)?.time ?? held.time;
    while (list[1] && newest - list[1].time > this.#lag.longest + HISTORY_SECONDS) {
      list.shift();
    }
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
    // It is of the tick that leads up to its pose.
    rate: b.rate,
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

/** The action that passes in `seconds`, as a multiple of that between the two poses. */
function stepsIn(seconds: number, before: Pose, last: Pose, tickRate: number): number {
  const step = last.time - before.time;
  // A playhead that has just turned round may be back where it was, which shows no motion.
  const usable = Math.abs(step) > Math.abs(last.rate) / tickRate / 2;
  return usable ? (last.rate * seconds) / step : 0;
}

function extrapolate(
  before: Pose | undefined,
  pose: Pose,
  seconds: number,
  tickRate: number,
): Sample {
  // Targets move on too, so that the camera and its subject stay at one instant.
  const targets =
    before?.cut === pose.cut
      ? mapContinuous(pose.targets, before.targets, (target, was) => ({
          position: lerpEach(
            was.position,
            target.position,
            1 + stepsIn(seconds, before, pose, tickRate),
          ),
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
