import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { WebSocket } from "ws";
import {
  type Client,
  ErrorCode,
  type Frame,
  type Params,
  type ServerError,
  type State,
} from "../../client_examples/web/client";
import { assertNear, eventually, join, joined, scenario, server } from "./harness";

/** A level camera that circles the origin, 8 away. It starts at (0, 0, 8) in "gltf". */
async function makeOrbit(client: Client, params: Params = {}) {
  await client.setTarget("hero", { mover: "steer" });
  await client.setCamera("tv", {
    rig: "orbit",
    params: { target: "hero", distance: 8, elevation: 0, smoothing: 0, delay: 0, ...params },
  });
}

async function filmOrbit(client: Client, params: Params = {}) {
  await makeOrbit(client, params);
  await client.subscribe({ cameras: ["tv"] });
  await eventually(() => assert.ok(client.sample("tv")));
}

function turn(client: Client, yaw: number, pitch = 0) {
  const controls = client.controls({ camera: "tv" });
  controls.look(yaw, pitch);
  controls.send();
}

function reaches(client: Client, position: number[]) {
  return eventually(() => assertNear(client.sample("tv")?.position, position));
}

function record(client: Client) {
  const heard = { states: [] as State[], errors: [] as ServerError[] };
  client.on("state", (state) => heard.states.push(state));
  client.on("error", (error) => heard.errors.push(error));
  return heard;
}

scenario("a camera and its fed target are sampled at one instant", async () => {
  const client = await joined({ room: "studio", tickRate: 30, clock: "game" });
  const params = { target: "car", offset: [0, 5, 10], smoothing: 0 };
  await client.setCamera("tv", { rig: "follow", params });
  await client.subscribe({ cameras: ["tv"], targets: true });

  const sample = await eventually(() => {
    const time = performance.now() / 1000;
    client.sendTargets([{ name: "car", position: [4 * time, 0, 0] }], time);
    const moving = client.sample("tv");
    assert.ok(moving?.sourceTime && moving.extrapolated === 0);
    assertNear(moving.velocity, [4, 0, 0], 0.01);
    assertNear(moving.position, [4 * moving.sourceTime, 5, 10], 0.01);
    return moving;
  });

  assertNear(sample.targets[0].position, [sample.position[0], 0, 0]);
  assert.equal(client.tickRate, 30);
  assert.equal(client.sample("absent"), undefined);
});

scenario("batches are played from further behind, and again after a restart", async () => {
  const client = await joined();
  const frames: Frame[] = [];
  client.on("frame", (frame) => frames.push(frame));
  const check = async () => {
    const params = { distance: 10, elevation: 0, spin: 90 };
    await client.setCamera("tv", { rig: "turntable", params });
    const { position } = await eventually(() => {
      const sample = client.sample("tv");
      assert.ok(sample?.extrapolated === 0 && frames.length >= 5);
      const past = frames.slice(1).map(({ poses }) => sample.time - poses[0].time);
      // The buffer alone would leave it 0.1 s behind at most.
      assert.ok(Math.min(...past) < -0.25 && past.some((each) => each > 0.02 && each < 0.08));
      return sample;
    });
    // A chord is at least 0.019 m inside the circle there.
    assertNear([Math.hypot(...position)], [10], 0.002);
    assertNear([client.lag()], [0.4]);
    const steps = frames.slice(1).map(({ tick }, i) => Number(tick - frames[i].tick));
    assert.equal(Math.min(...steps), 6);
    assert.ok(frames.every(({ earlier }) => earlier.length === 0));
  };

  await client.subscribe({ cameras: ["tv"], allowMissing: true, poseRate: 10, batchTime: 0.2 });
  await check();
  await server("stop");
  await server("start");
  await eventually(() => assert.equal(client.sample("tv"), undefined));
  frames.length = 0;
  await check();
});

scenario("requests make, describe and remove things", async () => {
  const client = await joined({ room: "studio" });
  await makeOrbit(client, { lens: { fov: 50 } });
  await client.setCamera("tv", { params: { distance: null } });

  const before = await client.describe();
  const { roomTime, roundTrip } = await client.ping();
  await Promise.all([client.removeCamera("tv"), client.removeTarget("hero")]);
  const after = await client.describe({ skipCatalogue: true });

  assert.equal(before.room, "studio");
  assertNear([Number(before.cameras[0].params?.["lens.fov"])], [50]);
  assert.equal(before.cameras[0].params?.distance, undefined);
  assert.ok(before.rigs.some((rig) => rig.name === "orbit"));
  assert.ok(roundTrip > 0 && roomTime >= Number(before.tick) / 60);
  assert.deepEqual([after.cameras, after.rigs], [[], []]);
});

scenario("input adds up, for a camera and for a target", async () => {
  const client = await joined();
  await filmOrbit(client);
  const controls = client.controls({ camera: "tv" });

  turn(client, 30);
  assert.throws(() => controls.look(1, Number.NaN), /pitch must be finite/);
  controls.zoom(1);
  turn(client, 60);

  await reaches(client, [4, 0, 0]);
  assert.equal(client.newest("tv")?.driver, client.id);
  assert.equal(client.newest("tv")?.inputSequence, 2);

  const walker = client.controls({ target: "hero" });
  walker.move(0, 0, 1);
  await eventually(() => {
    walker.send();
    assert.ok(Number(client.sample("tv")?.position[2]) < -0.5);
  });
});

scenario("errors reach the request, or else the listener", async () => {
  const client = await joined();
  const { errors } = record(client);

  await assert.rejects(makeOrbit(client, { distnace: 4 }), {
    name: "ServerError",
    code: ErrorCode.INVALID_ARGUMENT,
    field: "distnace",
    message: /did you mean 'distance'/,
  });
  await assert.rejects(client.subscribe({ cameras: ["tv"] }), { code: ErrorCode.NOT_FOUND });
  await assert.rejects(client.removeCamera("x".repeat(2 ** 20)), RangeError);
  client.sendTargets([{ name: "flat", position: [1, 2] }]);
  await client.ping();

  assert.equal(errors.length, 1);
  assert.match(errors[0].field, /position/);
  assert.equal(client.state, "connected");
});

scenario("a refused hello is not tried again", async () => {
  const first = await joined({ tickRate: 30, room: "slow" });
  const client = join({ tickRate: 60, room: "slow" });
  const { states } = record(client);

  await assert.rejects(client.ready(), { name: "ServerError", message: /30/ });
  // The room closes, so a retry would be welcomed.
  first.close();
  await sleep(1000);

  assert.deepEqual(states, ["refused"]);
  await assert.rejects(client.describe(), { name: "ConnectionError", message: /refused/ });
});

scenario("prediction matches the pose that the server then sends, in every frame", async () => {
  const model = {
    sensitivity: 2,
    invertY: true,
    pivotDistance: 8,
    pitchLimits: [-60, 10] as const,
  };
  for (const frame of ["gltf", "unity", "unreal", "z_up", "source"] as const) {
    const client = await joined({ room: frame, frame });
    await filmOrbit(client, { sensitivity: 2, invert_y: true });
    turn(client, 0);
    await eventually(() => assert.equal(client.newest("tv")?.inputSequence, 1));

    // The last two run into the limits.
    for (const pitch of [10, 40, -80]) {
      const stale = client.newest("tv");
      turn(client, 25, pitch);
      const predicted = client.predictLook("tv", model);

      assert.ok(predicted);
      assert.throws(() => assertNear(stale?.position, predicted.position));
      await reaches(client, predicted.position);
      const real = client.newest("tv")?.orientation ?? [];
      const alike = real.reduce((sum, value, i) => sum + value * predicted.orientation[i], 0);
      assertNear([Math.abs(alike)], [1], 1e-6);
    }
  }
});

scenario("the predicted view stays on the mouse while poses catch up", async () => {
  const client = await joined();
  await filmOrbit(client);
  turn(client, 0);
  await eventually(() => assert.equal(client.newest("tv")?.inputSequence, 1));

  let predictions = 0;
  for (let step = 1; step <= 120; step++) {
    turn(client, step <= 90 ? 1 : 0);
    await sleep(4);
    const yaw = (Math.min(step, 90) * Math.PI) / 180;
    const predicted = client.predictLook("tv", { pivotDistance: 8 });
    // A stall on a loaded machine is a cut, and nothing is predicted across one.
    if (predicted && predicted.cut === client.newest("tv")?.cut) {
      assertNear(predicted.orientation, [0, Math.sin(yaw / 2), 0, Math.cos(yaw / 2)]);
      predictions++;
    }
  }

  assert.ok(predictions > 0);
  await reaches(client, [8, 0, 0]);
});

scenario("nothing is predicted while another client drives", async () => {
  const [client, driver] = [await joined(), await joined()];
  await filmOrbit(client);
  turn(driver, 90);
  await reaches(client, [8, 0, 0]);

  turn(client, 0);
  turn(client, 45);

  assertNear(client.predictLook("tv", { pivotDistance: 8 })?.position, [8, 0, 0]);
});

scenario("it reconnects and resubscribes after a restart", async () => {
  const client = join();
  const { states, errors } = record(client);
  await client.ready();
  await filmOrbit(client);
  await assert.rejects(client.subscribe({ cameras: ["absent"] }));
  turn(client, 90);
  await reaches(client, [8, 0, 0]);

  await server("stop");
  await eventually(() => assert.equal(client.state, "lost"));
  await assert.rejects(client.describe(), { name: "ConnectionError" });
  client.sendTargets([{ name: "dropped", position: [0, 0, 0] }]);
  turn(client, 45);
  await server("start");
  await client.ready();

  assert.equal(client.sample("tv"), undefined);
  await makeOrbit(client);
  turn(client, -90);
  await reaches(client, [-8, 0, 0]);
  assert.equal(client.newest("tv")?.inputSequence, 1);
  assert.equal((await client.describe()).targets.length, 1);
  assert.deepEqual(states, ["connected", "lost", "connected"]);
  assert.deepEqual(
    errors.map(({ code, closing }) => [code, closing]),
    [[ErrorCode.UNAVAILABLE, true]],
  );
});

scenario("it waits for a server that is not up yet, with its subscription", async () => {
  await server("stop");
  const client = join();
  await client.subscribe({ cameras: ["tv"] });
  await eventually(() => assert.equal(client.state, "lost"));

  await server("start");
  await makeOrbit(await joined());

  await reaches(client, [0, 0, 8]);
});

scenario("a request in flight fails when the server dies", async () => {
  const client = await joined();
  await server("freeze");
  const failed = assert.rejects(client.describe(), { name: "ConnectionError", message: /reply/ });

  await server("kill");

  await failed;
  await server("start");
});

scenario("silence is met with a ping, and 15 s of it loses the connection", async () => {
  let secondPasses = () => {};
  Object.assign(globalThis, {
    setInterval: (callback: () => void) => {
      secondPasses = callback;
    },
  });
  const pass = (seconds: number) => Array.from({ length: seconds }, secondPasses);
  let received = 0;
  class Counting extends WebSocket {
    constructor(url: string) {
      super(url);
      this.on("message", () => received++);
    }
  }
  const client = await joined({ WebSocket: Counting });

  pass(5);
  await eventually(() => assert.equal(received, 2));
  pass(14);
  assert.equal(client.state, "connected");
  pass(1);

  assert.equal(client.state, "lost");
  assert.match(String(client.failure), /silent/);
  await client.ready();
});

scenario("closing ends the waits and the retries", async () => {
  const client = join();
  const { states } = record(client);
  const failed = assert.rejects(client.ready(), { name: "ConnectionError", message: /closed/ });

  client.close();

  await failed;
  await sleep(600);
  assert.deepEqual(states, ["closed"]);
});
