import {
  Box3,
  BufferAttribute,
  BufferGeometry,
  DoubleSide,
  Group,
  type Matrix4,
  Mesh,
  ShaderMaterial,
  Vector3,
} from "three";
import type { Level } from "../../client";
import { SUN } from "./backdrop";
import { SHADOW } from "./batch";

/** A triangle that is all within this of the level's lowest point is its ground. */
const GROUND_METRES = 0.001;

const VERTEX = `
varying vec3 point; // From the middle of the level's base.
varying vec3 seen;

void main() {
  point = position;
  seen = (modelViewMatrix * vec4(position, 1.0)).xyz;
  gl_Position = projectionMatrix * vec4(seen, 1.0);
}`;

// A level has no materials, and either side of a triangle may show. So each face is lit by the side
// that the eye sees, and ruled every metre to show the camera's motion. Colours are sRGB.
const FRAGMENT = `
uniform vec3 sun;
uniform float cut; // The plan is solid below this height, and a ghost above.
varying vec3 point;
varying vec3 seen;

float ruling(vec3 normal) {
  vec3 size = 1.0 / (fwidth(point) + 1e-6);
  vec3 line = max(1.0 - abs(fract(point + 0.5) - 0.5) * size, 0.0);
  line *= clamp((size - 6.0) / 30.0, 0.0, 1.0) * step(abs(normal), vec3(0.7));
  return max(line.x, max(line.y, line.z));
}

void main() {
  vec3 normal = normalize(cross(dFdx(point), dFdy(point)));
  float rise = fwidth(point.y);
  float sunlight = max(dot(normal, sun), 0.0);
#if defined(PICTURE)
  vec3 shade = mix(vec3(0.38, 0.45, 0.52), vec3(0.58, 0.65, 0.76), 0.5 + 0.5 * normal.y);
  vec3 colour = shade + vec3(0.46, 0.36, 0.20) * sunlight + 0.05 * normal.x;
  // Floors are tinted, and by height too, so that a table stands out from the floor behind it.
  vec3 tint = vec3(0.74, 0.68, 0.60) + 0.06 * sin(2.5 * point.y);
  colour *= mix(vec3(1.0), tint, smoothstep(0.6, 0.9, normal.y));
  float foot = (1.0 - abs(normal.y)) * (1.0 - smoothstep(0.0, 0.9, point.y));
  colour *= (1.0 - 0.16 * foot) * (1.0 - 0.13 * ruling(normal));
  float depth = length(seen) / 260.0;
  gl_FragColor = vec4(mix(colour, vec3(0.66, 0.78, 0.84), depth / (1.0 + depth)), 1.0);
#elif defined(PLAN)
  if (point.y > cut) discard;
  vec3 upright = mix(vec3(0.27, 0.35, 0.45), vec3(0.45, 0.54, 0.65), sunlight);
  vec3 colour = mix(upright, vec3(0.19, 0.25, 0.32), smoothstep(0.6, 0.9, normal.y));
  colour *= (0.7 + 0.4 * smoothstep(cut - 6.0, cut, point.y)) * (1.0 + 0.2 * ruling(normal));
  float edge = 1.0 - smoothstep(1.0, 2.5, (cut - point.y) / (rise + 1e-6));
  gl_FragColor = vec4(mix(colour, vec3(0.72, 0.81, 0.92), edge), 1.0);
#else
  if (point.y <= cut) discard;
  gl_FragColor = vec4(0.55, 0.68, 0.82, 0.012 + 0.02 * sunlight);
#endif
}`;

/** A level's triangles, made ready to draw. Worlds share one. */
export class LevelShape {
  readonly geometry = new BufferGeometry();
  /** The middle of its base. Vertices are kept relative to it, as they are only 32-bit there. */
  readonly base: Vector3;
  readonly bounds: Box3;

  constructor({ vertices, triangles }: Level) {
    const bounds = new Box3().setFromArray(vertices);
    this.base = bounds.getCenter(new Vector3()).setY(bounds.min.y).round().setY(bounds.min.y);
    this.bounds = bounds;
    const origin = this.base.toArray();
    const points = Float32Array.from(vertices, (value, i) => value - (origin[i % 3] ?? 0));
    const raised = (corner: number): boolean =>
      (points[3 * (triangles[corner] ?? 0) + 1] ?? 0) > GROUND_METRES;
    // The backdrop's grass shows in place of the ground.
    const kept = triangles.filter((_, corner) => {
      const first = corner - (corner % 3);
      return raised(first) || raised(first + 1) || raised(first + 2);
    });
    this.geometry.setAttribute("position", new BufferAttribute(points, 3)).setIndex(kept);
  }
}

/** Draws the level: whole in a picture, and cut away in the plan so that no roof hides the play. */
export class Architecture extends Group {
  readonly #uniforms = { sun: { value: SUN }, cut: { value: 0 } };
  readonly #picture = this.#mesh("PICTURE");
  readonly #plan = this.#mesh("PLAN");
  readonly #ghost = this.#mesh("GHOST");
  readonly #shadow = new Mesh(undefined, SHADOW.clone());

  constructor() {
    super();
    Object.assign(this.#ghost.material, { transparent: true, depthWrite: false });
    // The plan is drawn first and then forgotten, so that figures show through its walls.
    this.#plan.renderOrder = -0.5;
    this.#plan.onAfterRender = (renderer) => renderer.clearDepth();
    Object.assign(this.#shadow.material, { side: DoubleSide, forceSinglePass: true });
    this.#shadow.matrixAutoUpdate = false;
    this.add(this.#picture, this.#plan, this.#ghost, this.#shadow);
  }

  /** `flatten` projects the world onto the ground. `cut` is the plan's height; none in a picture. */
  show(level: LevelShape | undefined, flatten: Matrix4, cut: number | undefined): void {
    this.visible = level !== undefined;
    if (!level) {
      return;
    }
    for (const mesh of [this.#picture, this.#plan, this.#ghost, this.#shadow]) {
      mesh.geometry = level.geometry;
      mesh.position.copy(level.base);
      mesh.frustumCulled = false;
      mesh.visible = (mesh === this.#plan || mesh === this.#ghost) === (cut !== undefined);
    }
    this.#shadow.matrix.makeTranslation(level.base).premultiply(flatten);
    this.#uniforms.cut.value = (cut ?? 0) - level.base.y;
  }

  #mesh(look: "PICTURE" | "PLAN" | "GHOST"): Mesh<BufferGeometry, ShaderMaterial> {
    const material = new ShaderMaterial({
      uniforms: this.#uniforms,
      defines: { [look]: true },
      vertexShader: VERTEX,
      fragmentShader: FRAGMENT,
      side: DoubleSide,
    });
    return new Mesh(undefined, material);
  }
}
