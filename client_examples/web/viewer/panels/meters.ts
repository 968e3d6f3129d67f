import { Euler, MathUtils } from "three";
import { PoseStatus } from "../../client";
import { find, setText } from "../dom";
import type { Shot } from "../scene/shot";
import type { Session } from "../session";
import { Plot } from "./plot";

/** Faster than this, figures are a blur. */
const REDRAW_SECONDS = 0.1;
const AGE_INTERVAL_MS = 50;

function warning({ sample, camera }: Shot): string {
  if (sample.status === PoseStatus.TARGET_LOST) {
    return `Target lost: ${camera.target}`;
  }
  if (sample.status === PoseStatus.HOLDING) {
    return camera.value("enabled") === false
      ? "Holding: not enabled"
      : "Holding: nothing new to follow";
  }
  return "";
}

function degrees(radians: number): string {
  return `${Math.round(MathUtils.radToDeg(radians))}°`;
}

/** The plots, and the shown pose in words and in the picture's data attributes. */
export class Meters {
  readonly #speed = new Plot(find("#speed"), 1, (speed) => `${speed.toFixed(1)} m/s`);
  readonly #age = new Plot(find("#age"), 0.05, (age) => `${Math.round(age * 1000)} ms`);
  readonly #picture = find("#picture");
  readonly #status = find("#picture-status");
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
      const live = session.client.state === "connected" ? session.chosen?.name : undefined;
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

  /** Says which pose is in the picture, or that none is. */
  mark(shot: Shot | undefined): void {
    const attributes = {
      camera: shot?.camera.name,
      position: shot && JSON.stringify(shot.position.toArray()),
      orientation: shot && JSON.stringify(shot.orientation.toArray()),
      fov: shot && String(shot.sample.fov),
      status: shot && PoseStatus[shot.sample.status],
    };
    for (const [name, value] of Object.entries(attributes)) {
      if (value === undefined) {
        delete this.#picture.dataset[name];
      } else {
        this.#picture.dataset[name] = value;
      }
    }
  }

  #describe(shot: Shot | undefined): void {
    const angles = shot && new Euler().setFromQuaternion(shot.orientation, "YXZ");
    const position = shot?.position.toArray().map((metres) => metres.toFixed(1));
    setText(find("#pose-position"), position ? `${position.join(", ")} m` : "–");
    setText(find("#pose-angles"), angles ? `${degrees(angles.y)}, ${degrees(angles.x)}` : "–");
    setText(find("#pose-fov"), shot ? `${shot.sample.fov.toFixed(1)}°` : "–");
    setText(this.#status, shot ? warning(shot) : "");
    this.#status.hidden = this.#status.textContent === "";
  }
}
