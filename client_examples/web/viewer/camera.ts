import { type JsonObject, type JsonValue, toJson } from "@bufbuild/protobuf";
import { ValueSchema } from "@bufbuild/protobuf/wkt";
import { Vector3 } from "three";
import type { CameraInfo, Kind, Parameter, Params, Pose } from "../client";
import type { KnownParameter } from "./known-parameters";
import type { Rights } from "./rights";

export function defaultOf(parameter: Parameter): JsonValue {
  return parameter.defaultValue ? toJson(ValueSchema, parameter.defaultValue) : null;
}

/** The items of a LIST, each as an object. */
export function itemsOf(list: Parameter, value: JsonValue): JsonObject[] {
  const isObject = (item: JsonValue): item is JsonObject =>
    typeof item === "object" && item !== null && !Array.isArray(item);
  const first = list.fields[0]?.name ?? "";
  return Array.isArray(value)
    ? value.map((item) => (isObject(item) ? item : { [first]: item }))
    : [];
}

/** One of the room's cameras as last described, with its rig's defaults filled in. */
export class Camera {
  readonly name: string;
  /** Only those that have been set. */
  readonly params: Params;
  readonly hasPose: boolean;
  /** Its pose when it was described, without targets. */
  readonly described: Pose | undefined;
  /** It is a log's own, and cannot be changed or driven. */
  readonly recorded: boolean;
  /** It is this spectator's own, and ends with the connection. */
  readonly own: boolean;
  /** Whether this page may change it, drive it and move its playhead. */
  readonly changeable: boolean;
  /** Seconds by which it trails the room when it is not in a replay. */
  readonly lag: number;

  /** `measuredLag` stands in where `delay` is `auto`. */
  constructor(
    info: CameraInfo,
    readonly rig: Kind,
    readonly colour: string,
    measuredLag: number,
    rights: Rights,
  ) {
    this.name = info.name;
    this.params = info.params ?? {};
    this.hasPose = info.pose !== undefined;
    this.described = info.pose;
    this.recorded = info.recorded;
    this.own = info.own;
    this.changeable = rights.mayChange(info);
    const delay = this.number("delay");
    this.lag =
      delay === undefined
        ? measuredLag
        : Math.max(delay, rights.leastDelay) + (this.number("foresight") ?? 0);
  }

  /** The name of its subject, or "". */
  get target(): string {
    return String(this.value("target") ?? "");
  }

  /** The picture's width over its height. */
  get aspect(): number {
    return this.number("lens.aspect") ?? 16 / 9;
  }

  get directs(): boolean {
    return this.parameter("take") !== undefined;
  }

  parameter(name: KnownParameter): Parameter | undefined {
    return this.rig.parameters.find((parameter) => parameter.name === name);
  }

  /** Null if it is not set and has no default, or if the rig has no such parameter. */
  value(which: KnownParameter | Parameter): JsonValue {
    const parameter = typeof which === "string" ? this.parameter(which) : which;
    return parameter ? (this.params[parameter.name] ?? defaultOf(parameter)) : null;
  }

  number(name: KnownParameter): number | undefined {
    const value = this.value(name);
    return typeof value === "number" ? value : undefined;
  }

  vector(name: KnownParameter): Vector3 {
    const value = this.value(name);
    return Array.isArray(value) ? new Vector3().fromArray(value.map(Number)) : new Vector3();
  }

  items(name: KnownParameter): JsonObject[] {
    const list = this.parameter(name);
    return list ? itemsOf(list, this.value(list)) : [];
  }

  takes(input: string): boolean {
    return this.rig.inputs.includes(input);
  }
}
