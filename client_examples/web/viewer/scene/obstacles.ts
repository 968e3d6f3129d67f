import {
  BoxGeometry,
  Color,
  CylinderGeometry,
  Group,
  type Material,
  Matrix4,
  MeshLambertMaterial,
  Quaternion,
  SphereGeometry,
  Vector3,
} from "three";
import { type Obstacle, ObstacleShape } from "../../client";
import { MAX_OBSTACLES } from "../limits";
import { Batch } from "./batch";

const COLOUR = new Color("#f0a23c");

/** Boxes, spheres and capsules in one material. */
class Solids extends Group {
  readonly #parts: Record<"box" | "sphere" | "cylinder", Batch>;

  constructor(material: Material, flatten?: Matrix4) {
    super();
    const tube = new CylinderGeometry(1, 1, 1, 24, 1, true);
    this.#parts = {
      box: new Batch(new BoxGeometry(), material, MAX_OBSTACLES, flatten),
      sphere: new Batch(new SphereGeometry(1, 24, 12), material, 2 * MAX_OBSTACLES, flatten),
      cylinder: new Batch(tube, material, MAX_OBSTACLES, flatten),
    };
    this.add(...Object.values(this.#parts));
  }

  show(obstacles: Obstacle[], shadows: boolean): void {
    for (const part of Object.values(this.#parts)) {
      part.empty();
      part.showShadows(shadows);
    }
    for (const obstacle of obstacles) {
      this.#place(obstacle);
    }
  }

  #place({ shape, position, orientation, size, radius, height }: Obstacle): void {
    const own = new Matrix4().compose(
      position.length > 0 ? new Vector3().fromArray(position) : new Vector3(),
      orientation.length > 0 ? new Quaternion().fromArray(orientation) : new Quaternion(),
      new Vector3(1, 1, 1),
    );
    const put = (part: Batch, [x = 0, y = 0, z = 0]: number[], up = 0): void =>
      part.place(new Matrix4().makeScale(x, y, z).setPosition(0, up, 0).premultiply(own), COLOUR);
    const { box, sphere, cylinder } = this.#parts;
    const straight = shape === ObstacleShape.CAPSULE ? height - 2 * radius : 0;
    if (shape === ObstacleShape.BOX) {
      put(box, size);
    } else if (straight > 0) {
      put(cylinder, [radius, straight, radius]);
      put(sphere, [radius, radius, radius], straight / 2);
      put(sphere, [radius, radius, radius], -straight / 2);
    } else {
      put(sphere, [radius, radius, radius]);
    }
  }
}

/** Draws obstacles. One that a target carries is like glass, so that the target still shows. */
export class Obstacles extends Group {
  readonly #free: Solids;
  readonly #carried = new Solids(
    new MeshLambertMaterial({ transparent: true, opacity: 0.25, depthWrite: false }),
  );

  /** `flatten` projects the world onto the ground. */
  constructor(flatten: Matrix4) {
    super();
    this.#free = new Solids(new MeshLambertMaterial(), flatten);
    this.add(this.#free, this.#carried);
  }

  show(obstacles: Obstacle[], shadows: boolean): void {
    const drawn = obstacles.slice(0, MAX_OBSTACLES);
    const [free, carried] = [drawn.filter((o) => !o.target), drawn.filter((o) => o.target)];
    this.#free.show(free, shadows);
    this.#carried.show(carried, shadows);
  }
}
