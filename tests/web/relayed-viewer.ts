/** The browser scenario for a relay. test_web_spectating.py gives the servers their flags. */

import assert from "node:assert/strict";
import { eventually, join, scenario, server, TOKENS, UPSTREAM_URL } from "./harness";
import { grid } from "./meshes";
import { open, showing } from "./page";

scenario("the page waits out a stale stream, and catches up with what it missed", async () => {
  const crew = join({ token: TOKENS.operator }, UPSTREAM_URL);
  await crew.ready();
  const params = { sources: ["tv", "wide"], own_shots: false, delay: 0.8, take: "tv" };
  await crew.setCamera("director", { rig: "director", params });
  const { page, faults, batching } = await open(`#token=${TOKENS.operator}`);
  page.on(
    "console",
    (message) => /ServerError/.test(message.text()) && faults.push(message.text()),
  );
  await showing(page, "director");
  assert.equal(await page.locator("#role").textContent(), "Spectator 0.5 s behind");
  await batching(0.1);

  await server("kill_nats");
  await page.locator('#notice[data-kind="stale"]').getByText("connection to NATS").waitFor();
  await page.locator('#connection[data-state="stale"]').waitFor();
  // A level, and a whole shot, that only the origin can tell of.
  await crew.setLevel(grid(2, (u, v) => [u, -1, v]));
  for (const camera of ["wide", "tv"]) {
    await crew.take("director", camera);
    await eventually(async () => {
      const { cuts } = await crew.getTimeline("director");
      assert.equal(cuts.at(-1)?.direction?.source, camera);
    });
  }
  const { roomTime } = await crew.ping();

  await server("start_nats");
  await page.locator("#notice").waitFor({ state: "hidden" });
  await page.locator('#stage[data-triangles="8"]').waitFor();
  await page.locator("#cuts tbody th").getByText("wide").waitFor();
  await eventually(async () => {
    assert.ok(Number((await showing(page, "director")).time) > roomTime - params.delay);
  });
  assert.deepEqual(faults, []);
});
