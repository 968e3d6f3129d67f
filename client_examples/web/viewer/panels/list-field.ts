import type { JsonObject, JsonValue } from "@bufbuild/protobuf";
import { type Parameter, ParameterType } from "../../client";
import { defaultOf, itemsOf } from "../camera";
import { make, setText } from "../dom";
import { presentKey } from "../first-values";
import { MAX_LISTED } from "../limits";
import type { Session } from "../session";
import type { Commit, Field } from "./fields";

type MakeField = (parameter: Parameter, commit: Commit) => Field;

export function inBrief(value: JsonValue): string {
  if (Array.isArray(value)) {
    return `(${value.map(inBrief).join(", ")})`;
  }
  return typeof value === "number" ? String(Number(value.toFixed(2))) : String(value);
}

/** An item in one line, such as "tripod · weight 2". */
function summary(list: Parameter, item: JsonObject): string {
  return list.fields
    .flatMap(({ name }, index) => {
      const value = item[name];
      return value === undefined ? [] : `${index === 0 ? "" : `${name} `}${inBrief(value)}`;
    })
    .join(" · ");
}

/** An item that the server will take: the next unused name, or else the camera's present view. */
function nextItem(list: Parameter, items: JsonObject[], session: Session): JsonObject {
  const { name = "", type } = list.fields[0] ?? {};
  if (type !== ParameterType.TARGET && type !== ParameterType.CAMERA) {
    return presentKey(session);
  }
  const names =
    type === ParameterType.TARGET
      ? [session.chosen?.target, ...session.targets.map((target) => target.name)]
      : session.otherCameras.map((camera) => camera.name);
  const used = new Set(items.map((item) => item[name]));
  return { [name]: names.find((each) => each && !used.has(each)) ?? null };
}

/** One item: a line that opens into its fields. They are made only then, as a list can be long. */
class ItemCard {
  readonly element: HTMLElement;
  readonly #list: Parameter;
  readonly #summary = make("span");
  #fields: [Parameter, Field][] = [];
  #item: JsonObject = {};

  /** `change` is given nothing to remove the item. */
  constructor(list: Parameter, label: string, field: MakeField, change: (to?: JsonObject) => void) {
    this.#list = list;
    const remove = make("button", { type: "button", "aria-label": `Remove ${label}` }, "×");
    remove.addEventListener("click", () => change());
    const details = make("details", {}, make("summary", {}, this.#summary));
    const addRow = (each: Parameter): [Parameter, Field] => {
      const path = `${label}.${each.name}`;
      const inputs = field({ ...each, name: path }, (value) => {
        const { [each.name]: _old, ...rest } = this.#item;
        change(value === null ? rest : { ...rest, [each.name]: value });
      });
      const name = make("span", { class: "name" }, each.name);
      const help = make("p", { id: `help-${path}`, hidden: "" }, each.help);
      const row = make("div", { class: "parameter", title: each.help }, name, make("i"));
      row.append(...inputs.elements, help);
      details.append(row);
      return [each, inputs];
    };
    const build = (): void => {
      this.#fields = list.fields.map(addRow);
      this.show(this.#item);
    };
    details.addEventListener("toggle", build, { once: true });
    this.element = make("li", {}, details, remove);
  }

  show(item: JsonObject): void {
    this.#item = item;
    setText(this.#summary, summary(this.#list, item));
    for (const [parameter, field] of this.#fields) {
      field.show(item[parameter.name] ?? defaultOf(parameter));
    }
  }
}

/** The inputs for a LIST. Every change commits the whole list. */
export function listField(
  list: Parameter,
  session: Session,
  commit: Commit,
  field: MakeField,
): Field {
  const rows = make("ol", { class: "items wide" });
  const cards: ItemCard[] = [];
  let items: JsonObject[] = [];
  const change = (changed: JsonObject[]): void => {
    show(changed);
    commit(changed.length > 0 ? changed : null);
  };
  const show = (value: JsonValue): void => {
    items = itemsOf(list, value);
    for (const card of cards.splice(items.length)) {
      card.element.remove();
    }
    for (const [index, item] of items.slice(0, MAX_LISTED).entries()) {
      if (index === cards.length) {
        const replace = (to?: JsonObject): void =>
          change(items.flatMap((each, at) => (at === index ? (to ? [to] : []) : [each])));
        const card = new ItemCard(list, `${list.name}.${index + 1}`, field, replace);
        cards.push(card);
        rows.append(card.element);
      }
      cards[index]?.show(item);
    }
  };
  const labels = { "aria-label": `Add to ${list.name}`, "aria-describedby": `help-${list.name}` };
  const add = make("button", { type: "button", class: "word", ...labels }, "Add");
  add.addEventListener("click", () => change([...items, nextItem(list, items, session)]));
  return { elements: [add, rows], show };
}
