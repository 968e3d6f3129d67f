import { Vector3 } from "three";
import type { Client, Frame } from "../../client";

const TRAIL_SECONDS = 6;
const STEP_SECONDS = 0.08;

export interface Crumb {
  position: Vector3;
  cut: number;
  /** Room time. */
  time: number;
  /** As `Pose.time`. */
  playhead: number;
}

/** Where each camera has lately been. It reads the stream, so slow drawing does not coarsen it. */
export class Trails {
  #trails = new Map<string, Crumb[]>();
  #newest = -Infinity;

  constructor(client: Client) {
    client.on("frame", (frame) => this.#record(frame, Number(frame.tick) / client.tickRate));
    const forget = (): void => {
      this.#trails.clear();
      this.#newest = -Infinity;
    };
    client.on("state", forget);
    // A line across the gap would be a path that no camera took.
    client.on("stale", forget);
  }

  /** Oldest first. The stream runs ahead of what is drawn, so it stops at the drawn playhead. */
  of(camera: string, playhead: number): Crumb[] {
    return this.#trails.get(camera)?.filter((crumb) => crumb.playhead < playhead) ?? [];
  }

  /** 1 for a new crumb, falling to 0. */
  freshness({ time }: Crumb): number {
    return 1 - (this.#newest - time) / TRAIL_SECONDS;
  }

  #record({ poses }: Frame, time: number): void {
    if (time - this.#newest < STEP_SECONDS) {
      return;
    }
    this.#newest = time;
    this.#trails = new Map(
      poses.map(({ camera, position, cut, time: playhead }) => {
        const kept = this.#trails.get(camera)?.filter((crumb) => this.freshness(crumb) > 0) ?? [];
        const crumb = { position: new Vector3().fromArray(position), cut, time, playhead };
        return [camera, [...kept, crumb]];
      }),
    );
  }
}
