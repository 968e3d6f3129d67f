import type { JsonValue } from "@bufbuild/protobuf";
import { type Parameter, ParameterType, type Params } from "../../client";
import { type Camera, itemsOf } from "../camera";

/** JSON's escapes are all TOML's too, and a name has no control characters. */
function key(name: string): string {
  return /^[A-Za-z0-9_-]+$/.test(name) ? name : JSON.stringify(name);
}

function value(json: JsonValue): string {
  if (Array.isArray(json)) {
    return `[${json.map(value).join(", ")}]`;
  }
  return JSON.stringify(json);
}

/** An item to a line, each an inline table with its fields in the rig's order. */
function list(parameter: Parameter, json: JsonValue): string {
  const items = itemsOf(parameter, json).map(
    (item) => `  { ${assignments(parameter.fields, item).join(", ")} },\n`,
  );
  return `[\n${items.join("")}]`;
}

function assignments(parameters: Parameter[], values: Params): string[] {
  return parameters.flatMap((parameter) => {
    const set = values[parameter.name] ?? null;
    const isList = parameter.type === ParameterType.LIST;
    return set === null
      ? []
      : [`${parameter.name} = ${isList ? list(parameter, set) : value(set)}`];
  });
}

/** The camera as a table of a scene file, with the parameters that are set, in the rig's order. */
export function sceneToml({ name, rig, params }: Camera): string {
  const lines = assignments(rig.parameters, params);
  return [`[cameras.${key(name)}]`, `rig = ${value(rig.name)}`, ...lines, ""].join("\n");
}
