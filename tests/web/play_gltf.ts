/**
 * Validates the glTF file that is named, and plays it in three.js at the times on standard input.
 * Prints the validator's findings, and for each time the state of every node, as JSON.
 */

import { readFileSync } from "node:fs";
import { validateBytes } from "gltf-validator";
import { AnimationMixer, LoopOnce, Mesh, type Object3D, PerspectiveCamera } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

// The loader reports its progress through a data URI with this, which only browsers have.
Object.assign(globalThis, { ProgressEvent: Event });

function stateOf(node: Object3D) {
  const lens = node instanceof PerspectiveCamera ? { fov: node.fov, aspect: node.aspect } : {};
  return {
    position: node.position.toArray(),
    orientation: node.quaternion.toArray(),
    drawn: node instanceof Mesh,
    ...lens,
  };
}

async function play(bytes: Uint8Array<ArrayBuffer>, times: number[]) {
  const { issues } = await validateBytes(bytes);
  const { scene, animations } = await new GLTFLoader().parseAsync(bytes.buffer, "");
  const mixer = new AnimationMixer(scene);
  const action = mixer.clipAction(animations[0]).setLoop(LoopOnce, 1);
  action.clampWhenFinished = true;
  const states = times.map((time) => {
    action.reset().play();
    mixer.setTime(time);
    // three.js rewrites names that have punctuation, and keeps the file's own here.
    return Object.fromEntries(scene.children.map((node) => [node.userData.name, stateOf(node)]));
  });
  console.log(JSON.stringify({ findings: issues.messages, states }));
}

play(new Uint8Array(readFileSync(process.argv[2])), JSON.parse(readFileSync(0, "utf8")));
