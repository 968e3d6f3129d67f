/** The browser scenario for replay: a live room's history, and then the same room as a log. */

import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { assertNear, eventually, joined, scenario, server } from "./harness";
import { dragRight, open, showing, shown } from "./page";

const MARKUP = '<img src=x onerror="document.title=1">';
const WALKING_SPEED = 2;

/** Waits until the picture is of `camera` at `time`, to within a tick. */
function showingAt(page: Page, camera: string, time: number) {
  return eventually(async () => {
    const pose = await shown(page);
    assert.equal(pose.camera, camera);
    assertNear([Number(pose.time)], [time], 1 / 60);
    return pose;
  });
}

function inState(page: Page, mode: string, paused: boolean) {
  return page.locator(`#stage[data-mode="${mode}"][data-paused="${paused}"]`).waitFor();
}

scenario("the timeline moves a live camera's playhead, and then a log's playback", async () => {
  const client = await joined();
  const cameras = async () => (await client.describe({ skipCatalogue: true })).cameras;
  await client.setTarget(MARKUP, {
    mover: "path",
    params: { position: [0, 0, 0], destination: [0, 0, -900], speed: WALKING_SPEED },
  });
  const shot = { target: MARKUP, offset: [0, 2, 8], smoothing: 0 };
  await client.setCamera("tv", { rig: "follow", params: { ...shot, delay: 0.5 } });
  await client.subscribe({ cameras: ["tv"] });
  // The walker's speed is steady, so one live pose says where the camera was at any time.
  const known = await eventually(() => {
    const pose = client.newest("tv");
    assert.ok(pose && pose.position[2] < 7.5);
    return pose;
  });
  client.sendEvent({ kind: MARKUP, subject: MARKUP });
  const { page, faults } = await open("?camera=tv");
  const event = await eventually(async () => (await client.getTimeline()).events[0].time ?? 0);
  const atEvent = [0, 2, known.position[2] - WALKING_SPEED * (event - known.time)];
  await eventually(async () => assert.ok(Number((await shown(page)).time) > event + 0.5));
  assert.equal(await page.locator("#replay-state").textContent(), "LIVE");

  await page.keyboard.press("Space");
  await page.keyboard.press("BracketLeft");
  assertNear((await showingAt(page, "tv", event)).position, atEvent, 0.05);
  assert.equal(await page.locator("#replay-state").textContent(), "REPLAY");

  // A follow camera takes no input, so the drag borrows one that does.
  await dragRight(page);
  await showingAt(page, "replay1", event);
  await dragRight(page);
  await eventually(async () => assert.ok((await shown(page)).position[0] < -1));
  await page.keyboard.press("Minus");
  await eventually(async () => {
    const rates = (await cameras()).map(({ pose }) => [pose?.replay, pose?.rate]);
    assert.deepEqual(rates, [
      [true, 0.5],
      [false, 1],
    ]);
  });
  await page.keyboard.press("KeyL");
  await showing(page, "tv");

  await page.keyboard.press("KeyR");
  await page.locator("#replay-title b").getByText(MARKUP).waitFor();
  await page.keyboard.press("KeyL");
  await inState(page, "live", false);
  await eventually(async () => assert.equal((await cameras()).length, 1));

  await server("play", (await client.saveRecording()).file);
  await eventually(() => client.setPlayback({ paused: true }));
  await inState(page, "log", true);
  const { end } = await client.setPlayback();
  const box = await page.locator("#timeline").boundingBox();
  assert.ok(box);
  const [across, down] = [(share: number) => box.x + share * box.width, box.y + box.height / 2];
  await page.mouse.move(across(0.9), down);
  await page.mouse.down();
  await page.mouse.move(across(0.75), down, { steps: 2 });
  await page.mouse.up();
  // The strip spans what the camera can show, which ends its delay before the log does.
  await eventually(async () => {
    assertNear([(await client.setPlayback()).time], [0.75 * (end - 0.5) + 0.5], 0.05);
  });
  await page.mouse.click(across(event / (end - 0.5)), box.y + 8);
  assertNear((await showingAt(page, "tv", event)).position, atEvent, 0.05);
  assert.ok((await page.locator("#timeline-tip").textContent())?.includes(MARKUP));

  const { time } = await client.setPlayback();
  await page.keyboard.press("Period");
  await page.keyboard.press("KeyL");
  await eventually(async () => {
    const playback = await client.setPlayback();
    assertNear([playback.time, Number(playback.loop)], [time + 1 / 60, 1]);
  });
  await page.getByRole("button", { name: "Reshoot with a copy" }).click();
  assertNear((await showingAt(page, "guest_reshoot1", time + 1 / 60 - 0.5)).position, atEvent, 0.1);

  // The orbit's camera trails the log as the chosen one does, so the playback need not move.
  await page.keyboard.press("KeyO");
  await showingAt(page, "guest_replay1", time + 1 / 60 - 0.5);
  assertNear([(await client.setPlayback()).time], [time + 1 / 60]);

  assert.equal(await page.locator("img[onerror]").count(), 0);
  // The browser itself logs each attempt that found no server.
  assert.deepEqual(
    faults.filter((fault) => !/^WebSocket connection to .* failed/.test(fault)),
    [],
  );
});
