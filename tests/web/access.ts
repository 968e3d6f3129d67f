/** Tokens, roles, TLS and IPv6. test_web_client.py gives the server its flags. */

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { WebSocket } from "ws";
import { connect, ErrorCode, Role, type State } from "../../client_examples/web/client";
import { ADDRESS, assertNear, eventually, join, joined, scenario, server, TOKENS } from "./harness";

const tlsCa = readFileSync(process.env.CAMRIG_TLS_CA ?? "", "utf8");
const secure = `wss://${ADDRESS}/ws`;

scenario("a refused token is not tried again, and another can be", async () => {
  let sockets = 0;
  class Counting extends WebSocket {
    constructor(url: string) {
      super(url);
      sockets++;
    }
  }
  const client = join({ token: "not-one-of-the-tokens", WebSocket: Counting });
  await assert.rejects(client.ready(), { code: ErrorCode.UNAUTHENTICATED });
  await sleep(400);
  assert.deepEqual([client.state, sockets], ["refused", 1]);

  client.rejoin(TOKENS.spectator);
  await client.ready();

  const { role, spectatorDelay, spectatorCameras, idleTime } = client;
  assert.deepEqual(
    [role, spectatorDelay, spectatorCameras, idleTime],
    [Role.SPECTATOR, 0.25, 1, 1.5],
  );
  await assert.rejects(client.removeTarget("hero"), { code: ErrorCode.PERMISSION_DENIED });
  await client.setCamera("mine", { rig: "fly" });
  await assert.rejects(client.setCamera("more", { rig: "fly" }), { limit: "spectator_cameras" });
});

scenario("a spectator waits for its room, and is kept while it is idle", async () => {
  const client = join({ token: TOKENS.spectator, room: "final" });
  const states: State[] = [];
  client.on("state", (state) => states.push(state));
  client.on("error", () => {});
  await eventually(() => assert.match(String(client.failure), /is not open/));
  await joined({ token: TOKENS.feeder, room: "final" });
  await client.ready();

  const idle = new WebSocket(`ws://${ADDRESS}/ws`);
  await once(idle, "open");
  idle.send(JSON.stringify({ hello: { version: 1, token: TOKENS.feeder } }));
  await once(idle, "close");

  await client.ping();
  assert.deepEqual(states, ["lost", "connected"]);
});

scenario("it verifies TLS, and comes back to a resumed camera", async () => {
  const doubting = join({ token: TOKENS.operator }, secure);
  await eventually(() => assert.match(String(doubting.failure), /certificate/));
  doubting.close();
  assert.throws(() => connect(`ws://${ADDRESS}/ws`, { tlsCa, WebSocket }), /needs a "wss:" URL/);

  const client = join({ token: TOKENS.operator, tlsCa }, secure);
  client.on("error", () => {});
  await client.ready();
  client.sendTargets([{ name: "hero", position: [0, 0, 0] }]);
  await client.setCamera("tv", { rig: "follow", params: { target: "hero", offset: [0, 5, 10] } });
  await client.subscribe({ cameras: ["tv"] });
  const before = await eventually(() => client.newest("tv") ?? assert.fail());

  await server("stop");
  await eventually(() => assert.equal(client.state, "lost"));
  await server("start");
  await client.ready();

  const after = await eventually(() => client.newest("tv") ?? assert.fail());
  assertNear(after.position, [0, 5, 10]);
  assert.ok(after.time > before.time);
});
