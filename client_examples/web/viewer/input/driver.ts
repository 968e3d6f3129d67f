import { MathUtils } from "three";
import type { Controls, Sample } from "../../client";
import { lerpEach, nlerp } from "../../client/math";
import type { Camera } from "../camera";
import { find } from "../dom";
import type { ReplayCamera } from "../replay/replay-camera";
import type { Transport } from "../replay/transport";
import type { Session } from "../session";
import { type Abilities, abilitiesOf, lookModel } from "./abilities";
import { listenForGestures } from "./gestures";
import { showHint } from "./hint";
import { Keys } from "./keys";
import { Stick } from "./stick";

/** Held keys are sent on a timer, so that they last through a slow frame. */
const HELD_INTERVAL_MS = 25;
const ROLL_DEGREES_PER_SECOND = 70;
/** After the last look input, prediction lasts until the buffered stream has caught up. */
const PREDICTION_SECONDS = { full: 0.4, gone: 0.8 };

/** Turns the mouse, keys and touches into input for the chosen camera and its target. */
export class Driver {
  readonly #session: Session;
  readonly #transport: Transport;
  readonly #surface = find("#picture .surface");
  readonly #keys = new Keys(() => this.#abilities.move !== undefined);
  readonly #stick = new Stick();
  #abilities: Abilities;
  /** The controls whose `move` is held. */
  #moving: Controls | undefined;
  #lookedAt = -Infinity;

  constructor(session: Session, transport: Transport, replayCamera: ReplayCamera) {
    this.#session = session;
    this.#transport = transport;
    this.#abilities = abilitiesOf(session);
    listenForGestures(this.#surface, {
      look: (yaw, pitch) => {
        if (this.#orbits && (yaw !== 0 || pitch !== 0)) {
          replayCamera.orbit();
        }
        this.#lookedAt = performance.now() / 1000;
        this.#send("look", (controls) => controls.look(yaw, pitch));
      },
      zoom: (halvings) => this.#send("zoom", (controls) => controls.zoom(halvings)),
      pan: (right, up) => this.#send("pan", (controls) => controls.pan(right, up)),
      takesWheel: () => this.#abilities.zoom,
    });
    session.watch(() => {
      this.#abilities = abilitiesOf(session);
      this.showAbilities();
    });
    setInterval(() => this.#sendHeld(), HELD_INTERVAL_MS);
  }

  showAbilities(): void {
    const { look, zoom, pan, move } = this.#abilities;
    this.#surface.classList.toggle("drivable", look || zoom || pan || this.#orbits);
    this.#stick.element.hidden = move === undefined;
    showHint(this.#abilities, this.#orbits);
  }

  /** The sample, already showing the look input that is still on its way through the server. */
  predict(camera: Camera, sample: Sample, now: number): Sample {
    const { full, gone } = PREDICTION_SECONDS;
    const weight = 1 - MathUtils.smoothstep(now - this.#lookedAt, full, gone);
    const model = weight > 0 && this.#abilities.look ? lookModel(camera, sample) : undefined;
    const predicted = model && this.#session.client.predictLook(camera.name, model, now);
    if (!predicted) {
      return sample;
    }
    return {
      ...sample,
      position: lerpEach(sample.position, predicted.position, weight),
      orientation: nlerp(sample.orientation, predicted.orientation, weight),
    };
  }

  /** Frozen action can always be dragged round: if not by the chosen camera, then by a new one. */
  get #orbits(): boolean {
    return !this.#abilities.look && this.#transport.usable && this.#transport.place.paused;
  }

  #send(ability: keyof Abilities, change: (controls: Controls) => void): void {
    if (this.#abilities[ability]) {
      const controls = this.#session.client.controls({ camera: this.#session.chosenName });
      change(controls);
      controls.send();
    }
  }

  #sendHeld(): void {
    const roll = (this.#keys.axis("roll") * ROLL_DEGREES_PER_SECOND * HELD_INTERVAL_MS) / 1000;
    if (roll !== 0) {
      this.#send("roll", (controls) => controls.roll(roll));
    }
    const axes = [
      this.#keys.axis("right") || this.#stick.tilt.x,
      this.#keys.axis("up"),
      this.#keys.axis("forward") || this.#stick.tilt.y,
    ] as const;
    const { move } = this.#abilities;
    const held = move && axes.some((axis) => axis !== 0);
    const controls = held ? this.#session.client.controls(move) : undefined;
    if (this.#moving !== controls) {
      this.#moving?.move();
      this.#moving?.send();
      this.#moving = controls;
    }
    controls?.move(...axes);
    controls?.send();
  }
}
