/** The client's scenarios for levels, obstacles and directors. */

import assert from "node:assert/strict";
import {
  CutReason,
  ObstacleShape,
  type ServerError,
  type Triangles,
} from "../../client_examples/web/client";
import { assertNear, eventually, joined, scenario } from "./harness";
import { grid } from "./meshes";

/** Each triangle's corners in turn, which splitting into parts must not change. */
function corners({ vertices, triangles }: Triangles) {
  return Array.from(triangles).flatMap((at) => [0, 1, 2].map((axis) => vertices[3 * at + axis]));
}

scenario("a level goes and comes back in parts, and a bad one changes nothing", async () => {
  const client = await joined({ frame: "z_up" });
  const [first, second] = [48, 100].map((n) => grid(n, (u, v) => [n * u, n * v, u < v ? 1 : 0]));
  assert.equal(await client.getLevel(), undefined);

  await Promise.all([client.setLevel(first), client.setLevel(second)]);
  await assert.rejects(client.setLevel({ vertices: [0, 0, 0], triangles: [0, 0, 1] }), /vertex 1/);
  await assert.rejects(client.setLevel({ vertices: [0, 0, 0], triangles: [] }), /send neither/);
  const broken = { ...first, vertices: [...first.vertices.slice(0, -1), Number.NaN] };
  await assert.rejects(client.setLevel(broken), { name: "ServerError" });

  const level = await client.getLevel();
  assert.ok(level);
  assert.equal(level.id, (await client.describe()).level);
  assertNear(corners(level), corners(second), 1e-9);

  // The small level is in force before the second part of the large one is asked for.
  const small = grid(1, (u, v) => [u, v, 0]);
  const [replaced] = await Promise.all([client.getLevel(), client.setLevel(small)]);
  assertNear(replaced && corners(replaced), corners(small), 1e-9);

  await client.setLevel({ vertices: [], triangles: [] });
  assert.equal(await client.getLevel(), undefined);
});

scenario("a moving obstacle is sampled at its camera's instant", async () => {
  const client = await joined();
  const errors: ServerError[] = [];
  client.on("error", (error) => errors.push(error));
  await client.setCamera("tv", { rig: "follow", params: { target: "car" } });
  await client.subscribe({ cameras: ["tv"], targets: true });
  const ball = { name: "ball", shape: ObstacleShape.SPHERE, radius: 1 };

  await eventually(() => {
    const time = performance.now() / 1000;
    client.sendTargets([{ name: "car", position: [4 * time, 0, 0] }], time);
    client.setObstacle({ ...ball, position: [0, 50, 3 * time] }, time);
    const sample = client.sample("tv");
    assert.ok(sample?.sourceTime);
    assertNear(sample.obstacles[0]?.position, [0, 50, 3 * sample.sourceTime]);
  });

  client.setObstacle({ ...ball, radius: -1 });
  await client.removeObstacle("ball");
  assert.equal(errors.length, 1);
  assert.match(errors[0].message, /radius/);
  assert.deepEqual((await client.describe()).obstacles, []);
});

scenario("a director follows interest, events and a take", async () => {
  const client = await joined();
  const interests = { left: 1, right: 0 };
  for (const name of ["left", "right"]) {
    await client.setCamera(`on ${name}`, { rig: "chase", params: { targets: [name] } });
  }
  const sources = ["on left", { camera: "on right", weight: 1 }];
  await client.setCamera("show", { rig: "director", params: { sources, min_shot: 0.2 } });
  await client.subscribe({ cameras: ["show"] });
  const shows = (source: string, reason?: CutReason) =>
    eventually(() => {
      client.sendTargets([
        { name: "left", position: [-200, 0, 0], interest: interests.left },
        { name: "right", position: [200, 0, 0], interest: interests.right },
      ]);
      const direction = client.sample("show")?.direction;
      assert.deepEqual(
        [direction?.source, direction?.reason],
        [source, reason ?? direction?.reason],
      );
      return direction;
    });
  await shows("on left");

  Object.assign(interests, { left: 0, right: 1 });
  await shows("on right");
  await client.take("show", "on left");
  await shows("on left", CutReason.TAKE);

  interests.left = 1;
  await client.take("show", "");
  client.sendEvent({ kind: "goal", subject: "right", priority: 5 });
  assert.equal((await shows("on right", CutReason.EVENT))?.event, "goal");
});
