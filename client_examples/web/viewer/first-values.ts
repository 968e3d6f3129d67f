import type { JsonObject, JsonValue } from "@bufbuild/protobuf";
import { Euler, MathUtils, Vector3 } from "three";
import { type Kind, type Parameter, ParameterType, type Params } from "../client";
import { Shot } from "./scene/shot";
import type { Session } from "./session";

/** Where a new camera stands in a room that has no picture yet. */
const FIRST_PLACE = new Vector3(0, 2, 10);
const FIRST_RAIL_METRES = 10;

/** To a thousandth, which is finer than the eye, and short in a scene file. */
function rounded(value: number): number {
  return Math.round(value * 1000) / 1000 + 0;
}

/** A view as an item of `keys`. It has no time, so the server puts it 2 s after the key before. */
export function keyOf({ position, orientation, sample }: Shot): JsonObject {
  const { x, y, z } = new Euler().setFromQuaternion(orientation, "YXZ");
  const [pitch = 0, yaw = 0, roll = 0] = [x, y, z].map((a) => rounded(MathUtils.radToDeg(a)));
  return {
    position: position.toArray().map(rounded),
    yaw,
    pitch,
    ...(roll === 0 ? {} : { roll }),
    fov: rounded(sample.fov),
  };
}

/** The chosen camera's latest view as a key, or else a place to start from. */
export function presentKey({ chosen, client }: Session): JsonObject {
  const pose = chosen?.hasPose ? client.newest(chosen.name) : undefined;
  return chosen && pose
    ? keyOf(new Shot(chosen, { ...pose, extrapolated: 0 }))
    : { position: FIRST_PLACE.toArray(), yaw: 0, pitch: 0 };
}

/** A straight rail across the view, through the camera's place. */
function railThrough({ position, yaw }: JsonObject): number[][] {
  const middle = new Vector3().fromArray(Array.isArray(position) ? position.map(Number) : []);
  const across = new Vector3(FIRST_RAIL_METRES / 2, 0, 0);
  across.applyEuler(new Euler(0, MathUtils.degToRad(Number(yaw)), 0));
  return [middle.clone().sub(across), middle.add(across)].map((end) => end.toArray().map(rounded));
}

function firstValue({ name, type }: Parameter, session: Session, camera: string): JsonValue {
  switch (type) {
    case ParameterType.TARGET:
      return session.targets[0]?.name ?? null;
    case ParameterType.CAMERA:
      return [session.chosen, ...session.cameras].find((c) => c && c.name !== camera)?.name ?? null;
    case ParameterType.POINTS:
      return railThrough(presentKey(session));
    default:
      return name === "keys" ? [presentKey(session)] : null;
  }
}

/** A first choice for each parameter that `rig` requires of `camera`, and that `given` lacks. */
export function firstValues(rig: Kind, given: Params, session: Session, camera: string): Params {
  const lacking = rig.parameters.filter(
    ({ name, required }) => required && !(name in given) && !(name === "target" && given.targets),
  );
  return Object.fromEntries(lacking.map((each) => [each.name, firstValue(each, session, camera)]));
}
