/** The camrig client, for browsers and Node. README.md in the folder above shows it in use. */

export type { ClientEvents, ConnectOptions, Latency, Params, Subscription, Update } from "./client";
export { Client, connect } from "./client";
export type { State } from "./connection";
export { Controls } from "./controls";
export { ConnectionError, ServerError } from "./errors";
export type {
  CameraInfo,
  Description,
  Frame,
  Kind,
  Parameter,
  Pose,
  TargetInfo,
  TargetPose,
} from "./gen/camrig/v1/camrig_pb";
export {
  Error_Code as ErrorCode,
  Parameter_Type as ParameterType,
  Pose_Status as PoseStatus,
} from "./gen/camrig/v1/camrig_pb";
export type { FrameName, LookModel } from "./prediction";
export type { Sample } from "./sampler";
export { Sampler } from "./sampler";
