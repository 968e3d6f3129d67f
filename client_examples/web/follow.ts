/** Drives a car round a circle, and prints a chase camera's pose as a game would draw it. */

import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { WebSocket } from "ws";
import { connect } from "./client";

const [url = "ws://127.0.0.1:7760/ws", seconds = "5"] = process.argv.slice(2);
const { CAMRIG_TOKEN: token, CAMRIG_TLS_CA: caFile } = process.env;
const tlsCa = caFile && url.startsWith("wss:") ? readFileSync(caFile, "utf8") : undefined;
const client = connect(url, { clock: "follow", token, tlsCa, WebSocket });

client.on("error", (error) => console.error(`error: ${error.message}`));
client.on("state", async (state) => {
  console.error(client.failure ? `${state}: ${client.failure.message}` : state);
  if (state === "connected") {
    // On every connection, because a server that has restarted may have no cameras.
    await client
      .setCamera("tv", { rig: "chase", params: { target: "car", distance: 6 } })
      .then(() => client.subscribe({ cameras: ["tv"] }))
      .catch((error) => console.error(`error: ${error.message}`));
  }
});

async function drive(): Promise<void> {
  const start = performance.now();
  for (let time = 0; time < Number(seconds); time = (performance.now() - start) / 1000) {
    const position = [20 * Math.cos(time / 2), 0, 20 * Math.sin(time / 2)];
    client.sendTargets([{ name: "car", position }], time);
    const pose = client.sample("tv");
    if (pose) {
      console.log(pose.position.map((coordinate) => coordinate.toFixed(2)).join(" "));
    }
    await sleep(1000 / 30);
  }
  process.exitCode = client.state === "connected" ? 0 : 1;
}

void drive().finally(() => client.close());
