import {
  type Camera,
  DirectionalLight,
  type Frustum,
  HemisphereLight,
  MathUtils,
  type Quaternion,
  Scene,
  Sphere,
  type Vector3,
} from "three";
import type { Obstacle } from "../../client";
import { MAX_FIGURES } from "../limits";
import { Actor, type Placement } from "./actor";
import { Architecture, type LevelShape } from "./architecture";
import { Backdrop, SUN } from "./backdrop";
import { Figures } from "./figures";
import type { Label } from "./labels";
import { Obstacles } from "./obstacles";
import { BALL_RADIUS, FIGURE } from "./shapes";

/** While the lowest target is between these heights, the ground is at 0. Otherwise it follows. */
const NEAR_GROUND = { below: -0.3, above: 25 };

/**
 * The plan's walls are cut off this far above the feet of the middle target by height. It is no
 * round number, as a level face that lay in the cut would flicker.
 */
const CUT_METRES = 1.93;

/** What both views look at: the targets and the scenery, on a ground under a sky. */
export class World {
  /** Multiplies every figure. */
  figureSize = 1;
  actors: Actor[] = [];
  level: LevelShape | undefined;
  obstacles: Obstacle[] = [];

  readonly #scene = new Scene();
  readonly #backdrop = new Backdrop();
  readonly #figures = new Figures();
  readonly #architecture = new Architecture();
  readonly #obstacles = new Obstacles(this.#figures.flatten);
  #time = 0;
  #groundLevel = 0;
  #storey: number | undefined;

  constructor() {
    const sun = new DirectionalLight("#fff0dc", 1.8);
    sun.position.copy(SUN);
    const ambient = new HemisphereLight("#eef4ff", "#b4b8a6", 2.1);
    this.#scene.add(this.#backdrop.mesh, this.#figures, sun, ambient);
    this.#scene.add(this.#architecture, this.#obstacles);
  }

  /**
   * `heads` has, by target, the turn of its head on its body. `dt` is on the wall clock. `time` is
   * the action's, by which figures stride: so they slow down and freeze with a replay.
   */
  update(
    targets: Placement[],
    heads: Map<string, Quaternion>,
    eye: Vector3,
    dt: number,
    time: number,
  ): void {
    const elapsed = time - this.#time;
    this.#time = time;
    const known = new Map(this.actors.map((actor) => [actor.name, actor]));
    this.actors = nearest(targets, eye).map((target) => {
      const actor = known.get(target.name) ?? new Actor(target);
      actor.moveTo(target, elapsed);
      actor.head = heads.get(target.name);
      return actor;
    });
    this.#settleGround(dt);
    const heights = this.actors.map(({ position }) => position.y).sort((a, b) => a - b);
    const storey = heights[Math.floor((heights.length - 1) / 2)] ?? this.#groundLevel;
    this.#storey = MathUtils.damp(this.#storey ?? storey, storey, 2, dt);
  }

  #settleGround(dt: number): void {
    if (this.level) {
      this.#groundLevel = this.level.base.y;
      return;
    }
    const lowest = Math.min(...this.actors.map((actor) => actor.position.y));
    const level =
      Number.isFinite(lowest) && (lowest < NEAR_GROUND.below || lowest > NEAR_GROUND.above)
        ? lowest
        : 0;
    this.#groundLevel = Math.min(
      MathUtils.damp(this.#groundLevel, level, 4, dt),
      lowest - NEAR_GROUND.below,
    );
  }

  /** Whether a point is within an actor's figure, from where it would fill the picture. */
  encloses({ position, isBall }: Actor, point: Vector3): boolean {
    const offset = point.clone().sub(position).divideScalar(this.figureSize);
    if (isBall) {
      return offset.length() < 2 * BALL_RADIUS;
    }
    return (
      Math.hypot(offset.x, offset.z) < 0.45 && offset.y > -0.1 && offset.y < FIGURE.height + 0.2
    );
  }

  /** Whether any of an actor's figure or shadow may be in view. */
  inView({ position }: Actor, view: Frustum): boolean {
    const height = position.y - this.#groundLevel + FIGURE.height * this.figureSize;
    return view.intersectsSphere(new Sphere(position, height / SUN.y));
  }

  /** An actor's name, just above its figure as drawn at `size`. */
  label({ name, position, isBall }: Actor, size = this.figureSize): Label {
    const height = size * (isBall ? 2 * BALL_RADIUS : FIGURE.height);
    return { text: name, at: position.clone().setY(position.y + height) };
  }

  /** The scene, made ready for one view. A `plan` is dark, so that marks stand out on it. */
  arrange(camera: Camera, actors: Actor[], { size = this.figureSize, plan = false } = {}): Scene {
    this.#backdrop.prepare(camera, this.#groundLevel, size, plan);
    this.#figures.hasFloors = this.level !== undefined;
    this.#figures.show(actors, size, this.#groundLevel, !plan);
    this.#obstacles.show(this.obstacles, !plan);
    const cut = (this.#storey ?? 0) + CUT_METRES * this.figureSize;
    this.#architecture.show(this.level, this.#figures.flatten, plan ? cut : undefined);
    return this.#scene;
  }
}

/** Nearest first, which is also the order in which names get room. */
function nearest(targets: Placement[], eye: Vector3): Placement[] {
  return targets
    .filter(({ position }) => position.length === 3)
    .map((target) => {
      const [x = 0, y = 0, z = 0] = target.position;
      return { target, distance: eye.distanceToSquared({ x, y, z }) };
    })
    .sort((a, b) => a.distance - b.distance)
    .slice(0, MAX_FIGURES)
    .map(({ target }) => target);
}
