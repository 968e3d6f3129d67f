import { type Color, MathUtils, Quaternion, Vector3 } from "three";
import { targetColour } from "../colours";
import { BALL_RADIUS } from "./shapes";

/** What the viewer needs of a `TargetPose`, or of a `TargetInfo` when no camera has a pose. */
export interface Placement {
  name: string;
  position: number[];
  orientation?: number[];
}

const STRIDE_RADIANS_PER_METRE = 2.2;
const FASTEST_STRIDE_SPEED = 7;

/** A target as it is drawn. Its place is the server's; only its gait or roll is made up here. */
export class Actor {
  readonly name: string;
  readonly isBall: boolean;
  readonly colour: Color;
  readonly position = new Vector3();
  readonly orientation = new Quaternion();
  /** A ball's rotation, from the ground that it has covered. */
  readonly roll = new Quaternion();
  /** Relative to the body, if a `head` camera poses it. */
  head: Quaternion | undefined;
  #speed = 0;
  #stride = 0;

  constructor({ name, position }: Placement) {
    this.name = name;
    this.isBall = name.toLowerCase().includes("ball");
    this.colour = targetColour(name);
    this.position.fromArray(position);
  }

  /** How far forward the left leg is, in radians. */
  get swing(): number {
    return Math.sin(this.#stride) * 0.8 * Math.sqrt(this.#speed / FASTEST_STRIDE_SPEED);
  }

  /** `dt` is in seconds of action, and may be zero or negative. */
  moveTo({ position, orientation }: Placement, dt: number): void {
    const step = new Vector3().fromArray(position).sub(this.position).setY(0);
    this.position.fromArray(position);
    if (orientation?.length === 4) {
      this.orientation.fromArray(orientation);
    }
    const length = step.length();
    const speed = dt === 0 ? 0 : Math.min(length / Math.abs(dt), FASTEST_STRIDE_SPEED);
    this.#speed = MathUtils.damp(this.#speed, speed, 8, Math.abs(dt));
    this.#stride += speed * dt * STRIDE_RADIANS_PER_METRE;
    if (this.isBall && length > 0) {
      const axis = new Vector3(step.z, 0, -step.x).normalize();
      const turn = new Quaternion().setFromAxisAngle(axis, length / BALL_RADIUS);
      this.roll.premultiply(turn).normalize();
    }
  }
}
