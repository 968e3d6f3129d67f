/**
 * Prints the fewest nanoseconds in which camera-controls updates a camera that follows a moving
 * target. Arguments: `eased` or `rigid`, and the number of cameras.
 */

import CameraControls from "camera-controls";
import * as THREE from "three";

// The controls make one of these even with no element to listen to, and only browsers have it.
Object.assign(globalThis, { DOMRect: class {} });
CameraControls.install({ THREE });

const WARM_UP_ROUNDS = 5;
const TIMED_ROUNDS = 10;
const UPDATES_A_ROUND = 100_000;
const RATE = 60;

class Eased extends CameraControls {
  // `moveTo` with a transition does this too, but leaves a promise and a listener in every frame.
  follow(point: THREE.Vector3): void {
    this._targetEnd.copy(point);
  }
}

class Rigid extends CameraControls {
  follow(point: THREE.Vector3): void {
    this.moveTo(point.x, point.y, point.z, false);
  }
}

// A circle of 20 m at 10 m/s, worked out beforehand.
const LAP_FRAMES = Math.round(4 * Math.PI * RATE);
const lap = Array.from({ length: LAP_FRAMES }, (_, frame) =>
  new THREE.Vector3().setFromCylindricalCoords(20, (2 * Math.PI * frame) / LAP_FRAMES, 0),
);

const Follower = process.argv[2] === "eased" ? Eased : Rigid;
const followers = Array.from({ length: Number(process.argv[3]) }, () => {
  const camera = new THREE.PerspectiveCamera();
  camera.position.set(0, 2, 6);
  return new Follower(camera);
});

let frame = 0;

function timeRound(): number {
  const start = performance.now();
  let updates = 0;
  for (; updates < UPDATES_A_ROUND; updates += followers.length) {
    const point = lap[++frame % LAP_FRAMES];
    for (const follower of followers) {
      follower.follow(point);
      follower.update(1 / RATE);
    }
  }
  return ((performance.now() - start) * 1e6) / updates;
}

const times = Array.from({ length: WARM_UP_ROUNDS + TIMED_ROUNDS }, timeRound);

// The arm is 6.3 m long, and easing trails by 2.5 m.
if (!followers.every(({ camera }) => camera.position.distanceTo(lap[frame % LAP_FRAMES]) < 10)) {
  throw new Error("the cameras were not following their target");
}
console.log(Math.min(...times.slice(WARM_UP_ROUNDS)));
