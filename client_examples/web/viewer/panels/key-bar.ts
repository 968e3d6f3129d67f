import { Vector3 } from "three";
import type { Camera } from "../camera";
import { find, setOptions, setText, showRefusal } from "../dom";
import { keyOf, presentKey } from "../first-values";
import { onShortcut } from "../input/keys";
import { MAX_LISTED } from "../limits";
import type { Shot } from "../scene/shot";
import type { Session } from "../session";

const SCOUT = "scout";

function fliesFreely(camera: Camera | undefined): boolean {
  const flies = camera?.rig.name === "fly" && camera.changeable;
  return flies && !camera.target && camera.items("targets").length === 0;
}

function takesKeys(camera: Camera | undefined): camera is Camera {
  return camera?.parameter("keys") !== undefined && camera.changeable;
}

/** The row under the picture that lays down a `keyframes` move: fly, add the view, and play. */
export class KeyBar {
  /** What the picture shows. */
  view: Shot | undefined;
  /** Of the keys of the move, while it is being laid down or played. */
  places: Vector3[] = [];
  readonly #session: Session;
  readonly #moves = find<HTMLSelectElement>("#key-camera");
  /** The camera that keys are added to; "" for a new one. */
  #moveName = "";
  #lastChosen = "";
  /** A change replaces the whole list, so each waits to see the result of the one before. */
  #queue = Promise.resolve();

  constructor(session: Session) {
    this.#session = session;
    this.#on("#fly", "KeyF", () => this.#fly());
    this.#on("#add-key", "KeyK", (view) => this.#add(view));
    this.#on("#play-keys", "KeyP", () => this.#play());
    this.#moves.addEventListener("change", () => {
      this.#moveName = this.#moves.value;
      // It would keep the keys that fly.
      this.#moves.blur();
      this.#show();
    });
    session.watch(() => this.#show());
  }

  get #move(): Camera | undefined {
    const camera = this.#session.camera(this.#moveName);
    return takesKeys(camera) ? camera : undefined;
  }

  #on(selector: string, key: string, action: (view: Shot | undefined) => Promise<void>): void {
    const button = find<HTMLButtonElement>(selector);
    button.addEventListener("click", () => {
      const { view } = this;
      this.#queue = showRefusal(this.#queue.then(() => action(view)));
    });
    onShortcut([key], () => button.offsetParent && button.click());
  }

  #show(): void {
    const { cameras, chosen, client, rights } = this.#session;
    if (chosen && chosen.name !== this.#lastChosen) {
      this.#lastChosen = chosen.name;
      this.#moveName = chosen.parameter("keys") ? chosen.name : this.#moveName;
      setText(find("#desk-error"), "");
    }
    const move = this.#move;
    const moves = cameras.filter(takesKeys).slice(0, MAX_LISTED);
    const names = ["", ...moves.map(({ name }) => name)];
    setOptions(this.#moves, names, move?.name ?? "", "a new camera");
    const keys = move?.items("keys") ?? [];
    const next = fliesFreely(chosen) ? "Fly to a view, and add it" : "Lay down a camera move";
    setText(find("#key-count"), move ? `${keys.length} key${keys.length === 1 ? "" : "s"}` : next);
    find("#desk").inert = client.state !== "connected";
    find("#fly").hidden = fliesFreely(chosen);
    // A move takes two cameras: the one that flies, and its own.
    find("#key-bar").hidden = rights.cameras < 2;
    find("#add-key").classList.toggle("primary", fliesFreely(chosen));
    find<HTMLButtonElement>("#add-key").disabled = !chosen?.hasPose;
    find<HTMLButtonElement>("#play-keys").disabled = !move;
    this.places = (chosen === move || fliesFreely(chosen) ? keys : []).flatMap(({ position }) =>
      Array.isArray(position) ? new Vector3().fromArray(position.map(Number)) : [],
    );
  }

  /** Goes on from the present view with a camera of its own, so that no shot is disturbed. */
  async #fly(): Promise<void> {
    const session = this.#session;
    const scout = session.cameras.find((each) => each.name.includes(SCOUT) && fliesFreely(each));
    const name = scout?.name ?? session.unusedName(SCOUT);
    const { position = null, yaw = null, pitch = null, fov = null } = presentKey(session);
    const params = { position, yaw, pitch, "lens.fov": fov };
    await session.client.setCamera(name, { rig: "fly", params, cut: true });
    await session.refresh();
    session.choose(name);
  }

  async #add(view: Shot | undefined): Promise<void> {
    if (view) {
      const session = this.#session;
      const name = this.#move?.name ?? session.unusedName("move");
      const keys = [...(this.#move?.items("keys") ?? []), keyOf(view)];
      await session.client.setCamera(name, { rig: "keyframes", params: { keys } });
      this.#moveName = name;
      await session.refresh();
    }
  }

  async #play(): Promise<void> {
    const move = this.#move;
    if (move) {
      await this.#session.client.setCamera(move.name, { params: { fire: true }, cut: true });
      this.#session.choose(move.name);
    }
  }
}
