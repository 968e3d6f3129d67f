import { Group, Matrix4, MeshBasicMaterial, MeshLambertMaterial, Quaternion, Vector3 } from "three";
import { MAX_FIGURES } from "../limits";
import type { Actor } from "./actor";
import { SUN } from "./backdrop";
import { Batch } from "./batch";
import { arm, BALL_RADIUS, ball, contactBlob, FIGURE, head, leg, torso } from "./shapes";

/** Keeps a blob clear of the floor that it lies on. */
const BLOB_LIFT = 0.02;
const UNSCALED = new Vector3(1, 1, 1);
const UNROTATED = new Quaternion();

/** Draws actors as people and balls, with their shadows. */
export class Figures extends Group {
  /** In a level, a person's blob goes under the feet, as the floor need not be the ground. */
  hasFloors = false;
  /** Projects the world onto the ground, along the sun's rays. */
  readonly flatten = new Matrix4();
  readonly #lit = new MeshLambertMaterial({ vertexColors: true });
  readonly #parts = {
    torso: new Batch(torso(), this.#lit, MAX_FIGURES, this.flatten),
    head: new Batch(head(), this.#lit, MAX_FIGURES, this.flatten),
    arm: new Batch(arm(), this.#lit, 2 * MAX_FIGURES, this.flatten),
    leg: new Batch(leg(), this.#lit, 2 * MAX_FIGURES, this.flatten),
    ball: new Batch(ball(), this.#lit, MAX_FIGURES, this.flatten),
    blob: new Batch(
      contactBlob(),
      new MeshBasicMaterial({ vertexColors: true, transparent: true, depthWrite: false }),
      MAX_FIGURES,
    ),
  };

  constructor() {
    super();
    this.add(...Object.values(this.#parts));
  }

  /** `size` multiplies every figure. */
  show(actors: Actor[], size: number, groundLevel: number, shadows: boolean): void {
    const [x, z] = [SUN.x / SUN.y, SUN.z / SUN.y];
    // biome-ignore format: a matrix reads best in rows.
    this.flatten.set(
      1, -x, 0, x * groundLevel,
      0, 1e-4, 0, groundLevel * (1 - 1e-4),
      0, -z, 1, z * groundLevel,
      0, 0, 0, 1,
    );
    for (const part of Object.values(this.#parts)) {
      part.empty();
      part.showShadows(shadows);
    }
    for (const actor of actors) {
      if (actor.isBall) {
        this.#placeBall(actor, size, groundLevel);
      } else {
        this.#placePerson(actor, size);
      }
      if (shadows) {
        this.#placeBlob(actor, size, groundLevel);
      }
    }
  }

  #placeBlob(actor: Actor, size: number, groundLevel: number): void {
    const radius = size * (actor.isBall ? 0.45 : 0.7);
    const blob = new Matrix4().makeScale(radius, 1, radius);
    const { x, y, z } = actor.position;
    const height = this.hasFloors && !actor.isBall ? y + BLOB_LIFT * size : groundLevel;
    this.#parts.blob.place(blob.setPosition(x, height, z));
  }

  /** Tracking data often puts a rolling ball's centre at height 0, so it is kept from sinking. */
  #placeBall({ position, roll }: Actor, size: number, groundLevel: number): void {
    const centre = position.clone().setY(Math.max(position.y, groundLevel + BALL_RADIUS * size));
    this.#parts.ball.place(new Matrix4().compose(centre, roll, new Vector3().setScalar(size)));
  }

  #placePerson(actor: Actor, size: number): void {
    const { position, orientation, colour, swing } = actor;
    const body = new Matrix4().compose(position, orientation, new Vector3().setScalar(size));
    const limb = (joint: Vector3, side: number, angle: number): Matrix4 =>
      new Matrix4()
        .makeRotationX(side * angle)
        .setPosition(side * joint.x, joint.y, joint.z)
        .premultiply(body);
    this.#parts.torso.place(body, colour);
    this.#parts.head.place(
      new Matrix4().compose(FIGURE.head, actor.head ?? UNROTATED, UNSCALED).premultiply(body),
    );
    for (const side of [-1, 1]) {
      this.#parts.arm.place(limb(FIGURE.shoulder, side, swing), colour);
      this.#parts.leg.place(limb(FIGURE.hip, side, -swing), colour);
    }
  }
}
