import type { Params } from "../../client";
import type { Camera } from "../camera";
import { find, make, messageOf, rebuild, setText } from "../dom";
import { onShortcut } from "../input/keys";
import { MAX_LISTED } from "../limits";
import type { Session } from "../session";

const NUMBER_KEYS = 9;
const USUAL_BLEND_SECONDS = 1;

/** Its sources first, then the room's other cameras. A head is a bone's pose, and not a view. */
function takeable(director: Camera, { otherCameras }: Session): string[] {
  const sources = director.items("sources").map(({ camera }) => String(camera));
  const others = otherCameras.filter((each) => !each.directs && !each.parameter("bone_forward"));
  return [...new Set([...sources, ...others.map(({ name }) => name)])].slice(0, MAX_LISTED);
}

/** The operator's row of buttons under a director's picture, and their keys. */
export class Switcher {
  readonly #session: Session;
  readonly #takes = find("#takes");
  readonly #blend = find("#blend");
  /** By number key. The first, "", hands back. */
  #names: string[] = [];
  #blendSeconds = USUAL_BLEND_SECONDS;

  constructor(session: Session) {
    this.#session = session;
    for (let number = 0; number <= NUMBER_KEYS; number++) {
      onShortcut([`Digit${number}`, `Numpad${number}`], () => this.#take(this.#names[number]));
    }
    onShortcut(["KeyB"], () => this.#toggleBlend());
    this.#blend.addEventListener("click", () => this.#toggleBlend());
    session.watch(() => this.#show());
    session.client.on("frame", () => this.#showTally());
  }

  get #director(): Camera | undefined {
    return this.#session.chosen?.directs ? this.#session.chosen : undefined;
  }

  #show(): void {
    const director = this.#director;
    find("#stage").classList.toggle("directing", director !== undefined);
    if (!director) {
      return;
    }
    this.#names = ["", ...takeable(director, this.#session)];
    rebuild(this.#takes, this.#names, () => this.#names.map((name, i) => this.#button(name, i)));
    for (const button of this.#takes.querySelectorAll("button")) {
      const taken = button.value === (director.value("take") ?? "");
      button.ariaPressed = button.value ? String(taken) : null;
      button.disabled = taken && !button.value;
    }
    const control = find("#control");
    control.dataset.by = director.value("take") ? "operator" : "director";
    setText(control, director.value("take") ? "Operator in control" : "Director in control");
    const seconds = director.number("take_blend") ?? 0;
    this.#blendSeconds = seconds || this.#blendSeconds;
    this.#blend.ariaPressed = String(seconds > 0);
    setText(find("span", this.#blend), seconds > 0 ? `By ${seconds} s blend` : "By cut");
  }

  #button(name: string, number: number): HTMLElement {
    const label = name ? `Take ${name}` : "Hand back to the director";
    const button = make(
      "button",
      { type: "button", value: name, title: label, "aria-label": label },
      ...(number <= NUMBER_KEYS ? [make("kbd", {}, String(number))] : []),
      name || "Hand back",
    );
    button.addEventListener("click", () => this.#take(name));
    return button;
  }

  /** Lights the camera that is on air, whoever chose it. */
  #showTally(): void {
    const source = this.#session.client.newest(this.#session.chosenName)?.direction?.source ?? "";
    for (const button of this.#takes.querySelectorAll("button")) {
      button.classList.toggle("on-air", source !== "" && button.value === source);
    }
  }

  #take(name: string | undefined): void {
    if (name !== undefined) {
      void this.#change({ take: name || null });
    }
  }

  #toggleBlend(): void {
    void this.#change({
      take_blend: this.#director?.number("take_blend") ? 0 : this.#blendSeconds,
    });
  }

  async #change(params: Params): Promise<void> {
    const director = this.#director;
    if (director) {
      const sent = this.#session.client.setCamera(director.name, { params });
      setText(find("#desk-error"), await sent.then(() => "", messageOf));
      await this.#session.refresh();
    }
  }
}
