import { Vector2 } from "three";
import { clearedContext, make } from "../dom";
import { placeInPicture } from "./framing";
import type { FramingRecord } from "./record";
import type { Shot } from "./shot";

const TRACE_SECONDS = 2.5;
const TRACE_COLOUR = "#ffd76b";

/** Marks over a picture: where the subject is wanted, and where it has been. */
export class Guides {
  readonly canvas = make("canvas");
  readonly #size = new Vector2();

  /** With a record, it traces the subject's path across the picture. */
  draw(size: Vector2, shot: Shot, record: FramingRecord | undefined): void {
    this.canvas.hidden = !record;
    const pen = record && clearedContext(this.canvas, size.x, size.y);
    if (pen) {
      this.#size.copy(size);
      this.#drawCross(pen, new Vector2());
      this.#drawTrace(pen, shot, record);
    }
  }

  #pixel({ x, y }: Vector2): [number, number] {
    return [(0.5 + x) * this.#size.x, (0.5 - y) * this.#size.y];
  }

  #drawCross(pen: CanvasRenderingContext2D, place: Vector2): void {
    const [x, y] = this.#pixel(place);
    pen.beginPath();
    for (const side of [-1, 1]) {
      pen.moveTo(x + side * 9, y);
      pen.lineTo(x + side * 20, y);
      pen.moveTo(x, y + side * 9);
      pen.lineTo(x, y + side * 20);
    }
    pen.strokeStyle = "white";
    pen.lineWidth = 1.5;
    pen.stroke();
  }

  #drawTrace(pen: CanvasRenderingContext2D, { camera, sample }: Shot, record: FramingRecord): void {
    let from = placeInPicture(camera, sample);
    pen.strokeStyle = TRACE_COLOUR;
    pen.lineWidth = 2.5;
    for (const { pose, place } of [...record.moments].reverse()) {
      const age = sample.time - pose.time;
      if (age > 0 && age < TRACE_SECONDS && pose.cut === sample.cut) {
        if (from && place) {
          pen.globalAlpha = 1 - age / TRACE_SECONDS;
          pen.beginPath();
          pen.moveTo(...this.#pixel(from));
          pen.lineTo(...this.#pixel(place));
          pen.stroke();
        }
        from = place;
      }
    }
    pen.globalAlpha = 1;
  }
}
