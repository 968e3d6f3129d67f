/** What the calls of `Client` take and give, beside the protocol's own messages. */

import type { JsonObject, MessageInitShape } from "@bufbuild/protobuf";
import type { Socket, State } from "./connection";
import type { ServerError } from "./errors";
import type { Frame, ObstacleSchema } from "./gen/camrig/v1/camrig_pb";
import type { FrameName } from "./prediction";

/** `room` to `tickRate` are the fields of `Hello` in camrig.proto. */
export interface ConnectOptions {
  room?: string;
  frame?: FrameName;
  clock?: string;
  token?: string;
  tickRate?: number;
  /** How far behind the stream `sample` draws, in seconds. The default is 0.1. */
  buffer?: number;
  /**
   * For a "wss:" URL: the authorities to trust in place of the usual ones, as PEM text. It needs
   * the `WebSocket` of the `ws` package.
   */
  tlsCa?: string;
  /** Before Node 22 there is no global WebSocket: pass that of the `ws` package. */
  WebSocket?: new (
    url: string,
    protocols?: string[],
    options?: { ca?: string },
  ) => Socket;
}

/** Parameters by name, as in `SetCamera`. Null restores a default. */
export type Params = JsonObject;

/** The fields of `TargetUpdate` in camrig.proto. */
export interface TargetUpdate {
  name: string;
  position: number[];
  orientation?: number[];
  teleport?: boolean;
  interest?: number;
}

/** The fields of `Event` in camrig.proto. */
export interface GameEvent {
  kind: string;
  subject?: string;
  other?: string;
  time?: number;
  priority?: number;
  impulse?: number;
  position?: number[];
}

/** The fields of `Obstacle` in camrig.proto. */
export type ObstacleFields = MessageInitShape<typeof ObstacleSchema>;

/** The fields of `Subscribe` that ask for fewer packets. `sample` stays further behind to suit. */
export interface Pacing {
  poseRate?: number;
  batchTime?: number;
}

/** The fields of `Subscribe` in camrig.proto. */
export interface Subscription extends Pacing {
  cameras?: string[];
  all?: boolean;
  allowMissing?: boolean;
  targets?: boolean;
}

/** What a ping found, in seconds. */
export interface Latency {
  roundTrip: number;
  /** When the answer arrived. */
  roomTime: number;
}

export interface ClientEvents {
  /** On every change. After "connected" the server may be a new one: make your cameras again. */
  state: State;
  /** Each frame of a batch comes by itself, in order of tick. */
  frame: Frame;
  /** On every change of `stale`, or of its cause. */
  stale: boolean;
  /** An error that answers no request, such as one about targets or input. */
  error: ServerError;
}
