/** The camrig client, for browsers and Node. README.md in the folder above shows it in use. */

export type {
  ClientEvents,
  ConnectOptions,
  GameEvent,
  Latency,
  ObstacleFields,
  Params,
  Subscription,
  Update,
} from "./client";
export { Client, connect } from "./client";
export type { State } from "./connection";
export { Controls } from "./controls";
export { ConnectionError, ServerError } from "./errors";
export type {
  CameraInfo,
  Description,
  Direction,
  Frame,
  Kind,
  Obstacle,
  Parameter,
  Pose,
  TargetInfo,
  TargetPose,
} from "./gen/camrig/v1/camrig_pb";
export {
  Direction_Reason as CutReason,
  Error_Code as ErrorCode,
  Obstacle_Shape as ObstacleShape,
  Parameter_Type as ParameterType,
  Pose_Status as PoseStatus,
} from "./gen/camrig/v1/camrig_pb";
export type { Level, Triangles } from "./level";
export type { FrameName, LookModel } from "./prediction";
export type { Sample } from "./sampler";
export { Sampler } from "./sampler";
