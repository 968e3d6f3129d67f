import { MathUtils, type Vector2, Vector3 } from "three";
import { clearedContext, make } from "../dom";
import type { Shot } from "./shot";
import type { Viewport } from "./viewport";

const TRAIL_SECONDS = 6;
const TRAIL_STEP_SECONDS = 0.08;
/** A frustum's long edges, as a share of its distance from the eye: so all look the same size. */
const FRUSTUM_SHARE = { chosen: 0.06, other: 0.032 };
const CORNERS = [
  [-1, -1],
  [1, -1],
  [1, 1],
  [-1, 1],
] as const;

interface Crumb {
  position: Vector3;
  time: number;
  cut: number;
}

/** Every camera's frustum and trail, on a 2D canvas because WebGL has only hairlines. */
export class CameraMarks {
  readonly canvas = make("canvas");
  #trails = new Map<string, Crumb[]>();

  /** Extends each camera's trail, and forgets those of cameras that have gone. */
  record(shots: Shot[], now: number): void {
    this.#trails = new Map(
      shots.map(({ camera, position, sample }) => {
        const before = this.#trails.get(camera.name) ?? [];
        const trail = before.filter(({ time }) => now - time < TRAIL_SECONDS);
        if (now - (trail.at(-1)?.time ?? -Infinity) >= TRAIL_STEP_SECONDS) {
          trail.push({ position, time: now, cut: sample.cut });
        }
        return [camera.name, trail];
      }),
    );
  }

  /** Every point of every trail. */
  points(): Vector3[] {
    return [...this.#trails.values()].flat().map(({ position }) => position);
  }

  draw(viewport: Viewport, shots: Shot[], chosen: string, now: number): void {
    const pen = clearedContext(this.canvas, viewport.size.x, viewport.size.y);
    if (!pen) {
      return;
    }
    pen.lineJoin = "round";
    for (const shot of shots) {
      const isChosen = shot.camera.name === chosen;
      pen.strokeStyle = shot.camera.colour;
      pen.fillStyle = shot.camera.colour;
      pen.lineWidth = (isChosen ? 1.4 : 0.9) * Math.min(0.6 + viewport.size.y / 600, 1.6);
      this.#drawTrail(pen, viewport, shot, now);
      drawFrustum(pen, viewport, shot, isChosen);
    }
  }

  #drawTrail(pen: CanvasRenderingContext2D, viewport: Viewport, shot: Shot, now: number): void {
    const tip = { position: shot.position, time: now, cut: shot.sample.cut };
    const crumbs = [...(this.#trails.get(shot.camera.name) ?? []), tip];
    const points = crumbs.map(({ position }) => viewport.project(position));
    crumbs.forEach(({ time, cut }, i) => {
      if (crumbs[i - 1]?.cut === cut && trace(pen, [points[i - 1], points[i]])) {
        pen.globalAlpha = 0.85 * (1 - (now - time) / TRAIL_SECONDS);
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

function drawFrustum(
  pen: CanvasRenderingContext2D,
  viewport: Viewport,
  { camera, position, orientation, sample }: Shot,
  chosen: boolean,
): void {
  const share = chosen ? FRUSTUM_SHARE.chosen : FRUSTUM_SHARE.other;
  const length = share * position.distanceTo(viewport.camera.position);
  const up = Math.tan(MathUtils.degToRad(sample.fov) / 2);
  const across = up * (camera.number("lens.aspect") ?? 1);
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
