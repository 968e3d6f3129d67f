import { Vector3 } from "three";
import type { LookModel, Sample } from "../../client";
import type { Camera } from "../camera";
import type { KnownParameter } from "../known-parameters";
import { pointOfInterest } from "../scene/framing";
import type { Session } from "../session";

/** What the user can do through the chosen camera, as it is set up now. */
export interface Abilities {
  look: boolean;
  zoom: boolean;
  pan: boolean;
  roll: boolean;
  /** What the move keys drive: the camera's target if its mover takes them, or else the camera. */
  move: { camera: string } | { target: string } | undefined;
}

export function abilitiesOf({
  chosen: camera,
  targets,
  movers,
  playback,
  rights,
}: Session): Abilities {
  if (!camera || camera.recorded) {
    return { look: false, zoom: false, pan: false, roll: false, move: undefined };
  }
  // A log's targets go where they went.
  const fixed = playback || !rights.movesTargets;
  const mover = fixed ? "" : targets.find(({ name }) => name === camera.target)?.mover;
  const steered = movers.find(({ name }) => name === mover)?.inputs.includes("move");
  const takes = (input: string): boolean => camera.changeable && camera.takes(input);
  const flown = takes("move") ? { camera: camera.name } : undefined;
  return {
    // A camera that flies stays turned to its target, if it has one.
    look: takes("look") && !(flown && camera.target),
    zoom: takes("zoom"),
    pan: takes("pan"),
    roll: takes("roll") && camera.value("keep_level") !== true,
    move: steered ? { target: camera.target } : flown,
  };
}

/** How the camera answers look input. Nothing if the client's prediction would get it wrong. */
export function lookModel(camera: Camera, sample: Sample): LookModel | undefined {
  const limited = camera.value("min_yaw") !== null || camera.value("min_azimuth") !== null;
  if (limited || camera.number("look_smoothing") !== 0 || camera.value("keep_level") === false) {
    return undefined;
  }
  const limit = (name: KnownParameter, otherwise: number): number =>
    camera.number(name) ?? otherwise;
  const response = {
    sensitivity: limit("sensitivity", 1),
    invertY: camera.value("invert_y") === true,
  };
  if (!camera.parameter("elevation")) {
    return { ...response, pitchLimits: [limit("min_pitch", -90), limit("max_pitch", 90)] };
  }
  const pivot = pointOfInterest(camera, sample) ?? camera.vector("pivot");
  return {
    ...response,
    pitchLimits: [-limit("max_elevation", 90), -limit("min_elevation", -90)],
    pivotDistance: pivot.distanceTo(new Vector3().fromArray(sample.position)),
  };
}
