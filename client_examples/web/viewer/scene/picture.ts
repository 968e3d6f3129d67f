import { subjectOf } from "./framing";
import { Guides } from "./guides";
import type { FramingRecord } from "./record";
import type { Shot } from "./shot";
import { Viewport } from "./viewport";
import type { World } from "./world";

/** The view through a camera. */
export class Picture {
  readonly #guides = new Guides();
  readonly #viewport: Viewport;

  constructor(surface: HTMLElement) {
    this.#viewport = new Viewport(surface, this.#guides.canvas);
  }

  draw(world: World, shot: Shot, zones: boolean, trace: FramingRecord | undefined): void {
    const { camera } = this.#viewport;
    camera.position.copy(shot.position);
    camera.quaternion.copy(shot.orientation);
    camera.fov = shot.sample.fov;

    const subject = subjectOf(shot.camera, shot.sample);
    const view = this.#viewport.frustum();
    const actors = world.actors
      .filter((actor) => world.inView(actor, view))
      .filter(
        (actor) =>
          !(shot.embodied && actor.name === subject) && !world.encloses(actor, shot.position),
      );
    const labels = actors
      .map((actor) => ({ ...world.label(actor), chosen: actor.name === subject }))
      .sort((a, b) => Number(b.chosen) - Number(a.chosen));
    this.#viewport.draw(world.arrange(camera, actors), labels);
    this.#guides.draw(this.#viewport.size, shot, zones, trace);
  }
}
