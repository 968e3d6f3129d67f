import type { JsonValue } from "@bufbuild/protobuf";
import type { Camera } from "../camera";

/** JSON's escapes are all TOML's too, and a name has no control characters. */
function key(name: string): string {
  return /^[A-Za-z0-9_-]+$/.test(name) ? name : JSON.stringify(name);
}

function value(json: JsonValue): string {
  return Array.isArray(json) ? `[${json.map(value).join(", ")}]` : JSON.stringify(json);
}

/** The camera as a table of a scene file, with the parameters that are set, in the rig's order. */
export function sceneToml({ name, rig, params }: Camera): string {
  const lines = rig.parameters.flatMap((parameter) => {
    const set = params[parameter.name];
    return set === undefined ? [] : [`${parameter.name} = ${value(set)}`];
  });
  return [`[cameras.${key(name)}]`, `rig = ${value(rig.name)}`, ...lines, ""].join("\n");
}
