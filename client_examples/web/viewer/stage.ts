import { type Quaternion, Vector3 } from "three";
import { find, setText } from "./dom";
import { Driver } from "./input/driver";
import { Meters } from "./panels/meters";
import { Overview } from "./scene/overview";
import { Picture } from "./scene/picture";
import { Shot } from "./scene/shot";
import { Trails } from "./scene/trails";
import { World } from "./scene/world";
import type { Session } from "./session";

/** When frames are this slow, as without a graphics card, the inset overview skips some. */
const SLOW_FRAME_SECONDS = 0.045;
const SLOW_FRAMES_PER_INSET = 3;

/** The two views, drawn together on each frame of the display. */
export class Stage {
  readonly #session: Session;
  readonly #driver: Driver;
  readonly #element = find("#stage");
  readonly #world = new World();
  readonly #picture = new Picture();
  readonly #overview: Overview;
  readonly #meters: Meters;
  #swapped = false;
  #drawnAt = 0;
  #frames = 0;

  constructor(session: Session) {
    this.#session = session;
    this.#overview = new Overview(new Trails(session.others));
    this.#driver = new Driver(session);
    this.#meters = new Meters(session);
    find("#swap").addEventListener("click", () => {
      this.#swapped = !this.#swapped;
      this.#arrange();
    });
    const figureSize = find<HTMLSelectElement>("#figure-size");
    this.#world.figureSize = Number(figureSize.value);
    figureSize.addEventListener("change", () => {
      this.#world.figureSize = Number(figureSize.value);
    });
    session.watch(() => this.#arrange());
  }

  /** `now` is in seconds, on the clock of `performance.now`. */
  draw(now: number): void {
    const session = this.#session;
    const shot = this.#chosenShot(now);
    this.#meters.update(shot, now);
    if (!shot && session.chosen?.hasPose) {
      // Its stream is just starting. The last picture stays until then, so that nothing flashes.
      return;
    }
    const shots = this.#otherShots(now).concat(shot ?? []);
    const dt = Math.max(now - this.#drawnAt, 1e-3);
    this.#drawnAt = now;
    const targets = shot?.sample.targets ?? session.targets;
    this.#world.update(targets, headsOf(shots), shot?.position ?? new Vector3(), dt);
    if (shot) {
      this.#picture.draw(this.#world, shot);
    }
    this.#meters.mark(shot);
    this.#frames++;
    const struggling = dt > SLOW_FRAME_SECONDS && this.#element.dataset.main === "picture";
    if (!struggling || this.#frames % SLOW_FRAMES_PER_INSET === 0) {
      this.#overview.draw(this.#world, shots, session.chosenName, now);
    }
  }

  /** With no picture to show, the overview takes the stage. */
  #arrange(): void {
    const { chosen } = this.#session;
    const filming = chosen?.hasPose ?? false;
    this.#element.dataset.main = filming && !this.#swapped ? "picture" : "overview";
    find("#picture").hidden = !filming;
    find("#swap").hidden = !filming;
    setText(find("#picture-name"), chosen?.name ?? "");
  }

  #chosenShot(now: number): Shot | undefined {
    const camera = this.#session.chosen;
    const sample = this.#session.sample(now);
    return camera && sample && new Shot(camera, this.#driver.predict(camera, sample, now));
  }

  #otherShots(now: number): Shot[] {
    const { followed, others, chosenName } = this.#session;
    return followed.flatMap((camera) => {
      const sample = camera.name === chosenName ? undefined : others.sample(camera.name, now);
      return sample ? [new Shot(camera, sample)] : [];
    });
  }
}

function headsOf(shots: Shot[]): Map<string, Quaternion> {
  return new Map(shots.flatMap(({ camera, onBody }) => (onBody ? [[camera.target, onBody]] : [])));
}
