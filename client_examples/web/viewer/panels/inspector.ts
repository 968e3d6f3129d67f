import type { Camera } from "../camera";
import { find, messageOf, rebuild, setOptions, setText } from "../dom";
import { firstValues } from "../first-values";
import type { Session } from "../session";
import { groupsOf, type ParameterGroup } from "./parameter-group";
import { sceneToml } from "./toml";

const COPIED_MS = 4000;

/** The chosen camera's settings, made from the parameters that the server describes. */
export class Inspector {
  readonly #session: Session;
  readonly #rigs = find<HTMLSelectElement>("#rig");
  readonly #error = find("#settings-error");
  readonly #toml = find("#toml");
  readonly #copy = find("#copy");
  readonly #copyLabel = this.#copy.textContent ?? "";
  readonly #filter = find<HTMLInputElement>("#filter");
  /** They stay open from one camera to the next. */
  readonly #openGroups = new Set(["shot"]);
  #groups: ParameterGroup[] = [];
  #copiedTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(session: Session) {
    this.#session = session;
    this.#on(this.#rigs, "change", (camera) => this.#changeRig(camera));
    this.#on(this.#copy, "click", (camera) => this.#copyToml(camera));
    this.#on(find("#remove"), "click", async ({ name }) => {
      await session.client.removeCamera(name);
      await session.refresh();
      session.choose("");
    });
    this.#on(find("#reshoot"), "click", async (camera) => {
      session.choose(await this.#makeCopy(camera, "reshoot"), camera.name);
    });
    this.#on(find("#own-copy"), "click", async (camera) => {
      session.choose(await this.#makeCopy(camera, "mine"));
    });
    this.#filter.addEventListener("input", () => this.#show());
    session.watch(() => this.#show());
  }

  /** Runs an action on the chosen camera, and shows why if it fails. */
  #on(element: HTMLElement, event: string, action: (camera: Camera) => Promise<void>): void {
    element.addEventListener(event, async () => {
      const camera = this.#session.chosen;
      if (camera) {
        this.#error.textContent = await action(camera).then(() => "", messageOf);
      }
    });
  }

  async #makeCopy({ rig, params }: Camera, kind: string): Promise<string> {
    const name = this.#session.unusedName(kind);
    await this.#session.client.setCamera(name, { rig: rig.name, params });
    await this.#session.refresh();
    return name;
  }

  /** An operator sees a log's settings, greyed. Another role sees only those that it can change. */
  #showRights(camera: Camera): void {
    const { rights } = this.#session;
    const barred = !rights.operates && !camera.changeable;
    find("#recorded").hidden = barred || !camera.recorded;
    find("#not-yours").hidden = !barred;
    find("#own-copy").hidden = !rights.mayUse(camera.rig);
    for (const control of ["#rig", "#filter", "#parameters", "#settings footer"]) {
      find(control).hidden = barred;
    }
    for (const control of ["#rig", "#parameters", "#remove"]) {
      find(control).toggleAttribute("disabled", !camera.changeable);
    }
  }

  #show(): void {
    const { chosen: camera, usableRigs: rigs, client, rights, description } = this.#session;
    find(".inspector").hidden = description !== undefined && rights.cameras === 0;
    const settings = find("#settings");
    settings.hidden = !camera;
    settings.inert = client.state !== "connected";
    find("#no-settings").hidden = camera !== undefined;
    if (!camera) {
      return;
    }
    this.#showRights(camera);
    setText(find("#settings-name"), camera.name);
    setText(find("#rig-summary"), camera.rig.summary);
    setText(this.#toml, sceneToml(camera));
    const names = rigs.map(({ name }) => name);
    setOptions(this.#rigs, names, camera.rig.name);
    rebuild(find("#parameters"), [camera.name, camera.rig.name], () => this.#build(camera));
    for (const group of this.#groups) {
      group.show(camera, this.#filter.value.trim().toLowerCase());
    }
  }

  #build(camera: Camera): HTMLElement[] {
    this.#error.textContent = "";
    this.#hideToml();
    this.#groups = groupsOf(this.#session, camera, this.#openGroups);
    return this.#groups.map(({ element }) => element);
  }

  async #changeRig(camera: Camera): Promise<void> {
    const { client, rigs } = this.#session;
    const rig = rigs.find(({ name }) => name === this.#rigs.value) ?? camera.rig;
    const params = firstValues(rig, camera.params, this.#session, camera.name);
    await client.setCamera(camera.name, { rig: rig.name, params });
    await this.#session.refresh();
  }

  async #copyToml(camera: Camera): Promise<void> {
    clearTimeout(this.#copiedTimer);
    this.#toml.hidden = false;
    try {
      await navigator.clipboard.writeText(sceneToml(camera));
    } catch {
      // A page that comes by plain HTTP from another machine has no clipboard.
      getSelection()?.selectAllChildren(this.#toml);
      this.#copy.textContent = "Copy the selected text";
      return;
    }
    this.#copy.textContent = "Copied";
    this.#copiedTimer = setTimeout(() => this.#hideToml(), COPIED_MS);
  }

  #hideToml(): void {
    this.#toml.hidden = true;
    this.#copy.textContent = this.#copyLabel;
  }
}
