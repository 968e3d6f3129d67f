import { MathUtils, type Vector2, Vector3 } from "three";
import { clearedContext, make } from "../dom";
import type { Shot } from "./shot";
import type { Trails } from "./trails";
import type { Viewport } from "./viewport";

/** A frustum's long edges, as a share of its distance from the eye: so all look the same size. */
const FRUSTUM_SHARE = { chosen: 0.06, other: 0.032 };
const CORNERS = [
  [-1, -1],
  [1, -1],
  [1, 1],
  [-1, 1],
] as const;

/** Every camera's frustum and trail, on a 2D canvas because WebGL has only hairlines. */
export class CameraMarks {
  readonly canvas = make("canvas");
  readonly #trails: Trails;

  constructor(trails: Trails) {
    this.#trails = trails;
  }

  draw(viewport: Viewport, shots: Shot[], chosen: string, keys: Vector3[]): void {
    const pen = clearedContext(this.canvas, viewport.size.x, viewport.size.y);
    if (!pen) {
      return;
    }
    pen.lineJoin = "round";
    drawKeys(
      pen,
      keys.map((key) => viewport.project(key)),
    );
    for (const shot of shots) {
      const isChosen = shot.camera.name === chosen;
      pen.strokeStyle = shot.camera.colour;
      pen.fillStyle = shot.camera.colour;
      pen.lineWidth = (isChosen ? 1.4 : 0.9) * Math.min(0.6 + viewport.size.y / 600, 1.6);
      this.#drawTrail(pen, viewport, shot);
      drawFrustum(pen, viewport, shot, isChosen);
    }
  }

  #drawTrail(pen: CanvasRenderingContext2D, viewport: Viewport, shot: Shot): void {
    const crumbs = this.#trails.of(shot.camera.name, shot.sample.time);
    const tip = { position: shot.position, cut: shot.sample.cut };
    crumbs.forEach((from, i) => {
      const to = crumbs[i + 1] ?? tip;
      const ends = [from, to].map(({ position }) => viewport.project(position));
      if (from.cut === to.cut && trace(pen, ends)) {
        pen.globalAlpha = 0.9 * this.#trails.freshness(from);
        pen.stroke();
      }
    });
  }
}

/** Starts a path through the points, unless one of them is behind the eye. */
function trace(pen: CanvasRenderingContext2D, points: (Vector2 | undefined)[]): boolean {
  pen.beginPath();
  for (const point of points) {
    if (!point) {
      return false;
    }
    pen.lineTo(point.x, point.y);
  }
  return true;
}

/** Diamonds, joined in order. The line is not the camera's path, which curves. */
function drawKeys(pen: CanvasRenderingContext2D, keys: (Vector2 | undefined)[]): void {
  const radius = 4;
  pen.save();
  pen.strokeStyle = "white";
  pen.fillStyle = "white";
  pen.lineWidth = 1;
  pen.setLineDash([2, 4]);
  keys.forEach((key, i) => {
    if (trace(pen, [keys[i - 1], key])) {
      pen.globalAlpha = 0.5;
      pen.stroke();
    }
    const corners = [0, 1, 2, 3].map((quarter) =>
      key
        ?.clone()
        .setX(key.x + radius)
        .rotateAround(key, (quarter * Math.PI) / 2),
    );
    if (trace(pen, corners)) {
      pen.globalAlpha = 1;
      pen.fill();
    }
  });
  pen.restore();
}

function drawFrustum(
  pen: CanvasRenderingContext2D,
  viewport: Viewport,
  { camera, position, orientation, sample }: Shot,
  chosen: boolean,
): void {
  const share = chosen ? FRUSTUM_SHARE.chosen : FRUSTUM_SHARE.other;
  const length = share * position.distanceTo(viewport.camera.position);
  const up = Math.tan(MathUtils.degToRad(sample.fov) / 2);
  const across = up * camera.aspect;
  const apex = viewport.project(position);
  const corners = CORNERS.map(([x, y]) => {
    const edge = new Vector3(x * across, y * up, -1).setLength(length);
    return viewport.project(edge.applyQuaternion(orientation).add(position));
  });
  corners.forEach((corner, i) => {
    if (trace(pen, [apex, corner, corners[(i + 1) % corners.length]])) {
      pen.globalAlpha = chosen ? 0.16 : 0.07;
      pen.fill();
      pen.globalAlpha = chosen ? 1 : 0.75;
      pen.stroke();
    }
  });
  if (apex) {
    pen.globalAlpha = 1;
    pen.beginPath();
    pen.arc(apex.x, apex.y, 2 * pen.lineWidth, 0, 2 * Math.PI);
    pen.fill();
  }
}
