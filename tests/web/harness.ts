/** Runs the one scenario that is named. tests/e2e/web_scenarios.py is the other half. */

import assert from "node:assert/strict";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { WebSocket } from "ws";
import { type ConnectOptions, connect } from "../../client_examples/web/client";

const [wanted, address, upstream] = process.argv.slice(2);
const cleanups: (() => unknown)[] = [];

/** Only a failing test waits this long. */
export const PATIENCE_MS = 30_000;
export const ADDRESS = address;
/** Where `ADDRESS` is a relay's: the socket of its origin. */
export const UPSTREAM_URL = `ws://${upstream}/ws`;
/** Those of tokens.py, for a server that is given them. */
export const TOKENS: Record<string, string> = JSON.parse(process.env.TEST_TOKENS ?? "{}");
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

/**
 * "play" puts `camrig replay play` of one of the server's logs in its place. Behind a relay, it is
 * the origin that stops and starts.
 */
export async function server(
  ...request:
    | ["stop" | "kill" | "start" | "freeze" | "thaw" | "kill_nats" | "start_nats"]
    | ["play", log: string]
) {
  console.log(request.join(" "));
  await once(process.stdin, "data");
}

export function join(options: ConnectOptions = {}, url = `ws://${address}/ws`) {
  const client = connect(url, { WebSocket, ...options });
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
