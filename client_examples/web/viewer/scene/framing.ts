import { Box2, Euler, MathUtils, Quaternion, Vector2, Vector3 } from "three";
import type { Pose } from "../../client";
import type { Camera } from "../camera";
import type { KnownParameter } from "../known-parameters";

/** The `aim.*` parameters, in shares of the picture from its middle, right and up. */
export interface Aim {
  place: Vector2;
  deadZone: Box2 | undefined;
  limitZone: Box2 | undefined;
}

/**
 * As the server has them: both zones are centred on the place and cut off at the picture's edges,
 * and the limit overrules the dead zone. With one limit set, the other is the whole picture.
 */
export function aimOf(camera: Camera): Aim {
  const pair = (x: KnownParameter, y: KnownParameter, otherwise: number): Vector2 =>
    new Vector2(camera.number(x) ?? otherwise, camera.number(y) ?? otherwise);
  const place = pair("aim.x", "aim.y", 0);
  const dead = pair("aim.dead_width", "aim.dead_height", 0);
  const limit = pair("aim.limit_width", "aim.limit_height", Infinity);
  const picture = new Box2(new Vector2(-0.5, -0.5), new Vector2(0.5, 0.5));
  const zone = (size: Vector2): Box2 =>
    new Box2().setFromCenterAndSize(place, size).intersect(picture);
  return {
    place,
    deadZone: dead.length() > 0 ? zone(dead.min(limit)) : undefined,
    limitZone: Math.min(limit.x, limit.y) < Infinity ? zone(limit) : undefined,
  };
}

/** The name of the target that a pose is of, or "". */
export function subjectOf(camera: Camera, pose: Pose): string {
  return pose.direction?.subject ?? camera.target;
}

/** The weighted centre of the members that are there. The server also fades them in and out. */
function centreOfGroup(camera: Camera, pose: Pose): Vector3 | undefined {
  const members = camera.items("targets");
  const weights = new Map(members.map(({ target, weight }) => [target, Number(weight ?? 1)]));
  const sum = new Vector3();
  let total = 0;
  for (const { name, position } of members.length > 0 ? pose.targets : []) {
    const weight = weights.get(name) ?? 0;
    sum.addScaledVector(new Vector3().fromArray(position), weight);
    total += weight;
  }
  return total > 0 ? sum.divideScalar(total) : undefined;
}

/** The point that the camera is meant to look at. Nothing if its subject is not in the pose. */
export function pointOfInterest(camera: Camera, pose: Pose): Vector3 | undefined {
  const name = subjectOf(camera, pose);
  const subject = pose.targets.find((target) => target.name === name);
  const pivot = camera.vector("pivot");
  if (!subject) {
    return centreOfGroup(camera, pose)?.add(pivot);
  }
  const facing = new Quaternion().fromArray(subject.orientation);
  const heading = new Euler(0, new Euler().setFromQuaternion(facing, "YXZ").y, 0);
  return pivot.applyEuler(heading).add(new Vector3().fromArray(subject.position));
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
