/** The client's scenarios for replay, against a server that records on request. */

import assert from "node:assert/strict";
import { ErrorCode } from "../../client_examples/web/client";
import { assertNear, eventually, joined, scenario, server } from "./harness";

/** More than one reply holds. */
const EVENTS = 4500;

scenario("a playhead goes back by each of its clocks, freezes and returns to live", async () => {
  const client = await joined();
  await client.setCamera("tv", { rig: "follow", params: { target: "car" } });
  await client.subscribe({ cameras: ["tv"], targets: true });
  const start = performance.now() / 1000;
  const showing = (check: (sourceTime: number) => void) =>
    eventually(() => {
      const now = performance.now() / 1000 - start;
      client.sendTargets([{ name: "car", position: [4 * now, 0, 0] }], now);
      const pose = client.newest("tv");
      assert.ok(pose?.sourceTime);
      check(pose.sourceTime);
      return pose;
    });
  await showing((time) => assert.ok(time > 1));

  await client.setPlayhead("tv", { sourceTime: 0.5, speed: 0 });
  const frozen = await showing((time) => assertNear([time], [0.5], 0.02));
  assert.deepEqual([frozen.replay, frozen.rate], [true, 0]);
  assertNear(frozen.targets[0].position, [2, 0, 0], 0.1);
  await client.setPlayhead("tv", { time: frozen.time + 0.25 });
  await showing((time) => assertNear([time], [0.75], 0.04));

  await client.setPlayhead("tv", { back: 0.5, speed: 0.25 });
  await showing(() => assert.equal(client.newest("tv")?.rate, 0.25));
  await client.goLive("tv");
  await showing(() => assert.equal(client.newest("tv")?.replay, false));

  const both = { time: 1, back: 1 } as never;
  await assert.rejects(client.setPlayhead("tv", both), /only one of time and back/);
  await assert.rejects(client.setPlayback({}), { code: ErrorCode.FAILED_PRECONDITION });
});

scenario(
  "a room is recorded on request, and its log is played with its whole timeline",
  async () => {
    const client = await joined();
    assert.equal((await client.getRecording()).active, false);
    assert.equal((await client.startRecording()).active, true);
    // Each is answered in a tick of its own, which gives the log enough to step through.
    for (let i = 0; i < 3; i++) {
      assert.equal((await client.getRecording()).active, true);
    }
    const kinds = Array.from({ length: EVENTS }, (_, i) => `event ${i}`);
    for (const [i, kind] of kinds.entries()) {
      client.sendEvent({ kind });
      if (i % 100 === 99) {
        await client.setTarget("walker", { mover: "steer" });
      }
    }
    const { active, file } = await client.stopRecording();
    assert.equal(active, false);
    assert.notEqual((await client.saveRecording(1)).file, file);

    await server("play", file);
    const { start, end } = await eventually(() => client.setPlayback({ paused: true }));
    const { events, moreFrom } = await client.getTimeline();
    assert.deepEqual(
      events.map(({ kind }) => kind),
      kinds,
    );
    assert.equal(moreFrom, undefined);

    assert.equal((await client.setPlayback({ time: end + 100 })).time, end);
    assertNear([(await client.setPlayback({ step: -3 })).time], [end - 3 / client.tickRate]);
    const { time, speed, loop } = await client.setPlayback({ time: 0, speed: 0.5, loop: true });
    assert.deepEqual([time, speed, loop], [start, 0.5, true]);
  },
);
