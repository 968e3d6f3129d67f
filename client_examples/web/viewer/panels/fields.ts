import type { JsonValue } from "@bufbuild/protobuf";
import { MathUtils } from "three";
import { type Parameter, ParameterType } from "../../client";
import { make, setOptions } from "../dom";
import { MAX_LISTED } from "../limits";
import type { Session } from "../session";
import { listField } from "./list-field";

/** The inputs for one parameter. The first goes beside its name, and any other below. */
export interface Field {
  elements: HTMLElement[];
  show(value: JsonValue): void;
}

/** Null unsets the parameter. */
export type Commit = (value: JsonValue) => void;

const SLIDER_STEPS = 200;

function labelled({ name }: Parameter, suffix = ""): Record<string, string> {
  return { "aria-label": `${name} ${suffix}`.trim(), "aria-describedby": `help-${name}` };
}

function shortNumber(value: JsonValue | undefined): string {
  return typeof value === "number" ? String(Number(value.toPrecision(6))) : "";
}

/** Takes a decimal comma too. What is not a number stays text, for the server to refuse. */
function typedNumber(text: string): JsonValue {
  // "1,000" could be a thousand or one.
  const plain = /[1-9]\d*,\d{3}$/.test(text) ? text : text.replace(",", ".");
  return Number.isFinite(Number(plain)) ? Number(plain) : text;
}

/** A text box that the server's value does not overwrite while it is being typed in. */
class TextBox {
  readonly input: HTMLInputElement;
  #typing = false;

  constructor(attributes: Record<string, string>, entered: (text: string) => void) {
    this.input = make("input", { type: "text", autocomplete: "off", ...attributes });
    this.input.addEventListener("input", () => {
      this.#typing = true;
    });
    this.input.addEventListener("blur", () => {
      this.#typing = false;
    });
    this.input.addEventListener("change", () => {
      this.#typing = false;
      entered(this.input.value.trim());
    });
  }

  show(text: string): void {
    if (!this.#typing && this.input.value !== text) {
      this.input.value = text;
    }
  }
}

function numberField(parameter: Parameter, commit: Commit): Field {
  const { usualMin: min = 0, usualMax: max = 1, unit } = parameter;
  const step = 10 ** Math.round(Math.log10((max - min) / SLIDER_STEPS));
  // Steps count from the minimum, so it is rounded up to keep them on round numbers.
  const lowest = shortNumber(Math.ceil(min / step - 1e-9) * step);
  const range = { min: lowest, max: String(max), step: String(step) };
  const slider = make("input", { type: "range", class: "wide", ...range, ...labelled(parameter) });
  const box = new TextBox({ ...labelled(parameter, "value"), placeholder: "not set" }, (text) =>
    commit(text === "" ? null : typedNumber(text)),
  );
  // A second press on a word, such as "auto", goes back to the default.
  const words = parameter.choices.map((word) => {
    const button = make(
      "button",
      { type: "button", class: "word", ...labelled(parameter, word) },
      word,
    );
    button.addEventListener("click", () => commit(button.ariaPressed === "true" ? null : word));
    return button;
  });
  const show = (value: JsonValue): void => {
    const number = typeof value === "number" ? value : min;
    box.show(typeof value === "string" ? value : shortNumber(value));
    for (const button of words) {
      button.ariaPressed = String(button.textContent === value);
    }
    slider.valueAsNumber = number;
    const share = MathUtils.clamp(MathUtils.inverseLerp(min, max, number), 0, 1);
    slider.style.setProperty("--fill", `${share * 100}%`);
  };
  slider.addEventListener("input", () => {
    show(slider.valueAsNumber);
    commit(slider.valueAsNumber);
  });
  const quantity = make(
    "span",
    { class: "quantity" },
    box.input,
    make("span", { class: "unit" }, unit),
  );
  return { elements: [make("span", { class: "number" }, ...words, quantity), slider], show };
}

function vectorField(parameter: Parameter, commit: Commit): Field {
  const entered = (): void => {
    const texts = boxes.map(({ box }) => box.input.value.trim());
    commit(texts.every((text) => text === "") ? null : texts.map(typedNumber));
  };
  const boxes = ["x", "y", "z"].map((axis) => ({
    axis,
    box: new TextBox({ ...labelled(parameter, axis), placeholder: "not set" }, entered),
  }));
  const cells = boxes.map(({ axis, box }) =>
    make("span", { class: "quantity" }, make("span", { class: "unit" }, axis), box.input),
  );
  return {
    elements: [
      make("span", { class: "unit" }, parameter.unit),
      make("div", { class: "vector wide" }, ...cells),
    ],
    show: (value) => {
      for (const [i, { box }] of boxes.entries()) {
        box.show(Array.isArray(value) ? shortNumber(value[i]) : "");
      }
    },
  };
}

function switchField(parameter: Parameter, commit: Commit): Field {
  const box = make("input", { type: "checkbox", ...labelled(parameter) });
  box.addEventListener("change", () => commit(box.checked));
  return {
    elements: [box],
    show: (value) => {
      box.checked = value === true;
    },
  };
}

function pickerField(parameter: Parameter, commit: Commit, options: () => string[]): Field {
  const select = make("select", labelled(parameter));
  select.addEventListener("change", () => commit(select.value || null));
  return {
    elements: [select],
    show: (value) => setOptions(select, options(), String(value ?? "")),
  };
}

/** For a type with no inputs of its own: the value as JSON, as in [[0, 0, 0], [1, 0, 2]]. */
function jsonField(parameter: Parameter, commit: Commit): Field {
  const box = new TextBox({ ...labelled(parameter), class: "wide" }, (text) => {
    try {
      commit(JSON.parse(text || "null"));
    } catch {
      commit(text);
    }
  });
  return {
    elements: [make("span", { class: "unit" }, parameter.unit), box.input],
    show: (value) => box.show(value === null ? "" : JSON.stringify(value)),
  };
}

export function fieldFor(parameter: Parameter, session: Session, commit: Commit): Field {
  const names = (named: { name: string }[]): string[] => [
    ...(parameter.required ? [] : [""]),
    ...named.slice(0, MAX_LISTED).map(({ name }) => name),
  ];
  switch (parameter.type) {
    case ParameterType.NUMBER:
      return numberField(parameter, commit);
    case ParameterType.VECTOR:
      return vectorField(parameter, commit);
    case ParameterType.BOOLEAN:
      return switchField(parameter, commit);
    case ParameterType.CHOICE:
      return pickerField(parameter, commit, () => parameter.choices);
    case ParameterType.TARGET:
      return pickerField(parameter, commit, () => names(session.targets));
    case ParameterType.CAMERA:
      return pickerField(parameter, commit, () => names(session.otherCameras));
    case ParameterType.LIST:
      return listField(parameter, session, commit, (field, set) => fieldFor(field, session, set));
    default:
      return jsonField(parameter, commit);
  }
}
