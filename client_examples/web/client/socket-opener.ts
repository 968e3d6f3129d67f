import type { Socket } from "./connection";
import type { ConnectOptions } from "./types";

/** Checks the options at once, and gives what opens each connection's socket. */
export function socketOpener(url: string, options: ConnectOptions): () => Socket {
  const { tlsCa, WebSocket = globalThis.WebSocket } = options;
  if (!WebSocket) {
    throw new TypeError('there is no global WebSocket; pass { WebSocket } from the "ws" package');
  }
  if (tlsCa === undefined) {
    return () => new WebSocket(url);
  }
  // Either would ignore it in silence, and the second would send the token in the clear.
  if (WebSocket === globalThis.WebSocket || !/^(wss|https):/i.test(url)) {
    throw new TypeError('tlsCa needs a "wss:" URL, and { WebSocket } from the "ws" package');
  }
  return () => new WebSocket(url, [], { ca: tlsCa });
}
