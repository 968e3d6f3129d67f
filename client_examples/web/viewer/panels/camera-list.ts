import type { Camera } from "../camera";
import { find, make, rebuild, setText } from "../dom";
import { MAX_LISTED } from "../limits";
import type { Session } from "../session";

function detail({ rig, target, hasPose, described, own }: Camera): string {
  return [
    own ? "yours" : "",
    described?.replay ? "in replay" : "",
    rig.name,
    target,
    hasPose ? "" : "no pose",
  ]
    .filter(Boolean)
    .join(" · ");
}

function entry(camera: Camera, session: Session): HTMLElement {
  const swatch = make("span", { class: "swatch" });
  swatch.style.color = camera.colour;
  const button = make(
    "button",
    { type: "button", value: camera.name, title: camera.rig.summary, "aria-label": camera.name },
    swatch,
    make("b", {}, camera.name),
    make("small", {}, detail(camera)),
  );
  button.addEventListener("click", () => session.choose(camera.name));
  return make("li", {}, button);
}

/** Scrolls the list alone: `scrollIntoView` would move a phone's whole page too. */
function reveal(button: HTMLElement, list: HTMLElement): void {
  const [inner, outer] = [button.getBoundingClientRect(), list.getBoundingClientRect()];
  list.scrollBy(Math.max(inner.right - outer.right, 0), Math.max(inner.bottom - outer.bottom, 0));
}

export function mountCameraList(session: Session): void {
  const list = find("#camera-list");
  const overflow = find("#camera-overflow");
  session.watch(() => {
    const cameras = session.cameras.slice(0, MAX_LISTED);
    rebuild(
      list,
      cameras.map((camera) => [camera.name, detail(camera)]),
      () => cameras.map((camera) => entry(camera, session)),
    );
    for (const button of list.querySelectorAll("button")) {
      const current = button.value === session.chosenName;
      if (current && !button.hasAttribute("aria-current")) {
        reveal(button, list);
      }
      button.setAttribute("aria-current", String(current));
    }
    const more = session.cameras.length - cameras.length;
    overflow.hidden = more === 0;
    setText(overflow, `And ${more} more. Open one by putting its name in the address.`);
  });
}
