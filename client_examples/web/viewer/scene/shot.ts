import { Matrix4, Quaternion, Vector3 } from "three";
import type { Sample } from "../../client";
import type { Camera } from "../camera";

/** A camera's sampled pose, ready for three.js, whose axes are those of the `gltf` frame. */
export class Shot {
  readonly position: Vector3;
  /** The way that it looks. For a head, that is out of the face, whatever the axes of its bone. */
  readonly orientation: Quaternion;
  /** For a head: `orientation` relative to its body. */
  readonly onBody: Quaternion | undefined;

  constructor(
    readonly camera: Camera,
    readonly sample: Sample,
  ) {
    this.position = new Vector3().fromArray(sample.position);
    this.orientation = new Quaternion().fromArray(sample.orientation);
    if (sample.localOrientation.length > 0 && camera.parameter("bone_forward")) {
      const axes = new Matrix4().lookAt(
        new Vector3(),
        camera.vector("bone_forward"),
        camera.vector("bone_up"),
      );
      const face = new Quaternion().setFromRotationMatrix(axes);
      this.orientation.multiply(face);
      this.onBody = new Quaternion().fromArray(sample.localOrientation).multiply(face);
    }
  }

  /** Whether it looks out of its target, even while smoothing leaves it a little behind. */
  get embodied(): boolean {
    return this.onBody !== undefined || this.camera.parameter("eye") !== undefined;
  }
}
