import { type Quaternion, Vector3 } from "three";
import { find } from "./dom";
import { Driver } from "./input/driver";
import { KeyBar } from "./panels/key-bar";
import { Meters } from "./panels/meters";
import type { ReplayCamera } from "./replay/replay-camera";
import type { Transport } from "./replay/transport";
import { Overview } from "./scene/overview";
import { Shot } from "./scene/shot";
import { Trails } from "./scene/trails";
import { Scenery } from "./scenery";
import { Screen } from "./screen";
import type { Session } from "./session";

/** When frames are this slow, as without a graphics card, the small overview skips some. */
const SLOW_FRAME_SECONDS = 0.045;
const SLOW_FRAMES_PER_INSET = 3;

/** The pictures and the overview, drawn together on each frame of the display. */
export class Stage {
  readonly #session: Session;
  readonly #driver: Driver;
  readonly #element = find("#stage");
  readonly #chosen: Screen;
  readonly #compared: Screen;
  readonly #overview: Overview;
  readonly #meters: Meters;
  readonly #scenery: Scenery;
  readonly #keyBar: KeyBar;
  readonly #figureSize = find<HTMLSelectElement>("#figure-size");
  #swapped = false;
  #drawnAt = 0;
  #frames = 0;

  constructor(session: Session, transport: Transport, replayCamera: ReplayCamera) {
    this.#session = session;
    this.#overview = new Overview(new Trails(session.others));
    this.#chosen = new Screen(find("#picture"), session, () => session.chosen);
    this.#compared = new Screen(find("#compared"), session, () => session.compared);
    this.#driver = new Driver(session, transport, replayCamera);
    this.#meters = new Meters(session);
    this.#scenery = new Scenery(session);
    this.#keyBar = new KeyBar(session);
    find("#swap").addEventListener("click", () => {
      this.#swapped = !this.#swapped;
      this.#arrange();
    });
    session.watch(() => this.#arrange());
  }

  /** `now` is in seconds, on the clock of `performance.now`. */
  draw(now: number): void {
    const { chosen, compared, chosenName } = this.#session;
    const sample = this.#session.sample(chosen, now);
    const shot = chosen && sample && new Shot(chosen, this.#driver.predict(chosen, sample, now));
    this.#meters.update(shot, now);
    this.#keyBar.view = shot;
    this.#driver.showAbilities();
    if (!shot && chosen?.hasPose) {
      // Its stream is just starting. The last picture stays until then, so that nothing flashes.
      return;
    }
    // The other cameras are filming another moment than a replay shows.
    const shots = shot?.sample.replay ? [shot] : this.#otherShots(now).concat(shot ?? []);
    const dt = Math.max(now - this.#drawnAt, 1e-3);
    this.#drawnAt = now;
    const show = (screen: Screen, shown: Shot | undefined): void => {
      screen.world.figureSize = Number(this.#figureSize.value);
      screen.world.level = this.#scenery.level;
      screen.world.obstacles = shown?.sample.obstacles ?? this.#scenery.freeObstacles;
      const targets = shown?.sample.targets ?? this.#session.targets;
      screen.world.update(
        targets,
        headsOf(shots),
        shown?.position ?? new Vector3(),
        dt,
        shown?.sample.time ?? now,
      );
      screen.draw(shown, now);
    };
    show(this.#chosen, shot);
    const second = this.#session.sample(compared, now);
    if (compared && second) {
      show(this.#compared, new Shot(compared, second));
    } else {
      this.#compared.draw(undefined, now);
    }
    this.#frames++;
    const struggling = dt > SLOW_FRAME_SECONDS && this.#element.dataset.main === "picture";
    if (!struggling || this.#frames % SLOW_FRAMES_PER_INSET === 0) {
      this.#overview.draw(this.#chosen.world, shots, chosenName, this.#keyBar.places, now);
    }
  }

  /** With no picture to show, the overview takes the stage. */
  #arrange(): void {
    const { chosen, compared } = this.#session;
    const filming = chosen?.hasPose ?? false;
    this.#element.dataset.main = filming && !this.#swapped ? "picture" : "overview";
    this.#element.classList.toggle("comparing", compared?.hasPose ?? false);
    find("#swap").hidden = !filming;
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
