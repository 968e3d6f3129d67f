import { find } from "../dom";
import type { Shot } from "./shot";
import { Viewport } from "./viewport";
import type { World } from "./world";

/** The view through the chosen camera. */
export class Picture {
  readonly #viewport = new Viewport(find("#picture .surface"));

  draw(world: World, shot: Shot): void {
    const { camera } = this.#viewport;
    camera.position.copy(shot.position);
    camera.quaternion.copy(shot.orientation);
    camera.fov = shot.sample.fov;

    const subject = shot.camera.target;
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
  }
}
