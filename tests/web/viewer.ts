import assert from "node:assert/strict";
import { KNOWN_FIELDS, KNOWN_PARAMETERS } from "../../client_examples/web/viewer/known-parameters";
import { checkDirecting, checkGuides, checkKeys, checkScenery } from "./broadcast";
import { assertNear, eventually, joined, scenario } from "./harness";
import { open, showing } from "./page";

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
