import { create, fromBinary, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import { ConnectionError, ServerError } from "./errors";
import {
  ClientMessageSchema,
  Error_Code,
  type Frame,
  type HelloSchema,
  type ServerMessage,
  ServerMessageSchema,
  type Stream,
  type Welcome,
} from "./gen/camrig/v1/camrig_pb";

/**
 * - connecting: the first attempt is under way.
 * - lost: an attempt failed or the connection ended, and the client keeps trying.
 * - refused: the server refused the hello for good, as for a wrong token. There is no retry.
 * - closed: `close` was called.
 */
export type State = "connecting" | "connected" | "lost" | "refused" | "closed";

export type Request = NonNullable<MessageInitShape<typeof ClientMessageSchema>["body"]>;
export type Reply = ServerMessage["body"];
type Answer<Case extends Reply["case"]> = Extract<Reply, { case: Case }>["value"];

/** What a browser's WebSocket and that of the `ws` package have in common. */
export interface Socket {
  binaryType: string;
  send(data: Uint8Array): void;
  close(): void;
  addEventListener(type: "open" | "close" | "error", listener: (event: object) => void): void;
  addEventListener(type: "message", listener: (event: { data: unknown }) => void): void;
}

export interface Observer {
  /** Comes before the state changes to "connected". */
  welcome(welcome: Welcome): void;
  state(state: State): void;
  frame(frame: Frame): void;
  stream(stream: Stream): void;
  /** An error that answers no request. */
  error(error: ServerError): void;
}

interface Waiting {
  resolve(reply: Reply): void;
  reject(error: Error): void;
}

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 2000;
const PING_AFTER_SILENT_SECONDS = 5;
const LOST_AFTER_SILENT_SECONDS = 15;
const PINGS_IN_IDLE_TIME = 3;
/** A timer of over 24 days would fire at once. */
const LONGEST_KEEP_ALIVE_SECONDS = 3600;
const DENYING_CODES = [Error_Code.UNAUTHENTICATED, Error_Code.PERMISSION_DENIED];
/** The server is stopping or full, or a spectator's room is not open yet. */
const PASSING_CODES = [Error_Code.UNAVAILABLE, Error_Code.RESOURCE_EXHAUSTED, Error_Code.NOT_FOUND];
const MAX_MESSAGE_BYTES = 1024 * 1024;
const HELLO_ID = 0;
const MAX_ID = 2 ** 32 - 1;

/** Keeps a WebSocket to one room open, and matches replies to requests. */
export class Connection {
  state: State = "connecting";
  /** Why the state is "lost", "refused" or "closed". */
  failure: ServerError | ConnectionError | undefined;

  readonly #openSocket: () => Socket;
  #hello: MessageInitShape<typeof HelloSchema>;
  readonly #observer: Observer;
  readonly #waiting = new Map<number, Waiting>();
  #socket: Socket | undefined;
  #lastId = HELLO_ID;
  #retryMs = FIRST_RETRY_MS;
  #retryTimer: ReturnType<typeof setTimeout> | undefined;
  #silenceTimer: ReturnType<typeof setInterval> | undefined;
  #keepAliveTimer: ReturnType<typeof setTimeout> | undefined;
  /** Counted by a timer and not read from a clock, so a page that was asleep is not cut off. */
  #silentSeconds = 0;

  constructor(
    openSocket: () => Socket,
    hello: MessageInitShape<typeof HelloSchema>,
    observer: Observer,
  ) {
    this.#openSocket = openSocket;
    this.#hello = hello;
    this.#observer = observer;
    this.#open();
  }

  /** Sends a message that has no reply. Without a connection, it is dropped. */
  send(body: Request): void {
    if (this.state === "connected") {
      this.#write(body);
    }
  }

  request(body: Request): Promise<Reply> {
    return new Promise((resolve, reject) => {
      if (this.state !== "connected") {
        throw new ConnectionError(`cannot send ${body.case} while the state is "${this.state}"`);
      }
      this.#lastId = (this.#lastId % MAX_ID) + 1;
      this.#write(body, this.#lastId);
      this.#waiting.set(this.#lastId, { resolve, reject });
    });
  }

  /** A request that has an answer of its own. */
  async ask<Case extends Reply["case"]>(body: Request, expected: Case): Promise<Answer<Case>> {
    const reply = await this.request(body);
    if (reply.case !== expected) {
      throw new ConnectionError(`the server answered ${body.case} with ${reply.case}`);
    }
    return reply.value as Answer<Case>;
  }

  /** Waits this much longer for the server's next message, while it cannot answer pings. */
  expectSilence(seconds: number): void {
    this.#silentSeconds -= Math.ceil(seconds);
  }

  reopen(token: string): void {
    if (this.state !== "closed") {
      this.#hello = { ...this.#hello, token };
      this.#retryMs = FIRST_RETRY_MS;
      this.#end("connecting", new ConnectionError("the client is joining with another token"));
    }
  }

  close(): void {
    this.#end("closed", new ConnectionError("the client was closed"));
  }

  #open(): void {
    const socket = this.#openSocket();
    this.#socket = socket;
    socket.binaryType = "arraybuffer";
    // A socket that has been given up may still have events to come.
    const ifCurrent = (action: () => void): void => {
      if (socket === this.#socket) {
        action();
      }
    };
    socket.addEventListener("open", () =>
      ifCurrent(() => this.#write({ case: "hello", value: this.#hello }, HELLO_ID)),
    );
    socket.addEventListener("message", ({ data }) => ifCurrent(() => this.#read(data)));
    for (const type of ["close", "error"] as const) {
      socket.addEventListener(type, (event) =>
        ifCurrent(() => {
          const what = this.state === "connected" ? "the connection ended" : "could not connect";
          // Node gives the cause, such as a certificate that is not trusted. A browser does not.
          this.#lose("message" in event && event.message ? `${what}: ${event.message}` : what);
        }),
      );
    }
    this.#silentSeconds = 0;
    this.#silenceTimer = setInterval(() => this.#countSilence(), 1000);
  }

  #write(body: Request, id?: number): void {
    const bytes = toBinary(ClientMessageSchema, create(ClientMessageSchema, { id, body }));
    // The server would close the connection, and everything else in flight would fail too.
    if (bytes.length > MAX_MESSAGE_BYTES) {
      throw new RangeError(`${body.case} has ${bytes.length} bytes, over ${MAX_MESSAGE_BYTES}`);
    }
    this.#socket?.send(bytes);
  }

  #read(data: unknown): void {
    this.#silentSeconds = 0;
    const message = decode(data);
    if (!message) {
      this.#lose("the server sent something that is not a camrig message");
      return;
    }
    const { id, body } = message;
    if (body.case === "frame") {
      this.#observer.frame(body.value);
    } else if (body.case === "stream") {
      this.#observer.stream(body.value);
    } else if (body.case === "welcome") {
      this.#retryMs = FIRST_RETRY_MS;
      this.state = "connected";
      this.failure = undefined;
      this.#keepAlive(body.value.idleTime / PINGS_IN_IDLE_TIME);
      this.#observer.welcome(body.value);
      this.#observer.state(this.state);
    } else if (body.case === "error") {
      this.#handleError(new ServerError(body.value), id);
    } else {
      this.#take(id)?.resolve(body);
    }
  }

  #handleError(error: ServerError, id: number | undefined): void {
    const waiting = this.#take(id);
    if (this.state !== "connected") {
      this.#end(isFinal(error) ? "refused" : "lost", error);
    } else if (error.closing) {
      this.#end("lost", error);
    }
    if (waiting) {
      waiting.reject(error);
    } else {
      this.#observer.error(error);
    }
  }

  #take(id = HELLO_ID): Waiting | undefined {
    const waiting = this.#waiting.get(id);
    this.#waiting.delete(id);
    return waiting;
  }

  #keepAlive(seconds: number): void {
    if (seconds > 0) {
      this.#keepAliveTimer = setTimeout(() => {
        this.send({ case: "ping", value: {} });
        this.#keepAlive(seconds);
      }, Math.min(seconds, LONGEST_KEEP_ALIVE_SECONDS) * 1000);
    }
  }

  #countSilence(): void {
    this.#silentSeconds++;
    if (this.#silentSeconds >= LOST_AFTER_SILENT_SECONDS) {
      this.#lose(`the server was silent for ${LOST_AFTER_SILENT_SECONDS} s`);
    } else if (this.#silentSeconds % PING_AFTER_SILENT_SECONDS === 0) {
      this.send({ case: "ping", value: {} });
    }
  }

  #lose(reason: string): void {
    this.#end("lost", new ConnectionError(reason));
  }

  #end(state: Exclude<State, "connected">, failure: ServerError | ConnectionError): void {
    clearTimeout(this.#retryTimer);
    clearTimeout(this.#keepAliveTimer);
    clearInterval(this.#silenceTimer);
    const socket = this.#socket;
    this.#socket = undefined;
    socket?.close();
    for (const { reject } of this.#waiting.values()) {
      reject(new ConnectionError(`no reply came: ${failure.message}`, { cause: failure }));
    }
    this.#waiting.clear();
    if (state === "lost") {
      this.#retryTimer = setTimeout(() => this.#open(), this.#retryMs);
      this.#retryMs = Math.min(this.#retryMs * 2, LONGEST_RETRY_MS);
    } else if (state === "connecting") {
      this.#open();
    }
    this.failure = state === "connecting" ? undefined : failure;
    if (state !== this.state) {
      this.state = state;
      this.#observer.state(state);
    }
  }
}

/** Whether another hello would fare no better. */
function isFinal({ code, closing }: ServerError): boolean {
  return DENYING_CODES.includes(code) || !(closing || PASSING_CODES.includes(code));
}

function decode(data: unknown): ServerMessage | undefined {
  try {
    return data instanceof ArrayBuffer
      ? fromBinary(ServerMessageSchema, new Uint8Array(data))
      : undefined;
  } catch {
    return undefined;
  }
}
