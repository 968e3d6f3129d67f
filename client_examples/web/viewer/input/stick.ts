import { Vector2 } from "three";
import { find } from "../dom";

/** The on-screen stick, which the style sheet shows on touch screens. */
export class Stick {
  readonly element = find("#stick");
  /** Right and forward, within the unit circle. */
  readonly tilt = new Vector2();
  readonly #knob = find("span", this.element);

  constructor() {
    this.element.addEventListener("pointerdown", (event) => {
      this.element.setPointerCapture(event.pointerId);
      this.#follow(event);
    });
    this.element.addEventListener("pointermove", (event) => {
      if (this.element.hasPointerCapture(event.pointerId)) {
        this.#follow(event);
      }
    });
    this.element.addEventListener("lostpointercapture", () => this.#set(0, 0));
    addEventListener("blur", () => this.#set(0, 0));
  }

  #follow({ clientX, clientY }: PointerEvent): void {
    const { left, top, width, height } = this.element.getBoundingClientRect();
    this.#set((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height);
  }

  #set(right: number, forward: number): void {
    const { x, y } = this.tilt.set(right, forward).clampLength(0, 1);
    this.#knob.style.transform = `translate(${x * 70}%, ${-y * 70}%)`;
  }
}
