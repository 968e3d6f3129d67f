import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { KNOWN_FIELDS, KNOWN_PARAMETERS } from "../../client_examples/web/viewer/known-parameters";
import { checkDirecting, checkGuides, checkKeys, checkScenery } from "./broadcast";
import { assertNear, eventually, joined, scenario, server } from "./harness";
import { dragRight, open, showing, shown } from "./page";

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
  "a linked room is drawn, keyed and directed, and names that are markup show as text",
  async () => {
    const markup = '<img src=x onerror="document.title=1">';
    const [room, camera] = ["a & b", `z ${markup}`];
    const client = await joined({ room });
    await client.setTarget(markup, { mover: "steer" });
    await client.setCamera("first", { rig: "fly" });
    await client.setCamera(camera, {
      rig: "follow",
      params: { target: markup, offset: [1, 2, 7] },
    });

    const { page, faults } = await open(`?${new URLSearchParams({ room, camera })}`);

    assertNear((await showing(page, camera)).position, [1, 2, 7]);
    assert.equal(await page.locator("#picture h2").textContent(), camera);
    assert.equal(
      await page.getByRole("combobox", { name: "target", exact: true }).inputValue(),
      markup,
    );
    await page.locator("#picture .labels").getByText(markup, { exact: true }).waitFor();

    const studio = { page, client, camera, target: markup };
    await checkScenery(studio);
    await checkGuides(studio);
    await checkKeys(studio);
    await checkDirecting(studio);
    assert.equal(await page.locator("img[onerror]").count(), 0);
    assert.deepEqual(faults, []);
  },
);

scenario("two cameras show side by side, each at its own instant", async () => {
  const client = await joined({ room: "pair" });
  await client.setTarget("walker", {
    mover: "path",
    params: {
      points: [
        [0, 0, 0],
        [0, 0, -900],
      ],
      speed: 2,
    },
  });
  const shot = { target: "walker", offset: [0, 0, 10], look_at_target: false, smoothing: 0 };
  await client.setCamera("now", { rig: "follow", params: { ...shot, delay: 0 } });
  await client.setCamera("late", { rig: "follow", params: { ...shot, delay: 1.5 } });
  client.sendTargets([{ name: "fed", position: [0, 0, 0] }], 1);
  client.sendTargets([{ name: "fed", position: [0, 0, 0] }], 1);

  const { page, faults } = await open("?room=pair&camera=now&compare=late");

  await page.locator("#compared").getByText("1.5 s behind live").waitFor();
  await eventually(async () => {
    const [now, late] = await page
      .locator(".screen")
      .evaluateAll((screens) => screens.map(({ dataset }) => JSON.parse(dataset.position ?? "")));
    assertNear([late[2] - now[2]], [2 * 1.5], 0.01);
  });
  // Both are rigid, so each has the walker in its middle only if it has its own instant.
  assert.deepEqual(await page.locator(".miss").allTextContents(), ["0.0%", "0.0%"]);

  await page.getByRole("combobox", { name: "Compare with" }).selectOption("");
  await page.locator("#compared").waitFor({ state: "hidden" });
  assert.equal(new URL(page.url()).search, "?room=pair&camera=now");

  await page.getByRole("button", { name: "delay auto" }).click();
  await eventually(async () => {
    const { cameras } = await client.describe();
    assert.equal(cameras.find(({ name }) => name === "now")?.params?.delay, "auto");
  });

  await page.locator("#feeds").click();
  const counts = await page.locator("#feeds-dialog tbody tr > *").allTextContents();
  assert.deepEqual(counts, ["fed", "2", "1", "0", "0", "0", "0", "0"]);
  assert.deepEqual(faults, []);
});

scenario(
  "in a narrow window the demo has a picture, and readouts that do not overlap",
  async () => {
    const { page } = await open("?camera=chase");
    await showing(page, "chase");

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

scenario("the catalogue has every parameter that the viewer knows by name", async () => {
  const { rigs } = await (await joined()).describe();

  for (const [rig, known] of Object.entries(KNOWN_PARAMETERS)) {
    const names = rigs.find(({ name }) => name === rig)?.parameters.map(({ name }) => name) ?? [];
    assert.deepEqual(
      known.filter((name) => !names.includes(name)),
      [],
      `missing from ${rig}`,
    );
  }
  for (const [list, known] of Object.entries(KNOWN_FIELDS)) {
    const parameter = rigs.flatMap((rig) => rig.parameters).find(({ name }) => name === list);
    const names = parameter?.fields.map(({ name }) => name) ?? [];
    assert.deepEqual(
      known.filter((name) => !names.includes(name)),
      [],
      `missing from ${list}`,
    );
  }
});
