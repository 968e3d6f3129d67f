/** Runs the one scenario that is named. tests/e2e/web_scenarios.py is the other half. */

import assert from "node:assert/strict";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { WebSocket } from "ws";
import { type ConnectOptions, connect } from "../../client_examples/web/client";

const [wanted, address] = process.argv.slice(2);
const cleanups: (() => unknown)[] = [];

/** Only a failing test waits this long. */
export const PATIENCE_MS = 30_000;
export const ORIGIN = `http://${address}`;

export function scenario(name: string, body: () => Promise<void>) {
  if (name === wanted) {
    // Node has to end by itself, which shows that a closed client leaves nothing running.
    Promise.resolve()
      .then(body)
      .finally(() => Promise.all(cleanups.map((cleanup) => cleanup())))
      .then(() => console.log("passed"));
  }
}

export function afterwards(cleanup: () => unknown) {
  cleanups.push(cleanup);
}

export async function server(action: "stop" | "kill" | "start" | "freeze" | "thaw") {
  console.log(action);
  await once(process.stdin, "data");
}

export function join(options: ConnectOptions = {}) {
  const client = connect(`ws://${address}/ws`, { WebSocket, ...options });
  afterwards(() => client.close());
  return client;
}

export async function joined(options: ConnectOptions = {}) {
  const client = join(options);
  await client.ready();
  return client;
}

/** Repeats a check until it stops throwing. */
export async function eventually<T>(check: () => T | Promise<T>): Promise<T> {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) {
        throw error;
      }
    }
    await sleep(10);
  }
}

export function assertNear(actual: number[] | undefined, expected: number[], tolerance = 1e-3) {
  assert.ok(
    actual?.length === expected.length &&
      actual.every((value, i) => Math.abs(value - expected[i]) <= tolerance),
    `[${actual}] is not [${expected}]`,
  );
}
