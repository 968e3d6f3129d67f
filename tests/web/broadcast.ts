/** Steps of one browser scenario in viewer.ts. They share its page, as a browser is slow to start. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { type Client, ObstacleShape } from "../../client_examples/web/client";
import { afterwards, assertNear, eventually } from "./harness";
import { grid } from "./meshes";
import { dragRight, showing, shown } from "./page";

/** The page shows `camera`, which is at (1, 2, 7) and looks at `target`, at the origin. */
interface Studio {
  page: Page;
  client: Client;
  camera: string;
  target: string;
}

/** Red, green, blue and alpha of one of the picture's canvases, in shares from its top left. */
function pixel(page: Page, canvas: string, x: number, y: number) {
  return page.locator(`#picture ${canvas}`).evaluate(
    async (source: HTMLCanvasElement, [across, down]) => {
      // WebGL keeps its picture only until the end of the frame that drew it.
      await new Promise(requestAnimationFrame);
      const pen = new OffscreenCanvas(1, 1).getContext("2d");
      pen?.drawImage(source, -Math.floor(across * source.width), -Math.floor(down * source.height));
      return [...(pen?.getImageData(0, 0, 1, 1).data ?? [])];
    },
    [x, y],
  );
}

async function paramsOf(client: Client, camera: string) {
  const { cameras } = await client.describe({ skipCatalogue: true });
  return cameras.find(({ name }) => name === camera)?.params ?? {};
}

export async function checkScenery({ page, client }: Studio) {
  const sees = (wanted: string) =>
    eventually(async () => {
      const [red, green, blue] = await pixel(page, ".surface > canvas:first-child", 0.56, 0.5);
      const seen = red > green ? "obstacle" : green > red + 40 && green > blue ? "grass" : "wall";
      assert.equal(seen, wanted, `${[red, green, blue]}`);
    });
  await sees("grass");

  // A wall just behind the target, large enough to come in two parts.
  await client.setLevel(grid(33, (u, v) => [20 * u - 10, 5 * v, -0.6]));
  await page.locator('#stage[data-triangles="2178"]').waitFor();
  await client.setLevel(grid(1, (u, v) => [0.6 + 5 * u, 5 * v - 1, 0]));
  await sees("wall");
  client.setObstacle({
    name: "ball",
    shape: ObstacleShape.SPHERE,
    position: [1, 0.3, 1],
    radius: 0.5,
  });
  await sees("obstacle");

  await client.removeObstacle("ball");
  await client.setLevel({ vertices: [], triangles: [] });
  await sees("grass");
}

export async function checkGuides({ page, client, camera }: Studio) {
  const aim = { x: -0.3, y: 0.2, limit_width: 0.6 };
  await client.setCamera(camera, { params: { aim }, cut: true });

  await eventually(async () => {
    const [red, , blue, alpha] = await pixel(page, ".guides", 0.2, 0.3);
    assert.ok(alpha > 200 && red > blue + 100, "the subject's dot is not at its place");
  });
  // The limit zone runs from the left edge to the middle, and from top to bottom.
  const tinted = async (x: number, y: number) => (await pixel(page, ".guides", x, y))[3] > 0;
  assert.deepEqual(await Promise.all([tinted(0.47, 0.03), tinted(0.47, 0.97), tinted(0.53, 0.5)]), [
    false,
    false,
    true,
  ]);
}

/** The first and last position and field of view that a scene of this camera alone gives. */
function baked(toml: string, seconds: number) {
  const folder = mkdtempSync(join(tmpdir(), "camrig-"));
  afterwards(() => rmSync(folder, { recursive: true }));
  const scene = join(folder, "scene.toml");
  writeFileSync(scene, toml);
  const flags = ["--scene", scene, "--duration", String(seconds), "--out", "-"];
  const table = execFileSync(String(process.env.CAMRIG), ["bake", ...flags], { encoding: "utf8" });
  const [header, ...rows] = table
    .trim()
    .split("\n")
    .map((line) => line.split(","));
  const columns = ["x", "y", "z", "fov"].map((name) => header.indexOf(name));
  return [rows[0], rows[rows.length - 1]].map((row) => columns.map((at) => Number(row[at])));
}

export async function checkKeys({ page }: Studio) {
  await page.getByRole("button", { name: "Fly from here" }).click();
  assertNear((await showing(page, "scout1")).position, [1, 2, 7]);
  await page.getByRole("button", { name: "Add view as key" }).click();
  await page.getByText("1 key", { exact: true }).waitFor();

  await dragRight(page);
  await page.keyboard.down("KeyE");
  await eventually(async () => assert.ok((await shown(page)).position[1] > 2.5));
  await page.keyboard.up("KeyE");
  const view = await eventually(async () => {
    const before = await shown(page);
    await page.waitForTimeout(250);
    const after = await shown(page);
    assert.notEqual(after.time, before.time);
    assertNear(after.position, before.position, 0.01);
    return after;
  });
  await page.keyboard.press("KeyK");
  await page.getByText("2 keys", { exact: true }).waitFor();
  await page.keyboard.press("KeyP");
  await showing(page, "move1");

  await page.locator('[data-parameter="keys"] summary').last().click();
  const fov = page.getByRole("textbox", { name: "keys.2.fov value" });
  await fov.fill("40");
  await fov.blur();
  await eventually(async () => {
    const { position, orientation, fov: reached } = await shown(page);
    assertNear(
      [...position, ...orientation, reached],
      [...view.position, ...view.orientation, 40],
      0.05,
    );
  });

  await page.getByRole("button", { name: "Copy as scene TOML" }).click();
  const [first, last] = baked((await page.locator("#toml").textContent()) ?? "", 2.5);
  assertNear(first, [1, 2, 7, 60]);
  assertNear(last, [...view.position, 40], 0.05);
}

export async function checkDirecting({ page, client, camera, target }: Studio) {
  await client.setCamera("show", { rig: "director", params: { sources: [camera] } });
  await page.locator("#camera-list").getByRole("button", { name: "show" }).click();
  const onAir = (cells: string[]) =>
    eventually(async () => {
      const newest = await page.locator("#cuts tbody tr:first-child > *").allTextContents();
      assert.deepEqual(newest.slice(0, 3), cells);
    });
  await onAir([camera, target, "opening"]);

  await page.keyboard.press("Digit2");
  await page.getByText("Operator in control").waitFor();
  await onAir(["first", "", "take"]);
  await page.keyboard.press("KeyB");
  await page.locator('#blend[aria-pressed="true"]').waitFor();
  await page.keyboard.press("Digit1");
  await onAir([camera, target, "take"]);
  assert.equal(await page.locator("#cuts tbody tr").count(), 3);
  // Choosing another camera forgets the shots, so these come from the room's timeline.
  for (const name of ["first", "show"]) {
    await page.locator("#camera-list b").getByText(name, { exact: true }).click();
  }
  await page.locator("#cuts tbody tr:nth-child(3)").getByText("opening").waitFor();
  assert.equal((await paramsOf(client, "show")).take_blend, 1);
  await page.keyboard.press("Digit0");
  await page.getByText("Director in control").waitFor();

  await page.getByRole("button", { name: "Add to sources" }).click();
  await page.getByRole("button", { name: "Remove sources.1" }).click();
  await eventually(async () => {
    const { sources, take } = await paramsOf(client, "show");
    assert.deepEqual([sources, take], [[{ camera: "first" }], undefined]);
  });
}
