import type { Obstacle } from "../client";
import { find } from "./dom";
import { LevelShape } from "./scene/architecture";
import { type Session, unlessLost } from "./session";

/** Keeps the room's level, and fetches it again whenever the description names another. */
export class Scenery {
  level: LevelShape | undefined;
  readonly #session: Session;
  #id = 0n;
  #fetching = false;

  constructor(session: Session) {
    this.#session = session;
    session.watch(() => {
      const wanted = session.description?.level ?? 0n;
      if (wanted !== this.#id && !this.#fetching && session.flowing) {
        // After a failure, the next description brings another try.
        this.#fetch().catch(unlessLost);
      }
    });
  }

  /** For when there is no pose to take obstacles from. Only a pose places those that are carried. */
  get freeObstacles(): Obstacle[] {
    return this.#session.description?.obstacles.filter(({ target }) => !target) ?? [];
  }

  async #fetch(): Promise<void> {
    this.#fetching = true;
    try {
      const level = await this.#session.client.getLevel();
      this.level?.geometry.dispose();
      this.level = level && new LevelShape(level);
      this.#id = level?.id ?? 0n;
      find("#stage").dataset.triangles = String((level?.triangles.length ?? 0) / 3);
    } finally {
      this.#fetching = false;
    }
  }
}
