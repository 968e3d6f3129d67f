import { type Box2, Vector2 } from "three";
import type { Camera } from "../camera";
import { clearedContext, make } from "../dom";
import { type Aim, aimOf, placeInPicture } from "./framing";
import type { FramingRecord } from "./record";
import type { Shot } from "./shot";

const TRACE_SECONDS = 2.5;
const TRACE_COLOUR = "#ffd76b";
const DEAD_ZONE_COLOUR = "#7fdcff";
const LIMIT_COLOUR = "#ff6b6b";

/** Whether a camera does more than point at its subject. */
export function hasAim(camera: Camera): boolean {
  const { place, deadZone, limitZone } = aimOf(camera);
  return place.length() > 0 || deadZone !== undefined || limitZone !== undefined;
}

/** Marks over a picture: where the subject is wanted, where it may go, and where it has been. */
export class Guides {
  readonly canvas = make("canvas", { class: "guides" });
  readonly #size = new Vector2();

  /** With a record, it traces the subject's path across the picture. */
  draw(size: Vector2, shot: Shot, zones: boolean, record: FramingRecord | undefined): void {
    this.canvas.hidden = !zones && !record;
    const pen = this.canvas.hidden ? null : clearedContext(this.canvas, size.x, size.y);
    if (!pen) {
      return;
    }
    this.#size.copy(size);
    const aim = aimOf(shot.camera);
    if (zones) {
      this.#drawZones(pen, aim);
      this.#drawSubject(pen, shot);
    }
    this.#drawCross(pen, aim.place);
    if (record) {
      this.#drawTrace(pen, shot, record);
    }
  }

  #drawZones(pen: CanvasRenderingContext2D, { deadZone, limitZone }: Aim): void {
    if (limitZone) {
      const forbidden = this.#outline(pen, limitZone, LIMIT_COLOUR, "limit");
      forbidden.rect(0, 0, this.#size.x, this.#size.y);
      pen.fill(forbidden, "evenodd");
    }
    if (deadZone) {
      pen.fill(this.#outline(pen, deadZone, DEAD_ZONE_COLOUR, "dead zone"));
    }
  }

  /** Draws a zone's edge and its name, and leaves the pen ready to tint. */
  #outline(pen: CanvasRenderingContext2D, zone: Box2, colour: string, name: string): Path2D {
    const [left, bottom] = this.#pixel(zone.min);
    const [right, top] = this.#pixel(zone.max);
    const edge = new Path2D();
    edge.rect(left, top, right - left, bottom - top);
    pen.lineWidth = 1.25;
    pen.strokeStyle = colour;
    pen.stroke(edge);
    pen.fillStyle = colour;
    pen.font = "600 11px system-ui, sans-serif";
    if (pen.measureText(name).width + 12 < right - left) {
      pen.fillText(name, left + 6, bottom - 6);
    }
    pen.fillStyle = `${colour}22`;
    return edge;
  }

  #drawSubject(pen: CanvasRenderingContext2D, { camera, sample }: Shot): void {
    const place = placeInPicture(camera, sample);
    if (place) {
      pen.beginPath();
      pen.arc(...this.#pixel(place), 3, 0, 2 * Math.PI);
      pen.fillStyle = TRACE_COLOUR;
      pen.fill();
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
