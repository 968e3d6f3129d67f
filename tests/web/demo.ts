/** The browser scenarios that run against `camrig demo`. */

import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { assertNear, eventually, joined, scenario, server } from "./harness";
import { dragRight, open, showing, shown, squeezedSelects } from "./page";

function distance(a: number[], b: number[]) {
  return Math.hypot(...a.map((value, i) => value - b[i]));
}

/** Drags the demo's orbit, and waits until the picture and the server agree on where it went. */
async function swingOrbit(page: Page) {
  const witness = await joined();
  await witness.subscribe({ cameras: ["orbit"] });
  const start = await showing(page, "orbit");
  await dragRight(page);
  await eventually(async () => {
    const { position } = await shown(page);
    assertNear(witness.newest("orbit")?.position, position, 0.01);
    // It starts on the +Z side, looking along -Z, so to look right it swings towards -X.
    assert.ok(position[0] < start.position[0] - 0.5, `it went to [${position}]`);
    assertNear([position[1]], [start.position[1]], 0.01);
  });
  witness.close();
}

scenario("the demo can be watched, driven and tuned, and survives a restart", async () => {
  const { page, faults } = await open("");
  const first = await showing(page, "director");
  await eventually(async () =>
    assert.ok(distance((await shown(page)).position, first.position) > 1),
  );

  await page.locator("#camera-list").getByRole("button", { name: "orbit", exact: true }).click();
  await swingOrbit(page);

  await page.getByRole("searchbox", { name: "Find a setting" }).fill("FOV");
  await page.getByRole("slider", { name: "lens.fov", exact: true }).fill("35");
  await eventually(async () => assertNear([(await shown(page)).fov], [35], 0.01));
  assert.deepEqual(faults, []);

  await server("stop");
  await page.locator('#connection[data-state="lost"]').waitFor();
  await server("start");
  await page.locator('#connection[data-state="connected"]').waitFor();

  // The new server has the default lens again.
  await eventually(async () => assertNear([(await shown(page)).fov], [60], 0.01));
  await swingOrbit(page);
  // The browser itself logs each attempt that found no server.
  assert.deepEqual(
    faults.filter((fault) => !/^WebSocket connection to .* failed/.test(fault)),
    [],
  );
});

scenario(
  "in a narrow window the demo has a picture, and readouts that do not overlap",
  async () => {
    const { page } = await open("?camera=chase");
    await showing(page, "chase");

    await page.setViewportSize({ width: 900, height: 800 });
    assert.deepEqual(await squeezedSelects(page), []);

    for (const width of [768, 390]) {
      await page.setViewportSize({ width, height: 800 });
      const picture = await page.locator("#picture").boundingBox();
      assert.ok(picture && picture.width > 0.9 * width, `at ${width}: ${JSON.stringify(picture)}`);
      const overflowing = await page
        .locator("html, #pose, #pose > *")
        .evaluateAll((all) =>
          all
            .filter((one) => one.scrollWidth > one.clientWidth)
            .map((one) => one.id || one.tagName),
        );
      assert.deepEqual(overflowing, [], `at ${width}`);
    }
  },
);
