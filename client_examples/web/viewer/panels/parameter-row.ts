import type { JsonValue } from "@bufbuild/protobuf";
import type { Kind, Parameter, Params } from "../../client";
import { type Camera, defaultOf } from "../camera";
import { make, messageOf } from "../dom";
import type { Session } from "../session";
import { type Field, fieldFor } from "./fields";

/** A dragged slider sends no more often than this, and never before the last change is answered. */
const SEND_INTERVAL_MS = 50;

/** `max_yaw` for `min_yaw`, and so on. */
export function otherLimit(rig: Kind, { name }: Parameter): Parameter | undefined {
  const other = name.replace(/^(min|max)_/, (end) => (end === "min_" ? "max_" : "min_"));
  return other === name ? undefined : rig.parameters.find((each) => each.name === other);
}

/** Limits on a turn mean nothing alone, so the two are set and unset in one change. */
function changeFor(camera: Camera, parameter: Parameter, value: JsonValue): Params {
  const change = { [parameter.name]: value };
  const other = otherLimit(camera.rig, parameter);
  if (other?.unit !== "deg" || defaultOf(other) !== null) {
    return change;
  }
  const widest = other.name.startsWith("min_") ? other.usualMin : other.usualMax;
  const partner = value === null ? null : (camera.value(other) ?? widest ?? null);
  return { ...change, [other.name]: partner };
}

/** One parameter of one camera: its inputs, its help, and the server's refusal if there is one. */
export class ParameterRow {
  readonly element: HTMLElement;
  readonly #session: Session;
  readonly #parameter: Parameter;
  readonly #field: Field;
  readonly #reset: HTMLButtonElement;
  readonly #error = make("p", { class: "error", role: "alert" });
  #camera: Camera;
  /** The newest value that is still to be sent. */
  #waiting: JsonValue | undefined;
  #sending = false;

  constructor(session: Session, camera: Camera, parameter: Parameter) {
    this.#session = session;
    this.#camera = camera;
    this.#parameter = parameter;
    this.#field = fieldFor(parameter, session, (value) => this.#commit(value));
    const { name, help } = parameter;
    const verb = defaultOf(parameter) === null ? "Unset" : "Reset";
    const reset = { type: "button", class: "reset", "aria-label": `${verb} ${name}` };
    this.#reset = make("button", reset, verb);
    this.#reset.addEventListener("click", () => this.#commit(null));
    // One line of it shows, until it is clicked.
    const helpLine = make("p", { class: "help brief", id: `help-${name}`, title: help }, help);
    helpLine.addEventListener("click", () => helpLine.classList.remove("brief"));
    this.element = make(
      "div",
      { class: "parameter", "data-parameter": name },
      make("span", { class: "name" }, name),
      this.#reset,
      ...this.#field.elements,
      this.#error,
      helpLine,
    );
  }

  /** Shows the server's value, unless the user's own is still on its way there. */
  show(camera: Camera): void {
    this.#camera = camera;
    const { name, required } = this.#parameter;
    const changed = camera.params[name] !== undefined;
    this.#reset.disabled = !changed || required;
    this.element.classList.toggle("changed", changed);
    this.element.classList.toggle("unset", camera.value(this.#parameter) === null);
    if (!this.#sending) {
      this.#field.show(camera.value(this.#parameter));
    }
  }

  #commit(value: JsonValue): void {
    this.#waiting = value;
    if (!this.#sending) {
      void this.#sendAll();
    }
  }

  async #sendAll(): Promise<void> {
    this.#sending = true;
    while (this.#waiting !== undefined) {
      const params = changeFor(this.#camera, this.#parameter, this.#waiting);
      this.#waiting = undefined;
      const pause = new Promise((resolve) => setTimeout(resolve, SEND_INTERVAL_MS));
      this.#error.textContent = await this.#session.client
        .setCamera(this.#camera.name, { params })
        .then(() => "", messageOf);
      await pause;
      if (this.#waiting === undefined) {
        await this.#session.refresh();
      }
    }
    this.#sending = false;
    this.show(this.#camera);
  }
}
