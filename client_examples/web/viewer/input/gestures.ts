import { Vector2 } from "three";

/** What a drag, a wheel or a pinch asks for, in the units of the protocol's `Input`. */
export interface Gestures {
  look(yaw: number, pitch: number): void;
  zoom(halvings: number): void;
  pan(right: number, up: number): void;
  /** If false, the wheel is left to scroll the page. */
  takesWheel?(): boolean;
}

const DEGREES_PER_PIXEL = 0.25;
const HALVINGS_PER_WHEEL_PIXEL = 1 / 500;
/** By `WheelEvent.deltaMode`: pixels, lines or pages. */
const WHEEL_PIXELS = [1, 32, 500];
/** A trackpad's pinch arrives as small turns of the wheel with Ctrl held. */
const TRACKPAD_PINCH_GAIN = 6;
const PRIMARY_BUTTON = 1;

export function listenForGestures(surface: HTMLElement, gestures: Gestures): void {
  const pointers = new Map<number, Vector2>();
  const pan = ({ x, y }: Vector2): void =>
    gestures.pan(-x / surface.clientHeight, y / surface.clientHeight);

  surface.addEventListener("pointerdown", (event) => {
    surface.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, new Vector2(event.clientX, event.clientY));
  });
  surface.addEventListener("lostpointercapture", (event) => pointers.delete(event.pointerId));
  surface.addEventListener("pointermove", (event) => {
    const from = pointers.get(event.pointerId);
    if (!from) {
      return;
    }
    const to = new Vector2(event.clientX, event.clientY);
    const moved = to.clone().sub(from);
    const other = [...pointers.values()].find((point) => point !== from);
    pointers.set(event.pointerId, to);
    if (other) {
      gestures.zoom(Math.log2((to.distanceTo(other) + 1) / (from.distanceTo(other) + 1)));
      pan(moved.divideScalar(2));
    } else if (event.buttons !== PRIMARY_BUTTON || event.shiftKey) {
      pan(moved);
    } else {
      gestures.look(-moved.x * DEGREES_PER_PIXEL, -moved.y * DEGREES_PER_PIXEL);
    }
  });
  surface.addEventListener("contextmenu", (event) => event.preventDefault());
  surface.addEventListener(
    "wheel",
    (event) => {
      if (gestures.takesWheel?.() ?? true) {
        event.preventDefault();
        const pixels = event.deltaY * (WHEEL_PIXELS[event.deltaMode] ?? 1);
        gestures.zoom(
          -pixels * HALVINGS_PER_WHEEL_PIXEL * (event.ctrlKey ? TRACKPAD_PINCH_GAIN : 1),
        );
      }
    },
    { passive: false },
  );
}
