import {
  Box2,
  Frustum,
  PerspectiveCamera,
  type Scene,
  Vector2,
  type Vector3,
  WebGLRenderer,
} from "three";
import { type Label, Labels } from "./labels";

const MAX_PIXEL_RATIO = 2;
const NEAR_METRES = 0.05;
const FAR_METRES = 100_000;

/** A WebGL canvas with labels over it, which fills an element and follows its size. */
export class Viewport {
  readonly camera = new PerspectiveCamera(60, 1, NEAR_METRES, FAR_METRES);
  /** In CSS pixels. */
  readonly size = new Vector2(1, 1);

  readonly #renderer = new WebGLRenderer({ antialias: true, stencil: true });
  readonly #labels = new Labels();
  #em = 0;
  #resized = true;

  /** `overlays` go between the scene and the labels. */
  constructor(surface: HTMLElement, ...overlays: HTMLElement[]) {
    surface.append(this.#renderer.domElement, ...overlays, this.#labels.element);
    new ResizeObserver(() => {
      this.size.set(Math.max(surface.clientWidth, 1), Math.max(surface.clientHeight, 1));
      this.camera.aspect = this.size.x / this.size.y;
      this.#em = Number.parseFloat(getComputedStyle(surface).fontSize);
      this.#resized = true;
    }).observe(surface);
  }

  draw(scene: Scene, labels: Label[]): void {
    // Resizing clears a canvas, so it waits until there is something to draw.
    if (this.#resized) {
      this.#resized = false;
      const ratio = Math.min(devicePixelRatio, MAX_PIXEL_RATIO);
      this.#renderer.setDrawingBufferSize(this.size.x, this.size.y, ratio);
    }
    this.camera.updateProjectionMatrix();
    this.#renderer.render(scene, this.camera);
    const view = new Box2(new Vector2(), this.size);
    this.#labels.show(labels, (point) => this.project(point), view, this.#em);
  }

  /** What the camera sees, as it is now placed. */
  frustum(): Frustum {
    const { camera } = this;
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
    const toClip = camera.projectionMatrix.clone().multiply(camera.matrixWorldInverse);
    return new Frustum().setFromProjectionMatrix(toClip);
  }

  /** Where a point was last drawn, in CSS pixels. Nothing if it is behind the camera. */
  project(point: Vector3): Vector2 | undefined {
    const seen = point.clone().applyMatrix4(this.camera.matrixWorldInverse);
    if (seen.z > -NEAR_METRES) {
      return undefined;
    }
    seen.applyMatrix4(this.camera.projectionMatrix);
    return new Vector2((1 + seen.x) / 2, (1 - seen.y) / 2).multiply(this.size);
  }
}
