import { Box2, Vector2, type Vector3 } from "three";
import { make } from "../dom";
import { MAX_LABELS } from "../limits";

export interface Label {
  text: string;
  /** The point in the world that it stands above. */
  at: Vector3;
  colour?: string;
  chosen?: boolean;
}

/** A label's size is estimated, because measuring it would lay the page out on every frame. */
const EMS = { letter: 0.52, padding: 1, widest: 12.5, height: 1.35 };

/** Names floating over a view. Where two would overlap, the earlier one is shown. */
export class Labels {
  readonly element = make("div", { class: "labels" });
  readonly #spans = new Map<string, HTMLElement>();

  show(
    labels: Label[],
    project: (point: Vector3) => Vector2 | undefined,
    view: Box2,
    em: number,
  ): void {
    const taken: Box2[] = [];
    const unused = new Set(this.#spans.keys());
    for (const label of labels) {
      const point = project(label.at);
      if (!point || !view.containsPoint(point) || taken.length === MAX_LABELS) {
        continue;
      }
      const width = Math.min(label.text.length * EMS.letter + EMS.padding, EMS.widest);
      const box = new Box2().setFromCenterAndSize(point, new Vector2(width * em, EMS.height * em));
      if (!taken.some((other) => other.intersectsBox(box))) {
        taken.push(box);
        unused.delete(this.#place(label, point));
      }
    }
    for (const key of unused) {
      this.#spans.get(key)?.remove();
      this.#spans.delete(key);
    }
  }

  /** Returns the label's key. A camera and a target may share a name, but not a colour too. */
  #place({ text, colour = "", chosen = false }: Label, { x, y }: Vector2): string {
    const key = `${colour}:${text}`;
    const span = this.#spans.get(key) ?? this.element.appendChild(make("span", {}, text));
    this.#spans.set(key, span);
    span.classList.toggle("chosen", chosen);
    span.style.color = chosen && colour ? "" : colour;
    span.style.background = chosen ? colour : "";
    span.style.transform = `translate(${x.toFixed(1)}px, ${(y - 5).toFixed(1)}px) translate(-50%, -100%)`;
    return key;
  }
}
