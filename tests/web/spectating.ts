/** The browser scenario for tokens and roles. test_web_spectating.py gives the server its flags. */

import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { assertNear, eventually, joined, ORIGIN, scenario, server, TOKENS } from "./harness";
import { dragRight, open, showing, shown, squeezedSelects } from "./page";

const WALKING_SPEED = 2;
const CONTROLS = ["#add-camera", "#replay-bar", "#parameters", "#remove", "#key-bar"];

async function offered(page: Page) {
  const visible = await Promise.all(CONTROLS.map((each) => page.locator(each).isVisible()));
  return CONTROLS.filter((_, i) => visible[i]);
}

/** The links that the browser's History page finds for `words`. This leaves the viewer. */
async function searchHistory(page: Page, words: string) {
  await page.goto(`chrome://history/?q=${words}`);
  const links = page.locator("history-item a#link");
  await links.first().waitFor();
  return links.evaluateAll((all) => all.map((link) => link.getAttribute("href")));
}

scenario("a token decides what the page offers, and a spectator replays by itself", async () => {
  const client = await joined({ token: TOKENS.operator });
  await client.setTarget("hero", {
    mover: "path",
    params: { position: [0, 0, 0], destination: [0, 0, -900], speed: WALKING_SPEED },
  });
  const shot = { target: "hero", offset: [0, 2, 8], smoothing: 0 };
  await client.setCamera("close", { rig: "follow", params: shot });
  await client.setCamera("tv", { rig: "follow", params: { ...shot, delay: 1 } });
  // A goal in the hero's very first tick would have nobody in it to replay.
  await eventually(async () => assert.ok((await client.describe()).cameras[1].pose));
  client.sendEvent({ kind: "goal", subject: "hero" });
  // With a fed target, the top bar has all of its buttons.
  client.sendTargets([{ name: "flag", position: [50, 0, 0] }]);

  const { page, faults, requested, batching } = await open("#token=not-one-of-the-tokens");
  await page.locator("#token-error").getByText("does not know that token").waitFor();
  await page.locator("#token").fill(TOKENS.spectator);
  await page.keyboard.press("Enter");
  const live = await showing(page, "tv");
  assert.equal(await page.locator("#role").textContent(), "Spectator 0.5 s behind");
  assert.deepEqual(await page.locator("#camera-list b").allTextContents(), ["tv"]);
  assert.deepEqual(await offered(page), ["#add-camera", "#replay-bar"]);
  await page.locator("#feeds").waitFor();
  assert.deepEqual(await squeezedSelects(page), []);
  await batching(0.1);

  await client.setCamera("late", { rig: "follow", params: { target: "nobody", delay: 1 } });
  await page.locator("#camera-list").getByText("late", { exact: true }).click();
  await page.locator("#notice").getByText("reaches spectators 0.5 s late").waitFor();
  await page.locator("#camera-list").getByText("tv", { exact: true }).click();
  await client.removeCamera("late");
  await showing(page, "tv");

  // The stand-in has the same shot, and the room's camera carries on.
  await page.keyboard.press("Space");
  const frozen = await showing(page, "replay1");
  await batching(0);
  const walked = WALKING_SPEED * (Number(frozen.time) - Number(live.time));
  assertNear(frozen.position, [0, 2, live.position[2] - walked], 0.1);
  const { cameras } = await client.describe({ skipCatalogue: true });
  assert.deepEqual(
    cameras.map(({ name, pose }) => `${name} ${pose?.rate}`),
    ["close 1", "tv 1"],
  );
  await dragRight(page);
  await page.locator("#camera-list").getByText("viewer").waitFor();
  await dragRight(page);
  await eventually(async () => assert.ok((await shown(page)).position[0] < -1));
  assertNear([Number((await shown(page)).time)], [Number(frozen.time)], 0.1);

  // It has one camera, so the instant replay must give up the orbit's first.
  await page.locator('#instant-replay[title*="goal"]').waitFor();
  await page.keyboard.press("KeyR");
  await page.locator("#replay-title b").getByText("goal").waitFor();
  await page.keyboard.press("KeyL");
  await showing(page, "tv");
  await batching(0.1);

  await page.evaluate((token) => location.assign(`#token=${token}`), TOKENS.feeder);
  await page.locator("#camera-list").getByText("close").waitFor();
  await eventually(async () => assert.deepEqual(await offered(page), []));
  await batching(0);
  await page.goBack();
  await page.reload();
  await page.locator('#role[data-role="feeder"]').waitFor();

  await server("stop");
  await page.locator('#connection[data-state="lost"]').waitFor();
  await server("start");
  const { roomTime } = await eventually(() => client.ping());
  await eventually(async () => assert.ok(Number((await showing(page, "tv")).time) > roomTime - 1));

  const { entries } = await (await page.context().newCDPSession(page)).send(
    "Page.getNavigationHistory",
  );
  const addresses = [...requested, ...entries.map(({ url }) => url)];
  assert.deepEqual(
    addresses.filter((url) => url.includes("token")),
    [],
  );
  // The browser itself logs each attempt that found no server.
  assert.deepEqual(
    faults.filter((fault) => !/^WebSocket connection to .* failed/.test(fault)),
    [],
  );

  // One visit that the search must find, so that it is known to have run.
  await page.goto(`${ORIGIN}/healthz?token-search`);
  assert.deepEqual(await searchHistory(page, "token"), [`${ORIGIN}/healthz?token-search`]);
});
