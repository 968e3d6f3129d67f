import type { Kind, Params } from "../../client";
import { find, messageOf, setOptions } from "../dom";
import { firstValues } from "../first-values";
import { MAX_LISTED } from "../limits";
import type { Session } from "../session";

async function add(session: Session, name: string, rig: Kind, target: string): Promise<void> {
  // To the server this would be a change to that camera.
  if (session.cameras.some((camera) => camera.name === name)) {
    throw new Error(`There is already a camera named “${name}”.`);
  }
  const given: Params = target ? { target } : {};
  const params = { ...firstValues(rig, given, session, name), ...given };
  await session.client.setCamera(name, { rig: rig.name, params });
  await session.refresh();
  session.choose(name);
}

/** The "Add camera" button and its dialog. */
export function mountAddCamera(session: Session): void {
  const open = find<HTMLButtonElement>("#add-camera");
  const dialog = find<HTMLDialogElement>("#add-dialog");
  const name = find<HTMLInputElement>("#add-name");
  const rigs = find<HTMLSelectElement>("#add-rig");
  const target = find<HTMLInputElement>("#add-target");
  const error = find("#add-error");
  const rig = (): Kind | undefined => session.rigs.find((kind) => kind.name === rigs.value);
  const explain = (): void => {
    find("#add-summary").textContent = rig()?.summary ?? "";
  };

  session.watch(() => {
    open.hidden = session.rights.cameras === 0;
    open.disabled = session.client.state !== "connected" || session.rigs.length === 0;
  });
  open.addEventListener("click", () => {
    const targets = session.targets.slice(0, MAX_LISTED).map((each) => each.name);
    find("#target-names").replaceChildren(...targets.map((each) => new Option(each)));
    const names = session.usableRigs.map((kind) => kind.name);
    setOptions(rigs, names, rigs.value || "chase");
    name.value = session.unusedName("camera");
    target.value = session.chosen?.target || (targets[0] ?? "");
    error.textContent = "";
    explain();
    dialog.showModal();
    name.select();
  });
  rigs.addEventListener("change", explain);
  find("#add-cancel").addEventListener("click", () => dialog.close());
  find("#add-form").addEventListener("submit", (event) => {
    event.preventDefault();
    const kind = rig();
    if (kind) {
      add(session, name.value, kind, target.value).then(
        () => dialog.close(),
        (refusal: unknown) => {
          error.textContent = messageOf(refusal);
        },
      );
    }
  });
}
