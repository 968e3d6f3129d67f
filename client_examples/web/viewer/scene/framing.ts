import { MathUtils, Quaternion, Vector2, Vector3 } from "three";
import type { Pose } from "../../client";
import type { Camera } from "../camera";

/** The name of the target that a pose is of, or "". */
export function subjectOf(camera: Camera, pose: Pose): string {
  return pose.direction?.subject ?? camera.target;
}

/** The point that the camera is meant to look at. Nothing if its subject is not in the pose. */
export function pointOfInterest(camera: Camera, pose: Pose): Vector3 | undefined {
  const name = subjectOf(camera, pose);
  const subject = pose.targets.find((target) => target.name === name);
  return (
    subject &&
    camera
      .vector("pivot")
      .applyQuaternion(new Quaternion().fromArray(subject.orientation))
      .add(new Vector3().fromArray(subject.position))
  );
}

/**
 * Where the point of interest is in the picture, in shares of its width and height from its
 * middle, right and up. Nothing if it is not in front of the camera.
 */
export function placeInPicture(camera: Camera, pose: Pose): Vector2 | undefined {
  const seen = pointOfInterest(camera, pose)
    ?.sub(new Vector3().fromArray(pose.position))
    .applyQuaternion(new Quaternion().fromArray(pose.orientation).invert());
  if (!seen || seen.z > -0.01) {
    return undefined;
  }
  const height = -2 * seen.z * Math.tan(MathUtils.degToRad(pose.fov) / 2);
  return new Vector2(seen.x / (height * camera.aspect), seen.y / height);
}
