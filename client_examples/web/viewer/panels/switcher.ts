import type { Params } from "../../client";
import type { Camera } from "../camera";
import { find, make, rebuild, setText, showRefusal } from "../dom";
import { onShortcut } from "../input/keys";
import { MAX_LISTED } from "../limits";
import type { ReplayCamera } from "../replay/replay-camera";
import type { Session } from "../session";

const NUMBER_KEYS = 9;
const USUAL_BLEND_SECONDS = 1;

/** Its sources first, then the room's other cameras. A head is a bone's pose, and not a view. */
function takeable(director: Camera, cameras: Camera[]): string[] {
  const sources = director.items("sources").map(({ camera }) => String(camera));
  const others = cameras.filter((each) => !each.directs && !each.parameter("bone_forward"));
  return [...new Set([...sources, ...others.map(({ name }) => name)])].slice(0, MAX_LISTED);
}

/** The operator's row of buttons under a director's picture, and their keys. */
export class Switcher {
  readonly #session: Session;
  readonly #replayCamera: ReplayCamera;
  readonly #takes = find("#takes");
  readonly #blend = find("#blend");
  /** By number key. The first, "", hands back. */
  #names: string[] = [];
  #blendSeconds = USUAL_BLEND_SECONDS;

  constructor(session: Session, replayCamera: ReplayCamera) {
    this.#session = session;
    this.#replayCamera = replayCamera;
    for (let number = 0; number <= NUMBER_KEYS; number++) {
      onShortcut([`Digit${number}`, `Numpad${number}`], () => this.#take(this.#names[number]));
    }
    onShortcut(["KeyB"], () => this.#toggleBlend());
    this.#blend.addEventListener("click", () => this.#toggleBlend());
    session.watch(() => this.#show());
    session.client.on("frame", () => this.#showTally());
  }

  get #director(): Camera | undefined {
    const { programme } = this.#replayCamera;
    return programme?.directs && programme.changeable ? programme : undefined;
  }

  #show(): void {
    const director = this.#director;
    find("#stage").classList.toggle("directing", this.#replayCamera.programme?.directs ?? false);
    find("#switcher").hidden = !director;
    if (!director) {
      return;
    }
    const cameras = this.#session.cameras.filter(({ name }) => name !== this.#replayCamera.name);
    this.#names = ["", ...takeable(director, cameras)];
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
    const source = this.#replayCamera.programmePose?.direction?.source ?? "";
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
      await showRefusal(this.#session.client.setCamera(director.name, { params }));
      await this.#session.refresh();
    }
  }
}
