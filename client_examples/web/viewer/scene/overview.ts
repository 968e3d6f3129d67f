import { Box3, Euler, MathUtils, Vector3 } from "three";
import { find } from "../dom";
import { listenForGestures } from "../input/gestures";
import { CameraMarks } from "./camera-marks";
import { FIGURE } from "./shapes";
import type { Shot } from "./shot";
import type { Trails } from "./trails";
import { Viewport } from "./viewport";
import type { World } from "./world";

const FOV_DEGREES = 38;
const HALF_HEIGHT = Math.tan(MathUtils.degToRad(FOV_DEGREES) / 2);
const PITCH_RADIANS = { min: -Math.PI / 2, max: -0.05 };
const DISTANCE_METRES = { min: 0.5, max: 50_000 };
/** How much of the view the action fills, leaving room for names. */
const FILL = 0.82;
/** Figures are enlarged to this share of the view's height, or a large field would hide them. */
const LEAST_FIGURE_SHARE = 0.05;

/** How much of a level is kept in view to each side of the targets. */
const SURROUNDINGS_METRES = 8;

/** The corners of the part of the level that is round the targets, or with none, of all of it. */
function surroundings({ level, actors, figureSize }: World): Vector3[] {
  const box = level?.bounds.clone() ?? new Box3();
  if (actors.length > 0) {
    const reach = new Vector3(1, 0, 1).multiplyScalar(SURROUNDINGS_METRES * figureSize);
    box.intersect(
      new Box3().setFromPoints(actors.map(({ position }) => position)).expandByVector(reach),
    );
  }
  const ends = box.isEmpty() ? [] : [box.min, box.max];
  return ends.flatMap(({ x }) =>
    ends.flatMap(({ y }) => ends.map(({ z }) => new Vector3(x, y, z))),
  );
}

/** A bird's-eye view, which keeps every target and camera in sight until the user moves it. */
export class Overview {
  readonly #surface = find("#overview .surface");
  readonly #fitButton = find("#fit");
  readonly #trails: Trails;
  readonly #marks: CameraMarks;
  readonly #viewport: Viewport;
  readonly #angles = new Euler(-0.6, -0.22, 0, "YXZ");
  readonly #centre = new Vector3();
  #distance = 30;
  #fitting = true;
  #fittedAt = -Infinity;

  constructor(trails: Trails) {
    this.#trails = trails;
    this.#marks = new CameraMarks(trails);
    this.#viewport = new Viewport(this.#surface, this.#marks.canvas);
    const { camera } = this.#viewport;
    camera.fov = FOV_DEGREES;
    listenForGestures(this.#surface, {
      look: (yaw, pitch) => {
        this.#angles.y += MathUtils.degToRad(yaw);
        const tilted = this.#angles.x + MathUtils.degToRad(pitch);
        this.#angles.x = MathUtils.clamp(tilted, PITCH_RADIANS.min, PITCH_RADIANS.max);
      },
      zoom: (halvings) => {
        this.#setFitting(false);
        const distance = this.#distance / 2 ** halvings;
        this.#distance = MathUtils.clamp(distance, DISTANCE_METRES.min, DISTANCE_METRES.max);
      },
      pan: (right, up) => {
        this.#setFitting(false);
        const shift = new Vector3(right, up, 0).applyQuaternion(camera.quaternion);
        this.#centre.addScaledVector(shift, 2 * HALF_HEIGHT * this.#distance);
      },
    });
    this.#fitButton.addEventListener("click", () => this.#setFitting(true));
  }

  /** `keys` are the places of a keyframed move. */
  draw(world: World, shots: Shot[], chosen: string, keys: Vector3[], now: number): void {
    const { camera } = this.#viewport;
    camera.quaternion.setFromEuler(this.#angles);
    const crumbs = shots.flatMap((shot) => this.#trails.of(shot.camera.name, shot.sample.time));
    const points = [...world.actors, ...shots, ...crumbs]
      .map(({ position }) => position)
      .concat(keys);
    points.push(...surroundings(world));
    if (this.#fitting && points.length > 0) {
      this.#fit(points, world.figureSize, now);
    }
    camera.position.set(0, 0, this.#distance).applyQuaternion(camera.quaternion).add(this.#centre);
    camera.near = this.#distance / 100;

    const leastHeight = LEAST_FIGURE_SHARE * 2 * HALF_HEIGHT * this.#distance;
    const size = Math.max(world.figureSize, leastHeight / FIGURE.height);
    const labels = shots
      .map(({ camera: { name, colour }, position }) => ({
        text: name,
        at: position,
        colour,
        chosen: name === chosen,
      }))
      .sort((a, b) => Number(b.chosen) - Number(a.chosen));
    // As an inset it has room only for the cameras' names.
    const named = this.#surface.closest('[data-main="overview"]') ? world.actors : [];
    this.#viewport.draw(world.arrange(camera, world.actors, { size, plan: true }), [
      ...labels,
      ...named.map((actor) => world.label(actor, size)),
    ]);

    this.#marks.draw(this.#viewport, shots, chosen, keys);
  }

  #setFitting(fitting: boolean): void {
    this.#fitting = fitting;
    this.#fitButton.hidden = fitting;
  }

  /** Backs away quickly, so that nothing leaves the view, and closes in slowly, to stay calm. */
  #fit(points: Vector3[], figureSize: number, now: number): void {
    const dt = now - this.#fittedAt;
    this.#fittedAt = now;
    const { quaternion, aspect } = this.#viewport.camera;
    const toView = quaternion.clone().invert();
    const seen = points.map((point) => point.clone().sub(this.#centre).applyQuaternion(toView));
    const margin = figureSize * FIGURE.height;
    const across = fitAlong(seen, "x", HALF_HEIGHT * FILL * aspect, margin);
    const down = fitAlong(seen, "y", HALF_HEIGHT * FILL, margin);

    const depth = new Box3().setFromPoints(seen).getCenter(new Vector3()).z;
    const shift = new Vector3(across.middle, down.middle, depth).applyQuaternion(quaternion);
    this.#centre.addScaledVector(shift, 1 - Math.exp(-2.5 * dt));
    const wanted = Math.min(Math.max(across.back, down.back) - depth, DISTANCE_METRES.max);
    this.#distance = MathUtils.damp(this.#distance, wanted, wanted > this.#distance ? 4 : 1, dt);
  }
}

/** The eye's place, in the view's axes, from which sides of this slope just hold the points. */
function fitAlong(
  points: Vector3[],
  axis: "x" | "y",
  slope: number,
  margin: number,
): { middle: number; back: number } {
  const high = Math.max(...points.map((point) => point[axis] + point.z * slope)) + margin;
  const low = Math.min(...points.map((point) => point[axis] - point.z * slope)) - margin;
  return { middle: (high + low) / 2, back: (high - low) / (2 * slope) };
}
