import type { Kind, Parameter } from "../../client";
import type { Camera } from "../camera";
import { make, setText } from "../dom";
import type { Session } from "../session";
import { inBrief } from "./list-field";
import { otherLimit, ParameterRow } from "./parameter-row";

/** A dotted name says its own group. */
function groupOf(rig: Kind, parameter: Parameter): string {
  const [prefix, rest] = parameter.name.split(".");
  if (prefix && rest) {
    return prefix;
  }
  // The shortest and longest shot are a director's main settings.
  return otherLimit(rig, parameter) && parameter.unit !== "s" ? "limits" : "shot";
}

/** Parameters under a heading. While it is folded, the heading lists those that are set. */
export class ParameterGroup {
  readonly element: HTMLDetailsElement;
  readonly #name: string;
  readonly #rows: Map<Parameter, ParameterRow>;
  readonly #open: Set<string>;
  readonly #digest = make("small");
  #filter = "";

  constructor(name: string, rows: Map<Parameter, ParameterRow>, open: Set<string>) {
    this.#name = name;
    this.#rows = rows;
    this.#open = open;
    const heading = make("summary", {}, name, this.#digest);
    const elements = [...rows.values()].map(({ element }) => element);
    this.element = make("details", { "data-group": name }, heading, ...elements);
    this.element.open = open.has(name);
    heading.addEventListener("click", () =>
      this.element.open ? open.delete(name) : open.add(name),
    );
  }

  /** With a `filter`, in lower case, it shows only the rows whose name or help has that text. */
  show(camera: Camera, filter: string): void {
    const set: string[] = [];
    for (const [{ name, help }, row] of this.#rows) {
      row.show(camera);
      row.element.hidden = !`${name} ${help}`.toLowerCase().includes(filter);
      const value = camera.params[name];
      if (value !== undefined) {
        const brief = Array.isArray(value) ? "" : ` ${inBrief(value)}`;
        set.push(`${name.split(".").at(-1)}${brief}`);
      }
    }
    setText(this.#digest, set.join(" · "));
    this.element.hidden = [...this.#rows.values()].every(({ element }) => element.hidden);
    if (filter !== this.#filter) {
      this.#filter = filter;
      this.element.open = filter !== "" || this.#open.has(this.#name);
    }
  }
}

/** The rig's own parameters come last, as they are many and open, and would hide the other groups. */
export function groupsOf(session: Session, camera: Camera, open: Set<string>): ParameterGroup[] {
  const groups = new Map<string, Map<Parameter, ParameterRow>>();
  for (const parameter of camera.rig.parameters) {
    const name = groupOf(camera.rig, parameter);
    const rows = groups.get(name) ?? new Map<Parameter, ParameterRow>();
    groups.set(name, rows.set(parameter, new ParameterRow(session, camera, parameter)));
  }
  return [...groups]
    .sort(([a], [b]) => Number(a === "shot") - Number(b === "shot") || a.localeCompare(b))
    .map(([name, rows]) => new ParameterGroup(name, rows, open));
}
