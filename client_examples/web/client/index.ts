/** The camrig client, for browsers and Node. README.md in the folder above shows it in use. */

export { Client, connect } from "./client";
export type { State } from "./connection";
export { Controls } from "./controls";
export { ConnectionError, ServerError } from "./errors";
export type {
  CameraInfo,
  Cut,
  Description,
  Direction,
  Event as TimelineEvent,
  Frame,
  Kind,
  Obstacle,
  Parameter,
  Playback,
  Pose,
  Recording,
  TargetInfo,
  TargetPose,
  Timeline,
} from "./gen/camrig/v1/camrig_pb";
export {
  Direction_Reason as CutReason,
  Error_Code as ErrorCode,
  Obstacle_Shape as ObstacleShape,
  Parameter_Type as ParameterType,
  Pose_Status as PoseStatus,
  Role,
} from "./gen/camrig/v1/camrig_pb";
export type { Level, Triangles } from "./level";
export type { FrameName, LookModel } from "./prediction";
export type { PlaybackChange, PlayheadChange } from "./replay";
export type { Sample } from "./sampler";
export { Sampler } from "./sampler";
export type {
  ClientEvents,
  ConnectOptions,
  GameEvent,
  Latency,
  ObstacleFields,
  Pacing,
  Params,
  Subscription,
  TargetUpdate,
} from "./types";
