/** The viewer in a browser. */

import assert from "node:assert/strict";
import { fromBinary } from "@bufbuild/protobuf";
import { chromium, type Page } from "playwright-core";
import { ClientMessageSchema } from "../../client_examples/web/client/gen/camrig/v1/camrig_pb";
import { afterwards, eventually, ORIGIN, PATIENCE_MS } from "./harness";

const SOFTWARE_RENDERING = [
  "--use-gl=angle",
  "--use-angle=swiftshader",
  "--enable-unsafe-swiftshader",
];
/** So that the browser's own services reach nothing either. A page's attempts still show. */
const NO_NAMES = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1";

/** Runs in the page. Drawing in software without a rest would leave the test and server no CPU. */
function restBetweenFrames() {
  const nextFrame = requestAnimationFrame;
  const waiting: FrameRequestCallback[] = [];
  const frame = (time: number) => {
    for (const callback of waiting.splice(0)) {
      callback(time);
    }
  };
  window.requestAnimationFrame = (callback) => {
    if (waiting.length === 0) {
      setTimeout(() => nextFrame(frame), 150);
    }
    return waiting.push(callback);
  };
}

/** Opens the viewer. `faults` gathers its errors, and its requests to anything but the server. */
export async function open(query: string) {
  // A temporary profile, which unlike a private window keeps a history.
  const browser = await chromium.launchPersistentContext("", {
    executablePath: process.env.CHROMIUM,
    args: [...SOFTWARE_RENDERING, NO_NAMES],
    // The desktop layout, with few pixels to draw.
    viewport: { width: 1100, height: 640 },
    deviceScaleFactor: 0.5,
  });
  afterwards(() => browser.close());
  const [page] = browser.pages();
  page.setDefaultTimeout(2 * PATIENCE_MS);
  const faults: string[] = [];
  const requested: string[] = [];
  const checkOrigin = (url: string) => {
    // A fragment stays in the browser.
    requested.push(url.split("#")[0]);
    if (new URL(url).host !== new URL(ORIGIN).host) {
      faults.push(`a request to ${url}`);
    }
  };
  page.on("request", (request) => checkOrigin(request.url()));
  page.on("websocket", (socket) => checkOrigin(socket.url()));
  // Of each open connection's latest subscription.
  const batchTimes = new Map<object, number>();
  page.on("websocket", (socket) => {
    socket.on("close", () => batchTimes.delete(socket));
    socket.on("framesent", ({ payload }) => {
      const { body } = fromBinary(ClientMessageSchema, Buffer.from(payload));
      if (body.case === "subscribe") {
        batchTimes.set(socket, body.value.batchTime);
      }
    });
  });
  const batching = (seconds: number) =>
    eventually(() => assert.deepEqual([...batchTimes.values()], [seconds, seconds]));
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  await page.addInitScript(restBetweenFrames);
  await page.goto(`${ORIGIN}/${query}`);
  return { page, faults, requested, batching };
}

/** The pose that the picture was last drawn from. */
export async function shown(page: Page) {
  const { camera, time, position, orientation, fov } = await page
    .locator("#picture")
    .evaluate((picture) => ({ ...picture.dataset }));
  assert.ok(camera && position && orientation, "there is no picture");
  return {
    camera,
    time,
    position: JSON.parse(position) as number[],
    orientation: JSON.parse(orientation) as number[],
    fov: Number(fov),
  };
}

export function showing(page: Page, camera: string) {
  return eventually(async () => {
    const pose = await shown(page);
    assert.equal(pose.camera, camera);
    return pose;
  });
}

/** The pickers that their row leaves less room than they would take by themselves. */
export function squeezedSelects(page: Page) {
  return page.locator(":is(.bar, #desk) select:visible").evaluateAll((all: HTMLElement[]) =>
    all.flatMap((select) => {
      const given = select.offsetWidth;
      select.style.position = "fixed";
      select.style.left = "0";
      const wanted = select.offsetWidth;
      select.removeAttribute("style");
      return given < wanted ? [`${select.id} has ${given} px of ${wanted}`] : [];
    }),
  );
}

export async function dragRight(page: Page) {
  const box = await page.locator("#picture").boundingBox();
  assert.ok(box);
  const [x, y] = [box.x + box.width / 3, box.y + box.height / 2];
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + 120, y, { steps: 3 });
  await page.mouse.up();
}
