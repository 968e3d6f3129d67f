/**
 * Follows a subject with camera-controls, as an application would: `moveTo`, then `update`, each
 * frame. Each line of input is a JSON request, and is answered by a line with the path.
 */

import { createInterface } from "node:readline";
import CameraControls from "camera-controls";
import * as THREE from "three";

type Point = [number, number, number];

interface Request {
  subject: Point[];
  rate: number;
  smoothTime: number;
}

// The controls make one of these even with no element to listen to, and only browsers have it.
Object.assign(globalThis, { DOMRect: class {} });
CameraControls.install({ THREE });

function follow({ subject, rate, smoothTime }: Request): Point[] {
  const camera = new THREE.PerspectiveCamera();
  camera.position.z = 1;
  const controls = new CameraControls(camera);
  controls.smoothTime = smoothTime;
  return subject.map((point, frame) => {
    controls.moveTo(...point, frame > 0);
    controls.update(1 / rate);
    return controls.getTarget(new THREE.Vector3(), false).toArray();
  });
}

createInterface({ input: process.stdin }).on("line", (line) => {
  console.log(JSON.stringify(follow(JSON.parse(line))));
});
