/** The client on a relay, as check_relay in client_scenarios.py has the other clients. */

import assert from "node:assert/strict";
import { ErrorCode } from "../../client_examples/web/client";
import { eventually, joined, scenario, server } from "./harness";

scenario("it outlasts a relay's stale stream", async () => {
  const client = await joined();
  let announced = false;
  client.on("stale", (stale) => {
    announced = stale;
  });
  client.on("error", () => {});
  const told = (stale: boolean, cause: RegExp) =>
    eventually(() => {
      assert.deepEqual([client.stale, announced], [stale, stale]);
      assert.match(client.staleCause, cause);
    });
  const sample = () => client.sample("tv") ?? assert.fail("there is no pose");
  await client.subscribe({ cameras: ["tv"] });
  await eventually(sample);
  const { id } = client;

  await server("kill_nats");
  await told(true, /NATS/);
  await assert.rejects(client.describe(), { code: ErrorCode.UNAVAILABLE });
  await eventually(() => assert.ok(sample().extrapolated > 0.2499));
  const held = sample();

  await server("start_nats");
  await told(false, /^$/);
  await eventually(() => assert.ok(sample().time > held.time + 0.25));
  assert.equal(client.id, id);

  await server("stop");
  await told(true, /has stopped/);
  await server("start");
  await told(false, /^$/);
  assert.notEqual(client.id, id);
  await eventually(sample);
});
