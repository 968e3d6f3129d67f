import { type Camera, Mesh, PlaneGeometry, ShaderMaterial, Vector3 } from "three";

/** Towards the sun. */
export const SUN = new Vector3(-0.5, 0.62, 0.6).normalize();

/** Every pattern on the ground repeats within this, so shaders need no larger coordinates. */
const REPEAT_METRES = 1000;

const VERTEX = `
varying vec3 ray;

void main() {
  vec2 slope = position.xy / vec2(projectionMatrix[0][0], projectionMatrix[1][1]);
  ray = vec3(slope, -1.0) * mat3(viewMatrix);
  gl_Position = vec4(position.xy, 1.0, 1.0);
}`;

// Colours are sRGB, as they are shown.
const FRAGMENT = `
uniform vec3 eye; // Its y is the height above the ground.
uniform vec3 sun;
uniform float extraCell; // Of a third grid, besides those of 1 m and 10 m.
uniform float plan; // 1 for the overview's dark map, 0 for daylight.
varying vec3 ray;

const vec3 NIGHT = vec3(0.07, 0.10, 0.14);

// Lines a pixel wide, which fade before they are close enough to shimmer.
float grid(vec2 point, vec2 pixel, float cell) {
  vec2 size = cell / pixel;
  vec2 line = max(1.0 - abs(fract(point / cell + 0.5) - 0.5) * size, 0.0);
  line *= clamp((size - 4.0) / 24.0, 0.0, 1.0);
  return max(line.x, line.y);
}

// From -1 to 1, and 0 where the squares are too small to see.
float chequer(vec2 point, vec2 pixel, float cell) {
  vec2 size = cell / pixel;
  vec2 wave = abs(fract(point / (2.0 * cell) + 0.25) - 0.5) * 4.0 - 1.0;
  wave = clamp(wave * size, -1.0, 1.0) * clamp(size * 0.5 - 0.5, 0.0, 1.0);
  return wave.x * wave.y;
}

vec3 ground(vec2 point, vec2 pixel, vec3 haze, float range) {
  float lines = 0.13 * grid(point, pixel, 1.0) + 0.3 * grid(point, pixel, 10.0) +
      0.1 * grid(point, pixel, extraCell);
  vec3 colour = mix(vec3(0.20, 0.53, 0.39), vec3(0.11, 0.20, 0.22), plan);
  colour *= 1.0 + 0.05 * chequer(point, pixel, 5.0);
  colour = mix(colour, vec3(0.85, 1.0, 0.92), lines * (1.0 - 0.72 * plan));
  float depth = range / (90.0 + 5.0 * eye.y);
  depth *= 0.4 + depth * 0.5;
  return mix(colour, haze, depth / (1.0 + depth));
}

// Hills and clouds are there to show the camera's turning.
vec3 sky(vec3 way, vec3 haze, float pixel) {
  float up = way.y;
  vec3 colour = mix(vec3(1.0, 0.89, 0.76), vec3(0.55, 0.75, 0.93), up / (up + 0.09));
  colour = mix(colour, vec3(0.16, 0.40, 0.80), smoothstep(0.03, 0.75, up));
  float glow = 0.004 / (1.004 - dot(way, sun));
  colour += vec3(1.0, 0.85, 0.6) * glow;
  vec2 roof = way.xz / (up + 0.12);
  float cloud = sin(roof.x * 1.3 + 1.4 * sin(roof.y * 1.1)) * sin(roof.y * 1.9 + sin(roof.x * 2.3));
  colour = mix(colour, vec3(1.0, 0.97, 0.94), smoothstep(0.2, 1.2, cloud) * min(up * 3.0, 0.45));
  if (up < 0.09) {
    float turn = atan(way.x, way.z);
    vec3 peaks = abs(fract(turn * vec3(7.0, 17.0, 43.0) / 6.2832 + vec3(0.1, 0.5, 0.3)) - 0.5);
    float high = 0.012 + dot(peaks, vec3(0.085, 0.04, 0.012));
    float low = 0.016 + 0.009 * sin(turn * 5.0 + 2.0) + 0.004 * sin(turn * 13.0);
    vec3 far = mix(haze, vec3(0.58, 0.68, 0.82), min(up * 22.0, 1.0));
    vec3 near = mix(haze, vec3(0.44, 0.62, 0.68), min(up * 45.0, 1.0));
    colour = mix(colour, far, clamp((high - up) / pixel, 0.0, 1.0));
    colour = mix(colour, near, clamp((low - up) / pixel, 0.0, 1.0));
  }
  return colour;
}

void main() {
  vec3 way = normalize(ray);
  float range = eye.y / max(-way.y, 1e-5);
  vec2 offset = way.xz * range;
  vec2 pixel = fwidth(offset) + 1e-6;
  float skyPixel = fwidth(way.y) + 1e-6;
  vec3 haze = mix(vec3(0.62, 0.77, 0.76), NIGHT, plan);
  vec3 colour = NIGHT;
  if (way.y < 0.0) {
    colour = ground(eye.xz + offset, pixel, haze, range);
  } else if (plan < 0.5) {
    colour = sky(way, haze, skyPixel);
  }
  gl_FragColor = vec4(colour, 1.0);
}`;

/** The sky and an endless ground, as one quad that fills the view. */
export class Backdrop {
  readonly #uniforms = {
    eye: { value: new Vector3() },
    sun: { value: SUN },
    plan: { value: 0 },
    extraCell: { value: 100 },
  };
  readonly mesh = new Mesh(
    new PlaneGeometry(2, 2),
    new ShaderMaterial({
      uniforms: this.#uniforms,
      vertexShader: VERTEX,
      fragmentShader: FRAGMENT,
      depthTest: false,
      depthWrite: false,
    }),
  );

  constructor() {
    this.mesh.frustumCulled = false;
    this.mesh.renderOrder = -1;
  }

  prepare({ position }: Camera, groundLevel: number, figureSize: number, plan: boolean): void {
    const height = Math.max(position.y - groundLevel, 0.02);
    this.#uniforms.eye.value.set(position.x % REPEAT_METRES, height, position.z % REPEAT_METRES);
    this.#uniforms.plan.value = plan ? 1 : 0;
    this.#uniforms.extraCell.value = figureSize < 1 ? 0.1 : 100;
  }
}
