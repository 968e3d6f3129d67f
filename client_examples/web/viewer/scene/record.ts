import { type Vector2, Vector3 } from "three";
import type { Pose } from "../../client";
import type { Camera } from "../camera";
import { aimOf, placeInPicture } from "./framing";

const KEPT_SECONDS = 10;

export interface Moment {
  /** Room time. */
  time: number;
  pose: Pick<Pose, "time" | "cut" | "velocity">;
  /** As `placeInPicture`. */
  place: Vector2 | undefined;
  /** From `place` to where the subject is wanted, in heights of the picture. */
  miss: number | undefined;
  /** Metres a second squared. Nothing across a cut. */
  acceleration: number | undefined;
}

/** How well one camera has lately held its subject, from every tick received. */
export class FramingRecord {
  /** Oldest first. */
  moments: Moment[] = [];

  add(camera: Camera, pose: Pose, time: number): void {
    const last = this.moments.at(-1);
    const place = placeInPicture(camera, pose);
    const off = place?.clone().sub(aimOf(camera).place);
    const velocity = (of: Moment["pose"]): Vector3 => new Vector3().fromArray(of.velocity);
    // The pose at a cut has no velocity, so it takes two more to find an acceleration.
    const continuous = last && this.moments.at(-2)?.pose.cut === pose.cut;
    this.moments.push({
      time,
      pose: { time: pose.time, cut: pose.cut, velocity: pose.velocity },
      place,
      miss: off && Math.hypot(off.x * camera.aspect, off.y),
      acceleration: continuous
        ? velocity(pose).distanceTo(velocity(last.pose)) / (time - last.time)
        : undefined,
    });
    while (time - (this.moments[0]?.time ?? time) > KEPT_SECONDS) {
      this.moments.shift();
    }
  }

  /** Seconds by which the camera's playhead trails the room. */
  get lag(): number | undefined {
    const last = this.moments.at(-1);
    return last && Math.max(last.time - last.pose.time, 0);
  }

  rootMeanSquare(measure: "miss" | "acceleration"): number | undefined {
    const values = this.moments.flatMap((moment) => moment[measure] ?? []);
    const squares = values.reduce((sum, value) => sum + value * value, 0);
    return values.length > 0 ? Math.sqrt(squares / values.length) : undefined;
  }
}
