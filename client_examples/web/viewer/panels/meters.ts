import { Euler, MathUtils } from "three";
import { find, setText } from "../dom";
import type { Shot } from "../scene/shot";
import type { Session } from "../session";
import { Plot } from "./plot";

/** Faster than this, figures are a blur. */
const REDRAW_SECONDS = 0.1;
const AGE_INTERVAL_MS = 50;

function degrees(radians: number): string {
  return `${Math.round(MathUtils.radToDeg(radians))}°`;
}

/** The plots, and the shown pose in words. */
export class Meters {
  readonly #speed = new Plot(find("#speed"), 1, (speed) => `${speed.toFixed(1)} m/s`);
  readonly #age = new Plot(find("#age"), 0.05, (age) => `${Math.round(age * 1000)} ms`);
  #drawnAt = -Infinity;

  /** Speed is plotted for every tick, so that a jolt shows however slowly the page draws. */
  constructor(session: Session) {
    setInterval(() => {
      const age = session.streamAge();
      if (age === undefined) {
        this.#age.clear();
      } else {
        this.#age.add(performance.now() / 1000, age);
      }
    }, AGE_INTERVAL_MS);
    let plotted: string | undefined;
    session.client.on("frame", ({ tick, poses }) => {
      const pose = poses.find(({ camera }) => camera === plotted);
      if (pose) {
        this.#speed.add(Number(tick) / session.client.tickRate, Math.hypot(...pose.velocity));
      }
    });
    session.watch(() => {
      const live = session.flowing ? session.chosen?.name : undefined;
      if (live !== plotted) {
        plotted = live;
        this.#speed.clear();
      }
    });
  }

  update(shot: Shot | undefined, now: number): void {
    if (now - this.#drawnAt >= REDRAW_SECONDS) {
      this.#drawnAt = now;
      this.#speed.draw();
      this.#age.draw();
      this.#describe(shot);
    }
  }

  #describe(shot: Shot | undefined): void {
    const angles = shot && new Euler().setFromQuaternion(shot.orientation, "YXZ");
    const position = shot?.position.toArray().map((metres) => metres.toFixed(1));
    setText(find("#pose-position"), position ? `${position.join(", ")} m` : "–");
    setText(find("#pose-angles"), angles ? `${degrees(angles.y)}, ${degrees(angles.x)}` : "–");
    setText(find("#pose-fov"), shot ? `${shot.sample.fov.toFixed(1)}°` : "–");
  }
}
