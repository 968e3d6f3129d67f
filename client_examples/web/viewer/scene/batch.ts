import {
  type BufferGeometry,
  Color,
  Group,
  InstancedMesh,
  type Material,
  type Matrix4,
  MeshBasicMaterial,
  NotEqualStencilFunc,
  ReplaceStencilOp,
} from "three";

const WHITE = new Color("white");

/** The stencil lets each pixel darken only once, however many parts shade it. */
export const SHADOW = new MeshBasicMaterial({
  color: "#04202a",
  opacity: 0.3,
  transparent: true,
  depthWrite: false,
  stencilWrite: true,
  stencilRef: 1,
  stencilFunc: NotEqualStencilFunc,
  stencilZPass: ReplaceStencilOp,
});

/** Copies of one shape, placed afresh for each picture and drawn in one call. */
export class Batch extends Group {
  readonly #meshes: [solid: InstancedMesh, ...shadow: InstancedMesh[]];

  /** With `flatten`, which projects the world onto the ground, the copies cast shadows. */
  constructor(geometry: BufferGeometry, material: Material, capacity: number, flatten?: Matrix4) {
    super();
    const solid = new InstancedMesh(geometry, material, capacity);
    solid.setColorAt(0, WHITE);
    this.#meshes = [solid];
    if (flatten) {
      const shadow = new InstancedMesh(geometry, SHADOW, capacity);
      shadow.instanceMatrix = solid.instanceMatrix;
      shadow.matrixAutoUpdate = false;
      shadow.matrix = flatten;
      this.#meshes.push(shadow);
    }
    for (const mesh of this.#meshes) {
      mesh.frustumCulled = false;
      this.add(mesh);
    }
  }

  empty(): void {
    for (const mesh of this.#meshes) {
      mesh.count = 0;
    }
  }

  showShadows(shown: boolean): void {
    for (const shadow of this.#meshes.slice(1)) {
      shadow.visible = shown;
    }
  }

  place(matrix: Matrix4, colour: Color = WHITE): void {
    const [solid] = this.#meshes;
    solid.setMatrixAt(solid.count, matrix);
    solid.setColorAt(solid.count, colour);
    solid.instanceMatrix.needsUpdate = true;
    if (solid.instanceColor) {
      solid.instanceColor.needsUpdate = true;
    }
    for (const mesh of this.#meshes) {
      mesh.count++;
    }
  }
}
