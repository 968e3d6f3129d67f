// Colyseus doing camrig's job: a pose a tick to every client, as schema state patched at 60 Hz.
// Usage: node server.js CLIENTS POSE...
// Each POSE is one of camrig's, in JSON. They are played in a loop once all CLIENTS have joined.
import { schema } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { Room, Server } from "colyseus";

// One flat schema, which is the cheapest kind to encode.
function flatten(pose) {
  const numbers = {};
  for (const name of ["time", "fov", "cut", "rate", "sourceTime"]) {
    numbers[name] = pose[name];
  }
  for (const name of ["position", "orientation", "velocity", "angularVelocity"]) {
    for (const [axis, value] of pose[name].entries()) {
      numbers[name + axis] = value;
    }
  }
  return numbers;
}

const clients = Number(process.argv[2]);
const poses = process.argv.slice(3).map((json) => flatten(JSON.parse(json)));

// The receivers look for `tick` at the start of each patch.
const Pose = schema({
  tick: "uint32",
  ...Object.fromEntries(Object.keys(poses[0]).map((name) => [name, "float64"])),
});

class Stadium extends Room {
  state = new Pose();
  patchRate = 1000 / 60;
  ticks = 0;

  // Here, and not on a timer of its own, so that each patch holds exactly one pose.
  onBeforePatch() {
    if (this.clients.length === clients) {
      this.state.tick = ++this.ticks;
      Object.assign(this.state, poses[this.ticks % poses.length]);
    }
  }
}

// The receivers answer no pings until all have joined.
const transport = new WebSocketTransport({ pingMaxRetries: 20 });
const server = new Server({ transport, greet: false });
server.define("stadium", Stadium);
await server.listen(0, "127.0.0.1");
console.error(`listening on 127.0.0.1:${transport.server.address().port}`);
